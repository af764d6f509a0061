// Commands that would harm a machine. They run only in containers.
import { describeWith } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { Container } from "../src/docker/container.ts";
import { connect } from "../src/docker/engine.ts";
import { firstBoot } from "../src/docker/probe.ts";
import { Resources } from "../src/docker/resources.ts";
import { commandSettings } from "../src/docker/settings.ts";
import {
  containersOf,
  engine,
  eventually,
  file,
  fileAppears,
  harness,
  run,
  sh,
} from "./support.ts";

describeWith(["docker"], "a docker sandbox under strain", () => {
  const docker = harness("docker");
  const { start, changes } = docker;

  it("survives a command that kills every process", async () => {
    const agent = await start("agent");
    const { exitCode } = await run(agent, "echo work > done; kill -9 -1; sleep 600");
    expect(exitCode).toBe(137);
    expect(await changes(agent)).toEqual(["file done"]);
    await run(agent, "kill -9 -1");
    expect(await sh(agent, "cat done")).toBe("work");
    expect(await sh(agent, "trap '' TERM; kill -TERM -1; sleep 0.2; echo alive")).toBe("alive");
    await agent.halt();
  });

  it.each(["agent", "grader"])("gives the %s a localhost, and no other network", async (role) => {
    const sandbox = await start(role);
    const ask = `require("http").createServer((_, r) => r.end("hi")).listen(80, "127.0.0.1", () =>
      fetch("http://localhost").then((r) => r.text()).then(console.log).then(process.exit))`;
    expect(await sh(sandbox, `ls /sys/class/net; hostname; node -e '${ask}'`)).toBe(
      "lo\nlocalhost\nhi",
    );
    const bind = `const server = net.createServer().listen(0, "localhost", () =>
      process.stdout.write(server.address().address, () => process.exit()))`;
    expect(await sh(sandbox, `node -e '${bind}'`)).toBe("127.0.0.1");
    await sh(sandbox, "rm /etc/hosts");
    await sandbox.halt();
    await sh(sandbox, "grep localhost /etc/hosts && rm /etc/hosts && mkfifo /etc/hosts");
    await sandbox.halt();
    expect(await sh(sandbox, "echo alive")).toBe("alive");
  });

  it("refuses a new container in which localhost would have no name", async () => {
    const resources = new Resources(await connect(docker.choice), "hosts-test");
    const options = commandSettings({ image: "node:22-slim", network: "none" });
    const HostConfig = { ...options.HostConfig, ReadonlyRootfs: true };
    try {
      const id = await resources.container("grader", {
        ...options,
        HostConfig,
        NetworkDisabled: true,
      });
      await expect(firstBoot(new Container(resources.engine, id))).rejects.toThrow("/etc/hosts");
    } finally {
      await resources.remove();
    }
  });

  it("reads a grader's files although its image has no `head`", async () => {
    const image = await docker.prepare({ install: "rm /usr/bin/head" });
    const grader = await start("grader", { image });
    expect(await grader.get("workspace", "lib/one.js", 3)).toEqual(Buffer.from("one"));
  });

  it("times out a command that stops every process", async () => {
    const grader = await start("grader");
    expect(await run(grader, "kill -STOP -1", { timeoutMs: 500 })).toMatchObject({
      timedOut: true,
    });
    expect(await sh(grader, "echo alive")).toBe("alive");
  });

  it("gives a grader's next command the same wrapper, and nothing else of the last", async () => {
    const grader = await start("grader");
    const wrapper = await sh(grader, "echo $PPID");
    const env = { LOOPYARD_UNIT: "it's $& \\n\n`x`" };
    const script = 'printf %s "$LOOPYARD_UNIT"\ncat; echo e >&2; cd /; exit 255';
    expect(await run(grader, script, { env })).toMatchObject({
      ...{ exitCode: 255, stdout: env.LOOPYARD_UNIT, stderr: "e\n" },
    });
    expect(await sh(grader, 'echo "$PPID $LOOPYARD_UNIT $PWD"')).toBe(`${wrapper}  /workspace`);
    expect((await run(grader, 'echo "$IFS"', { env: { a: "é" }, stdin: "x" })).exitCode).toBe(0);

    // What a command leaves running is neither heard in a later one, nor killed with it.
    const daemon = await sh(grader, "(while :; do echo noise >&2; sleep 0.05; done) & echo $!");
    const late = await run(grader, "sleep 600", { timeoutMs: 300 });
    expect(late).toMatchObject({ timedOut: true, stderr: "" });
    expect(await sh(grader, `kill -0 ${daemon} && echo alive`)).toBe("alive");
  });

  it("is not hit by a command that kills programs by name", async () => {
    const grader = await start("grader");
    const script = "pkill -9 -f 'sle[e]p|nod[e]|work[s]pace'; echo alive";
    expect(await sh(grader, script)).toBe("alive");
  });

  it("survives a fork bomb, and processes left at the limit", async () => {
    const agent = await start("agent", { cpus: 0.5 });
    const bomb = "echo work > done; b() { b | b & sleep 600; }; b; sleep 600";
    expect((await run(agent, bomb, { timeoutMs: 3000 })).exitCode).not.toBe(0);
    expect(await changes(agent)).toEqual(["file done"]);
    expect(await sh(agent, "cat done")).toBe("work");
    await agent.halt();
    expect((await run(agent, "while :; do sleep 600 & done")).stderr).toMatch(/fork/i);
    expect(await sh(agent, "cat done | cat | cat")).toBe("work");
  });

  it("reports running out of memory as a killed command", async () => {
    const agent = await start("agent", { memoryBytes: 64 * 2 ** 20 });
    expect((await run(agent, "echo work > done; tail /dev/zero")).exitCode).toBe(137);
    expect(await sh(agent, "cat done")).toBe("work");
    expect(await changes(agent)).toEqual(["file done"]);
  });

  it("keeps the work of a command that removes the shell", async () => {
    const agent = await start("agent");
    await run(agent, "echo work > done; rm /etc/passwd /bin/sh");
    expect((await run(agent, "true")).exitCode).toBe(127);
    await agent.halt();
    await agent.put("workspace", [file("next")]);
    expect(await changes(agent)).toEqual(["file done", "file next"]);
  });

  it.each(["kill", "remove"])("blames the infrastructure for an outside %s", async (verb) => {
    const grader = await start("grader");
    const running = run(grader, `: > ${grader.paths.scratch}/going; sleep 600`).catch(
      (fault) => fault,
    );
    await fileAppears(grader, "going");
    const [container] = await containersOf(docker);
    const handle = (await engine(docker)).getContainer(container.Id);
    await (verb === "kill" ? handle.kill() : handle.remove({ force: true }));
    expect(await running).toMatchObject({ owner: "infrastructure" });
  });

  it("gives no snapshot once the sidecar has died", async () => {
    const agent = await start("agent");
    const sidecar = (await containersOf(docker)).find(({ Names }) => /sidecar/.test(Names[0]));
    await (await engine(docker)).getContainer(sidecar.Id).kill();
    await eventually(() =>
      expect(changes(agent)).rejects.toMatchObject({ owner: "infrastructure" }),
    );
  });
});
