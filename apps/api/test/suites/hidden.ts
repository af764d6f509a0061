import { createHash } from "node:crypto";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { EventBody } from "@loopyard/contract";
import { admitTrials, appendEvents, claimTrial, endTrial, errored } from "@loopyard/store";
import type { Backend } from "@loopyard/store/testing";
import { packTask } from "@loopyard/tasks";
import { scratch, writeTree } from "@loopyard/tooling/testing";
import { catalog } from "@loopyard/trial";
import { describe, expect, it } from "vitest";
import { bundleOf, SSE, serve } from "../support.ts";

const CALIBRATION = "calibration failed:\none: expected HIDDEN";

export function hiddenSuite(backend: Backend) {
  const put = (text: string) => backend.store.blobs.put(Buffer.from(text));

  /** Four readers, and a task of the first. */
  async function team(id: string) {
    const admin = await serve(backend, { catalog });
    const author = await admin.member("submitter");
    const { version } = (await author.addTask(id)).body;
    const [submitter, viewer] = [await admin.member("submitter"), await admin.member("viewer")];
    return { admin, author, submitter, viewer, version };
  }

  /** The submitter's trial, with `mark` in all that its agent wrote or read. */
  async function played(id: string, spec: object, mark: { files: string; words: string }) {
    const { store } = backend;
    const readers = await team(id);
    const run = (await readers.submitter.post("/v1/runs", { tasks: [id], ...spec })).body;
    const trialId = run.trials[0].id;
    // Earlier tests have left their runs ahead of this one.
    const data = { status: "paused" } as const;
    await store.prisma.run.updateMany({ where: { id: { not: run.id }, status: "queued" }, data });
    const ticket = (await admitTrials(store)).find((one) => one.trialId === trialId);
    const claim = ticket && (await claimTrial(store, ticket, "test"));
    if (!claim) throw new Error("the trial was not admitted");

    const file = await put(`${id} ${mark.files}`);
    const manifestOf = (path: string) => put(JSON.stringify({ entries: [{ path, hash: file }] }));
    const [snapshot, notes] = [await manifestOf(mark.files), await manifestOf(`.${mark.files}`)];
    const [prompt, log] = [await put(`asked ${mark.words}`), await put(`said ${mark.words}`)];
    const testLog = await put('{"one": "expected HIDDEN"}');
    const states = { policyState: mark.words, agentState: mark.files };
    const boundary = { snapshot, notes, home: null, timeSpentMs: 1, ...states };
    const exit = { outcome: "exited", exitCode: 0, durationMs: 1, outputBytes: 1 } as const;
    const results = [{ unit: "one", test: "t", status: "failed", message: "HIDDEN" } as const];
    const patch = await put(`+${id} ${mark.files}`);
    const counts = { passedBefore: 1, passedAfter: 0, broken: 1, flaky: 0, replaced: 0 };
    const events: EventBody[] = [
      { type: "agent.stepped", round: 1, step: { kind: "message", text: mark.words } },
      { type: "agent.exited", round: 1, prompt, log, ...exit },
      { type: "loop.noted", round: 1, text: mark.words },
      {
        type: "guard.decided",
        round: 1,
        mode: "enforce",
        tool: "shell",
        subject: mark.words,
        decision: "deny",
        reasons: [mark.words],
        rules: ["locked"],
        blocked: true,
        strike: 1,
      },
      { type: "guard.restored", round: 1, count: 1, paths: [mark.files] },
      { type: "snapshot.limited", round: 1, omitted: 1, paths: [mark.files] },
      { type: "plan.read", round: 1, plan: { nodes: [mark.words], edges: [] }, problem: null },
      { type: "plan.read", round: 1, plan: null, problem: mark.words },
      { type: "label.moved", round: 1, from: null, to: "ready", attempt: 1, why: mark.words },
      { type: "work.undone", round: 1, why: mark.words },
      {
        type: "control.applied",
        round: 1,
        control: "ci",
        role: "coder",
        what: mark.words,
        paths: [mark.files],
      },
      {
        type: "gate.judged",
        round: 1,
        snapshot,
        outcome: "broken",
        runner: "task",
        ...counts,
        tests: [{ file: mark.files, test: mark.files, how: "failed" }],
      },
      {
        type: "change.proposed",
        round: 1,
        title: mark.files,
        body: mark.files,
        patch,
        draft: false,
        files: 1,
        added: 1,
        removed: 0,
      },
      { type: "round.ended", round: 1, boundary, claims: [], outOfTime: false },
      { type: "sealed.graded", results, unfinished: [], log: testLog },
      { type: "patch.measured", counts: null, problem: "a fault", detail: "HIDDEN" },
      { type: "regrade.abandoned", reason: CALIBRATION },
    ];
    await appendEvents(store, claim.lease, 0, events);
    await endTrial(store, claim.lease, errored({ owner: "task", message: CALIBRATION }));
    const regradeFailure = JSON.stringify(CALIBRATION);
    await store.prisma.trial.update({ where: { id: trialId }, data: { regradeFailure } });

    const trial = `/v1/trials/${trialId}`;
    const blob = (hash: string) => `${trial}/blobs/${hash}`;
    const views = [trial, `/v1/runs/${run.id}`, `/v1/runs/${run.id}/trials`, `${trial}/events`];
    const files = [snapshot, notes].flatMap((hash) => [blob(hash), `${blob(hash)}/files/${file}`]);
    files.push(blob(patch));
    const words = [blob(prompt), blob(log)];
    return { ...readers, trial, blob, views, files, words, tests: [blob(testLog)], snapshot };
  }

  describe.each([
    ["an agent's own", { agents: [{ kind: "nop" }] }, "own", "own"],
    ["the oracle's", { agents: [{ kind: "oracle", name: "nop" }] }, "HIDDEN", "own"],
    ["a simulated", { agents: [{ kind: "simulated" }] }, "HIDDEN", "own"],
    ["a briefed", { agents: [{ kind: "nop" }], loop: { feedback: "details" } }, "HIDDEN", "HIDDEN"],
    [
      "a briefed agent's",
      { agents: [{ kind: "nop", loop: { feedback: "details" } }] },
      "HIDDEN",
      "HIDDEN",
    ],
  ])("of %s trial", (name, spec, files, words) => {
    it("are served to the author and admins, and to nobody else by any path", async () => {
      const trial = await played(name.replace(/\W+/g, "-"), spec, { files, words });
      const shut = [
        ...trial.tests,
        ...(files === "HIDDEN" ? trial.files : []),
        ...(words === "HIDDEN" ? trial.words : []),
      ];
      const paths = [...trial.views, ...trial.files, ...trial.words, ...trial.tests];
      // The author goes first, so that a stream's cache is filled with all that is hidden.
      for (const reader of [trial.author, trial.submitter, trial.viewer, trial.admin]) {
        const maySee = reader === trial.author || reader === trial.admin;
        for (const path of paths) {
          const response = await reader.send(path);
          const holdsHidden = trial.views.includes(path) || shut.includes(path);
          expect(response.status, path).toBe(!maySee && shut.includes(path) ? 403 : 200);
          expect((await response.text()).includes("HIDDEN"), path).toBe(maySee && holdsHidden);
        }
        const stream = await (await reader.send(`${trial.trial}/events`, { headers: SSE })).text();
        expect(stream).toContain('"test":"t","status":"failed"');
        expect(stream.includes("HIDDEN")).toBe(maySee);
      }
    });
  });

  it("gives the details of an edge's evidence to the author and admins, and its kinds to others", async () => {
    const { admin, author, submitter, viewer } = await team("evident");
    const evidence = [
      { need: "one", kind: "calls", name: "HIDDEN", file: "a.js" },
      { need: "one", kind: "calls", name: "other", file: "a.js" },
      { need: "one", kind: "lines", file: "a.js", lines: "3" },
    ];
    const units = [{ id: "one" }, { id: "two", needs: ["one"], evidence }];
    const test = { command: "true", report: "exit-code" };
    const folder = writeTree(join(scratch(), "evident"), {
      "task.yaml": JSON.stringify({ format: 1, title: "T", instruction: "Do it.", test, units }),
      "units/one/requirement.md": "One.",
      "units/two/requirement.md": "Two.",
      "units/two/tests/two.sh": "true",
    });
    expect((await author.post("/v1/tasks", await buffer(await packTask(folder)))).status).toBe(201);
    const seenBy = async ({ get }) => (await get("/v1/tasks/evident")).body.units[1].evidence;
    for (const reader of [author, admin]) expect(await seenBy(reader)).toEqual(evidence);
    for (const reader of [submitter, viewer]) {
      expect(await seenBy(reader)).toEqual(
        ["calls", "lines"].map((kind) => ({ need: "one", kind })),
      );
    }
  });

  it("serves a bundle to its author and admins, and lets nobody reach it by its hash", async () => {
    const mark = { files: "own", words: "own" };
    const trial = await played("bundled", { agents: [{ kind: "nop" }] }, mark);
    const { admin, author, submitter, viewer, version } = trial;
    const bundle = await bundleOf("bundled");
    // To have the bytes is not to be the author.
    expect((await submitter.post("/v1/tasks", bundle)).status).toBe(200);
    for (const path of ["/v1/tasks/bundled/bundle", `/v1/tasks/bundled@${version}/bundle`]) {
      for (const { send } of [author, admin]) {
        expect(Buffer.from(await (await send(path)).arrayBuffer())).toEqual(bundle);
      }
      for (const { get } of [submitter, viewer]) expect((await get(path)).status).toBe(403);
    }

    const hash = createHash("sha256").update(bundle).digest("hex");
    expect(await backend.store.blobs.has(hash)).toBe(true);
    for (const path of [trial.blob(hash), `${trial.blob(trial.snapshot)}/files/${hash}`]) {
      expect((await submitter.get(path)).status).toBe(404);
    }
    const agents = [{ kind: "command", command: "true", upload: hash }];
    const { body } = await submitter.post("/v1/runs", { tasks: ["bundled"], agents });
    expect(body).toMatchObject({ status: 400, errors: [{ field: "agents[0].upload" }] });
  });

  it("serves a score that was stored without the later figures", async () => {
    const mark = { files: "own", words: "own" };
    const { viewer, trial } = await played("older", { agents: [{ kind: "nop" }] }, mark);
    const regressions = {
      checkpoints: 2,
      regressionEvents: 0,
      regressionRate: null,
      regressedCheckpoints: 0,
    };
    const metrics = {
      ...{ resolved: true, testPassRate: 1, testPassRateAll: 1, depth: 1, ...regressions },
      ...{
        rounds: 1,
        contextRounds: 1,
        falseClaims: 0,
        flakyTests: 0,
        tokens: null,
        costUsd: null,
      },
      ...{ estimatedCalls: 0, cutByBudget: false, allCheckpoints: regressions },
    };
    const data = { outcome: JSON.stringify({ status: "scored", resolved: true, metrics }) };
    await backend.store.prisma.trial.update({ where: { id: trial.split("/").at(-1) }, data });
    expect((await viewer.get(trial)).body.metrics).toMatchObject({ ...metrics, plan: null });
  });

  it("does not take a log that reads like a manifest for a snapshot", async () => {
    const file = await put("HIDDEN elsewhere");
    const forged = await put(JSON.stringify({ entries: [{ hash: file }] }));
    const mark = { files: "own", words: "own" };
    const trial = await played("forged", { agents: [{ kind: "nop" }] }, mark);
    const trialId = trial.trial.split("/").at(-1) as string;
    const body = JSON.stringify({ type: "agent.exited", prompt: forged, log: forged });
    await backend.store.prisma.event.create({
      data: { trialId, seq: 99, type: "agent.exited", version: 1, body },
    });
    await backend.store.prisma.traceBlob.create({ data: { trialId, hash: forged } });
    expect((await trial.submitter.get(trial.blob(forged))).status).toBe(200);
    expect((await trial.submitter.get(`${trial.blob(forged)}/files/${file}`)).status).toBe(404);
  });
}
