import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import Docker from "dockerode";
import { describe, expect, it } from "vitest";
import {
  eventually,
  loopyard,
  newDataDir,
  ownersOf,
  processesWith,
  sharedDataDir,
  startLoopyard,
  tinyTask,
} from "./support.ts";

function runOf(command: string, dataDir: string, sandbox = "local"): string[] {
  const flags = ["--rounds", "1", "--sandbox", sandbox, "--data-dir", dataDir, "--json"];
  return ["run", tinyTask(), "--agent-command", command, ...flags];
}

/** An agent that waits until the test lets it finish. */
function gatedAgent() {
  const dir = scratch();
  return {
    command: `touch '${dir}/began'; until [ -f '${dir}/go' ]; do sleep 0.1; done; touch a.txt b.txt`,
    began: () => eventually(() => expect(existsSync(join(dir, "began"))).toBe(true)),
    finish: () => writeFileSync(join(dir, "go"), ""),
    processes: () => processesWith(dir),
  };
}

async function startedRun(command: ReturnType<typeof startLoopyard>, dataDir: string) {
  const [, id = ""] = await command.shows(/^Run (\S+)\n/m);
  return async () =>
    (await loopyard(["runs", "watch", id, "--data-dir", dataDir, "--json"])).json();
}

function anotherBuild(): string {
  const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const copy = scratch({ "package.json": '{ "type": "module" }' });
  cpSync(near("../dist"), join(copy, "dist"), { recursive: true });
  symlinkSync(near("../../../node_modules"), join(copy, "node_modules"));
  appendFileSync(join(copy, "dist/owner.js"), "// Changed.\n");
  return join(copy, "dist/main.js");
}

it("serves commands that start at once, leaves when idle, and makes way for another version", async () => {
  const dataDir = newDataDir();
  const outcomes = await Promise.all(
    [1, 2, 3].map(() => loopyard(runOf("touch a.txt b.txt", dataDir))),
  );
  const runs = outcomes.map((outcome) => outcome.json());
  expect(runs).toMatchObject(Array(3).fill({ trials: [{ resolved: true }] }));

  const [owner] = ownersOf(dataDir);
  await eventually(() => expect(processesWith(dataDir)).toEqual([]));
  expect(existsSync(owner?.address ?? "")).toBe(false);
  const list = ["runs", "list", "--data-dir", dataDir, "--json"];
  const { items } = (await loopyard(list, { bin: anotherBuild() })).json();
  expect(items).toHaveLength(3);
  for (const { id } of runs) expect(items).toContainEqual(expect.objectContaining({ id }));

  const ofAnotherVersion = ownersOf(dataDir);
  expect((await loopyard(list)).status).toBe(0);
  expect(ownersOf(dataDir)).not.toEqual(ofAnotherVersion);
});

describe("one data folder, through its owners' mishaps", () => {
  // The first test chooses the lease of the owner, so it must be the one that starts it.
  const dataDir = sharedDataDir();

  it("keeps a suspension that outlasts the time limit and the lease off the agent's clock", async () => {
    const dir = scratch();
    const agent = gatedAgent();
    const script = `echo started >> '${dir}/starts'; ${agent.command}`;
    const env = { LOOPYARD_LEASE_SECONDS: "2" };
    const { ended } = startLoopyard([...runOf(script, dataDir), "--time-limit", "8s"], { env });
    await agent.began();
    const [{ pid }] = ownersOf(dataDir);
    process.kill(pid, "SIGSTOP");
    await sleep(9000).finally(() => process.kill(pid, "SIGCONT"));
    // Long enough for a clock that had run on to end the round.
    await sleep(1000);
    agent.finish();
    expect((await ended).json().trials).toMatchObject([{ resolved: true, endReason: "resolved" }]);
    expect(readFileSync(join(dir, "starts"), "utf8")).toBe("started\n");
  });

  it("goes on with a run when the owner is killed in the middle of it", async () => {
    const agent = gatedAgent();
    // The next owner has this lease, and a later test kills it: nothing may wait for a lease to end.
    const env = { LOOPYARD_LEASE_SECONDS: "3600" };
    const { ended } = startLoopyard(runOf(agent.command, dataDir), { env });
    await agent.began();
    for (const { pid } of ownersOf(dataDir)) process.kill(pid, "SIGKILL");
    agent.finish();
    const { status, stderr, json } = await ended;
    expect(json().trials).toMatchObject([{ status: "scored", resolved: true }]);
    expect(stderr).toContain("interrupted");
    expect(status).toBe(0);
    expect(agent.processes()).toEqual([]);
  });

  it("goes on with a run whose terminal has closed", async () => {
    const agent = gatedAgent();
    const command = startLoopyard(runOf(agent.command, dataDir));
    const watch = await startedRun(command, dataDir);
    await agent.began();
    const owners = ownersOf(dataDir);
    command.child.kill("SIGHUP");
    await command.ended;
    expect(agent.processes()).not.toEqual([]);
    expect(ownersOf(dataDir)).toEqual(owners);
    agent.finish();
    expect(await watch()).toMatchObject({ status: "finished", trials: [{ resolved: true }] });
  });

  it("goes on from the last round when every process has died, as in a reboot", async () => {
    const dir = scratch();
    const script = `echo $LOOPYARD_ROUND >> '${dir}/rounds'
    if [ $LOOPYARD_ROUND = 1 ]; then touch a.txt
    elif mkdir '${dir}/began'; then sleep 600
    else touch b.txt; fi`;
    const command = startLoopyard([...runOf(script, dataDir), "--rounds", "2"]);
    const watch = await startedRun(command, dataDir);
    await eventually(() => expect(existsSync(join(dir, "began"))).toBe(true));
    command.child.kill("SIGKILL");
    await command.ended;
    for (const { pid } of ownersOf(dataDir)) process.kill(pid, "SIGKILL");
    await eventually(() => expect([...ownersOf(dataDir), ...processesWith(dir)]).toEqual([]));

    expect((await watch()).trials).toMatchObject([{ resolved: true, metrics: { rounds: 2 } }]);
    expect(readFileSync(join(dir, "rounds"), "utf8")).toBe("1\n2\n2\n");
  });

  it("cancels only its own run on Ctrl-C, and the last one leaves no process", async () => {
    const [first, second, detached] = [gatedAgent(), gatedAgent(), gatedAgent()];
    const one = startLoopyard(runOf(first.command, dataDir));
    const two = startLoopyard(runOf(second.command, dataDir));
    const { id } = (await loopyard([...runOf(detached.command, dataDir), "--detach"])).json();
    await Promise.all([first.began(), second.began(), detached.began()]);

    one.child.kill("SIGINT");
    const interrupted = await one.ended;
    expect([interrupted.status, interrupted.json().status]).toEqual([130, "cancelled"]);
    expect(first.processes()).toEqual([]);

    detached.finish();
    const watched = await loopyard(["runs", "watch", id, "--data-dir", dataDir, "--json"]);
    expect(watched.json().trials).toMatchObject([{ resolved: true }]);

    const another = (await loopyard([...runOf("sleep 600", dataDir), "--detach"])).json();
    const cancelled = await loopyard([
      "runs",
      "cancel",
      another.id,
      "--data-dir",
      dataDir,
      "--json",
    ]);
    expect([cancelled.status, cancelled.json().status]).toEqual([0, "cancelled"]);

    two.child.kill("SIGTERM");
    expect((await two.ended).status).toBe(130);
    expect([...second.processes(), ...processesWith(dataDir)]).toEqual([]);
  });
});

it("tells the command why the owner could not start", async () => {
  const args = ["whoami", "--data-dir", newDataDir()];
  const { status, stderr } = await loopyard(args, { env: { LOOPYARD_LEASE_SECONDS: "soon" } });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/LOOPYARD_LEASE_SECONDS.*1 to 86400/),
  ]);
});

async function containersOf(trialId: string) {
  const all = await new Docker().listContainers({ all: true });
  return all.filter(({ Labels }) => Object.values(Labels).includes(trialId));
}

describeWith(["docker"], "in Docker", () => {
  it("leaves no container and no process after Ctrl-C", async () => {
    const dataDir = newDataDir();
    const command = startLoopyard(runOf("trap '' TERM; sleep 600", dataDir, "docker"));
    const [, id = ""] = await command.shows(/^Run (\S+)\n/m);
    await command.shows(/round 1 started/);
    const { trials } = (
      await loopyard(["runs", "show", id, "--data-dir", dataDir, "--json"])
    ).json();
    await eventually(async () => expect(await containersOf(trials[0].id)).not.toEqual([]));

    command.child.kill("SIGINT");
    expect((await command.ended).status).toBe(130);
    expect(await containersOf(trials[0].id)).toEqual([]);
    expect(processesWith(dataDir)).toEqual([]);
  });
});

it.each([
  [{ loopyard: "0.10.0" }, "version 0.10.0"],
  [{ migration: "99990101000000_future" }, "the migration 99990101000000_future"],
])("refuses a data folder stamped %j, and leaves it untouched", async (stamp, cause) => {
  const dataDir = scratch({ "version.json": JSON.stringify(stamp), "database/PG_VERSION": "99" });
  const state = () =>
    [".", ...readdirSync(dataDir, { recursive: true })].map((path) => [
      path,
      statSync(join(dataDir, path)).ctimeMs,
    ]);
  const before = state();
  for (const command of ["runs list", "serve --port 0"]) {
    const { status, stderr } = await loopyard([...command.split(" "), "--data-dir", dataDir]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(`newer Loopyard.*${cause}`)]);
  }
  expect(state()).toEqual(before);
});
