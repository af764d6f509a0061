import { createServer } from "node:http";
import { describe, expect, it } from "vitest";
import { eventually, file, type Harness, run, sh, WORKSPACE } from "../support.ts";

/** Serves HTTP through a sandbox's tunnel, and gives a way to run a client of it there. */
async function serving(sandbox, handler) {
  const server = createServer(handler);
  const port = await sandbox.tunnel((connection) => server.emit("connection", connection));
  return async (program) => {
    const source = `const url = "http://127.0.0.1:${port}";\n${program}`;
    await sandbox.put("workspace", [file("client.mjs", source)]);
    return sh(sandbox, "node client.mjs");
  };
}

export function tunnel({ start }: Harness) {
  describe("the tunnel", () => {
    it("carries many large exchanges at once, before and after a halt", async () => {
      const sandbox = await start("agent");
      const client = await serving(sandbox, async (request, response) => {
        response.setHeader("connection", "close");
        response.end(Buffer.concat(await request.toArray()));
      });
      const program = `
        const same = await Promise.all(Array.from({ length: 8 }, async (_, n) => {
          const body = String(n).repeat(1_500_000);
          return (await (await fetch(url, { method: "POST", body })).text()) === body;
        }));
        console.log(same.filter(Boolean).length);`;
      expect(await client(program)).toBe("8");
      await sandbox.halt();
      expect(await client(program)).toBe("8");
    });

    it("streams, and tells each end when the other hangs up", async () => {
      const sandbox = await start("agent");
      let closed = 0;
      const client = await serving(sandbox, (request, response) => {
        if (request.url === "/whole") return response.end("whole");
        response.on("close", () => closed++);
        response.write("first", () => request.url === "/cut" && response.destroy());
      });
      expect(await client(`console.log(await (await fetch(url + "/whole")).text())`)).toBe("whole");
      const first = `
        const { value } = await (await fetch(url)).body.getReader().read();
        console.log(Buffer.from(value).toString());
        process.exit();`;
      expect(await client(first)).toBe("first");
      await eventually(async () => expect(closed).toBe(1));
      const cut = `await fetch(url + "/cut").then((r) => r.text()).catch(() => console.log("cut"))`;
      expect(await client(cut)).toBe("cut");
      await expect(sandbox.snapshot(WORKSPACE)).resolves.toMatchObject({ omitted: [] });
    });
  });

  it("shows standard output while the command runs", async () => {
    const sandbox = await start("agent");
    let seen = "";
    const onStdout = (chunk) => {
      seen += Buffer.from(chunk);
    };
    const script = "echo one; echo no >&2; until [ -e go ]; do sleep 0.1; done; echo two";
    const running = run(sandbox, script, { onStdout, keepBytes: 2 });
    await eventually(async () => expect(seen).toBe("one\n"));
    await sandbox.put("workspace", [file("go")]);
    await running;
    expect(seen).toBe("one\ntwo\n");
  });
}
