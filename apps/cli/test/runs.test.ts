import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TrialView } from "@loopyard/contract";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import Docker from "dockerode";
import { describe, expect, it } from "vitest";
import { embedded, heldAgent, team } from "./runs-support.ts";
import { eventually, processesWith, sharedDataDir, tinyTask } from "./support.ts";

/** Several commands and trials in a row, on a machine that may be busy. */
const LONG = { timeout: 400_000 };
const RUN_LINE = /^Run (\S+)\n/m;

type Deployment = Awaited<ReturnType<typeof embedded>>;

const testOfB = (file: string) => ({
  "units/b/tests/b.test.sh": `echo 1..1; [ -f ${file} ] && echo "ok 1 - has b" || { echo "not ok 1 - has b"; exit 1; }`,
});
/** Its test asks for a file that only the reference solution makes. */
const unfairTask = () => tinyTask({ ...testOfB("c.txt"), "units/b/solution/c.txt": "" });

const scoreOf = ({ resolved, endReason, units, metrics, taskVersion }: TrialView) => ({
  resolved,
  endReason,
  units,
  metrics,
  taskVersion,
});

const told = (type: string, id: string) => ({ type, data: { id } });

async function pausesAndResumes({ cli, start, receiver, untilWorkerKnows }: Deployment) {
  const agent = heldAgent();
  const running = start("run", unfairTask(), ...agent.flags, "--webhook", receiver.url);
  const [, id = ""] = await running.shows(RUN_LINE);
  await agent.untilHeld();
  expect((await cli("runs", "pause", id, "--reason", "the bill")).stderr).toContain("1 trial will");
  await untilWorkerKnows();
  agent.letGo();
  expect(await running.ended).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("paused: 1 queued\nPaused: the bill"),
  });
  expect(agent.rounds()).toEqual(["1"]);
  expect((await cli("runs", "list", "--status", "paused")).stdout).toContain(id);

  await cli("runs", "resume", id);
  const [resumed] = (await cli("runs", "watch", id, "--json")).json().trials;
  expect(agent.rounds()).toEqual(["1", "2", "3"]);
  expect(resumed).toMatchObject({ resolved: false, units: { a: "complete", b: "open" } });
  await eventually(() => expect(receiver.requests).toHaveLength(2));
  expect(receiver.messages()).toMatchObject([told("run.paused", id), told("run.finished", id)]);
  expect((await cli("runs", "webhooks", id)).stdout).toMatch(/^run\.paused .* delivered +1 /m);
  return { id, agent, resumed };
}

async function pausesThenRegrades(deployment: Deployment) {
  const { cli, receiver } = deployment;
  const { id, agent, resumed } = await pausesAndResumes(deployment);
  const scoreOn = async (task: string) =>
    scoreOf((await cli("run", task, ...agent.flags, "--json")).json().trials[0]);
  expect(scoreOf(resumed)).toEqual(await scoreOn(unfairTask()));

  const [corrected, played] = [await scoreOn(tinyTask()), agent.rounds()];
  const refused = await cli("runs", "regrade", id, tinyTask({ "base/new.txt": "" }));
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("base/")]);
  const abandoned = await cli("runs", "regrade", id, tinyTask(testOfB("never.txt")), "--json");
  expect(abandoned.status).toBe(1);
  expect(abandoned.json().trials).toMatchObject([
    { ...scoreOf(resumed), regradeFailure: expect.stringContaining("calibration") },
  ]);
  const regraded = await cli("runs", "regrade", id, tinyTask(), "--json");
  expect(regraded.status).toBe(0);
  expect(regraded.json().trials).toMatchObject([
    { ...corrected, resolved: true, regradeFailure: null },
  ]);
  expect(agent.rounds()).toEqual(played);

  await eventually(() => expect(receiver.requests).toHaveLength(4));
  expect(receiver.messages().slice(2)).toMatchObject(Array(2).fill(told("run.finished", id)));
}

async function retriesThenCancels({ cli }: Deployment) {
  const mirror = join(scratch(), "mirror");
  const manifest = {
    format: 1,
    title: "Needs a mirror",
    instruction: "Create the files.",
    environment: { install: `test -e "${mirror}"` },
    test: { command: "sh {files}", report: "tap" },
    units: [{ id: "a" }, { id: "b", needs: ["a"] }],
  };
  const needy = tinyTask({ "task.yaml": JSON.stringify(manifest) }, join(scratch(), "needy"));
  const first = await cli("run", tinyTask(), needy, "--agent", "oracle", "--json");
  const { id, trials } = first.json();
  expect([first.status, trials]).toMatchObject([1, [{ status: "scored" }, { status: "errored" }]]);
  const errored = await cli("runs", "show", id, "--status", "errored", "--json");
  expect(errored.json().trials).toEqual([trials[1]]);
  writeFileSync(mirror, "");
  const retried = await cli("runs", "retry", id, "--json");
  expect(retried.json().trials).toMatchObject([trials[0], { id: trials[1].id, resolved: true }]);
  expect(retried.status).toBe(0);

  const agent = heldAgent();
  const settings = ["--attempts", "3", "--concurrency", "1", "--priority", "5", "--detach"];
  const doomed = (await cli("run", "tiny", ...agent.flags, ...settings)).stdout.trim();
  await agent.untilHeld();
  expect(processesWith(agent.gate)).not.toEqual([]);
  const { stdout } = await cli("runs", "cancel", doomed);
  expect(processesWith(agent.gate)).toEqual([]);
  expect(stdout).toMatch(/cancelled: 3 cancelled\n.*Priority 5/);
}

/** The API then sends the message that it owes. */
async function watchesThroughDeathOfApi({ cli, start, receiver, killApi, startApi }) {
  const agent = heldAgent();
  const settings = ["--webhook", receiver.url, "--detach"];
  const id = (await cli("run", tinyTask(), ...agent.flags, ...settings)).stdout.trim();
  const watch = start("runs", "watch", id);
  await watch.shows(/round 1 started/);
  killApi();
  await watch.shows(/Waiting up to 15 minutes for the server/);
  agent.letGo();
  await eventually(() => expect(agent.rounds()).toContain("2"));
  startApi();

  const { status, stdout } = await watch.ended;
  expect(stdout.match(/round \d started|completed \w|ended \(\w+\)/g)).toEqual([
    "round 1 started",
    "completed a",
    "round 2 started",
    "completed b",
    "ended (resolved)",
  ]);
  expect(status).toBe(0);
  await eventually(() =>
    expect(receiver.messages().at(-1)).toMatchObject(told("run.finished", id)),
  );
}

describe("embedded", () => {
  // The first test gives the owner its webhook settings, so it must be the one that starts it.
  const dataDir = sharedDataDir();
  it("pauses, resumes and regrades", LONG, async () => pausesThenRegrades(await embedded(dataDir)));
  it("retries and cancels", LONG, async () => retriesThenCancels(await embedded(dataDir)));

  describeWith(["docker"], "in Docker", () => {
    it("leaves no container or volume of a cancelled run", LONG, async () => {
      const { cli } = await embedded(dataDir, "docker");
      const agent = ["--agent", "command", "--agent-command", "sleep 600"];
      const { id, trials } = (await cli("run", tinyTask(), ...agent, "--detach", "--json")).json();
      const docker = new Docker();
      const label = [`loopyard.owner=${trials[0].id}`];
      const agents = () =>
        docker.listContainers({ filters: { label: [...label, "loopyard.role=agent"] } });
      await eventually(async () => expect(await agents()).toHaveLength(1));
      expect((await cli("runs", "cancel", id, "--json")).json().status).toBe("cancelled");
      expect(await docker.listContainers({ all: true, filters: { label } })).toEqual([]);
      expect((await docker.listVolumes({ filters: { label } })).Volumes ?? []).toEqual([]);
    });
  });
});

describeWith(["postgres", "redis"], "against a server with a separate worker", () => {
  it("pauses, regrades, retries, cancels, and watches through the API's death", LONG, async () => {
    const deployment = await team();
    const { cli, worker } = deployment;
    const { id } = await pausesAndResumes(deployment);
    const regraded = await cli("runs", "regrade", id, tinyTask(), "--json");
    expect(regraded.json().trials).toMatchObject([{ resolved: true, regradeFailure: null }]);
    await retriesThenCancels(deployment);
    await watchesThroughDeathOfApi(deployment);
    worker.child.kill("SIGTERM");
    expect((await worker.ended).status).toBe(0);
  });
});
