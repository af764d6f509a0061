import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished } from "vitest";
import { openSocket } from "../src/owner/socket-fetch.ts";

async function serving(answer: RequestListener) {
  const path = join(scratch(), "api");
  const server = createServer(answer);
  await once(server.listen(path), "listening");
  const socket = openSocket(path);
  onTestFinished(() => {
    socket.close();
    server.close();
  });
  return (path: string, request = {}) =>
    socket.fetch(`http://owner.localhost${path}`, { method: "GET", headers: {}, ...request });
}

it("sends text, bytes and streams, and reads an answer with no body", async () => {
  const send = await serving(async (request, response) => {
    const body = await text(request);
    response.writeHead(body ? 201 : 204, { "x-path": request.url }).end(body);
  });
  async function* chunks() {
    yield* [Buffer.from("caf"), Buffer.from("é")];
  }
  for (const body of ["café", Buffer.from("café"), chunks()]) {
    const response = await send("/a?b=c", { method: "POST", body });
    expect([response.status, response.headers.get("x-path")]).toEqual([201, "/a?b=c"]);
    expect(await response.text()).toBe("café");
  }
  expect(await send("/")).toMatchObject({ status: 204, body: null });
});

it("reports a lost connection as `fetch` does, before an answer and within one", async () => {
  const send = await serving(({ url, socket }, response) =>
    url === "/before" ? socket.destroy() : response.write("[", () => socket.destroy()),
  );
  await expect(send("/before")).rejects.toThrow(TypeError);
  await expect((await send("/within")).json()).rejects.toThrow(TypeError);
});

it("lets go of a quiet stream that is cancelled or aborted", async () => {
  const closed = [];
  const send = await serving((_, response) => {
    closed.push(once(response, "close"));
    response.flushHeaders();
  });
  await (await send("/")).body.cancel();
  const stop = new AbortController();
  const reading = (await send("/", { signal: stop.signal })).text();
  stop.abort();
  await expect(reading).rejects.toThrow();
  expect(await Promise.all(closed)).toHaveLength(2);
});
