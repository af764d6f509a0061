// Runs whose trials a test ends as it likes, through the functions that a worker calls.
import { randomUUID } from "node:crypto";
import { Client, durationMs, loopAskedBy } from "@loopyard/contract";
import { conditionsOf } from "@loopyard/experiments";
import * as stored from "@loopyard/store";
import { viewOfTask } from "@loopyard/store/testing";
import { catalog } from "@loopyard/trial";
import { serve, TOKEN } from "../support.ts";

export const agent = (name, more = {}) => ({ kind: "command", command: name, name, ...more });

const OWN = { disclosure: "all", timeMs: 7_200_000 };
const REGRESSIONS = {
  ...{ checkpoints: 2, regressionEvents: 0, regressionRate: null, regressedCheckpoints: 0 },
};

function outcomeOf({ isolated, calibrated, resolved = false, ...figures }) {
  const metrics = {
    ...{ resolved, testPassRate: resolved ? 1 : 0.5, testPassRateAll: null, depth: null },
    ...{ rounds: 1, contextRounds: 1, falseClaims: 0, flakyTests: 0, estimatedCalls: 0 },
    ...{ tokens: null, costUsd: null, cutByBudget: false, allCheckpoints: REGRESSIONS },
    ...REGRESSIONS,
    ...figures,
  };
  return { status: "scored", endReason: "rounds", fault: null, resolved, units: {}, metrics };
}

function manifestOf(spec, task, { isolated = true, calibrated = true }) {
  const { name, version, simulated, models } = catalog.identifyAgent(spec.agent, []);
  const { time, tokens = null, costUsd = null } = spec.limits;
  const { disclosure, timeMs } = task.defaults;
  return {
    ...{ loopyard: "0.1.0", task: { id: task.id, version: task.version }, image: "image" },
    ...{ sandbox: isolated ? "docker" : "local", isolated, calibrated, testEnvironment: {} },
    agent: { kind: spec.agent.kind, name, version, simulated, model: spec.agent.model ?? null },
    protocol: spec.protocol,
    loop: { disclosure, ...loopAskedBy(spec) },
    ...conditionsOf(spec.agent),
    checkpoint: spec.checkpoint,
    reach: { models, webTools: spec.webTools ?? false, hosts: spec.hosts ?? [] },
    limits: { timeMs: time ? durationMs(time) : timeMs, tokens, costUsd },
  };
}

/** A suite of new tasks. Each is what sets it apart, such as `{ language: "go" }`. */
export async function arena({ store }, kinds) {
  const server = await serve({ store }, { catalog, env: { LOOPYARD_RATE_LIMIT: "0" } });
  const client = new Client({ url: server.url, token: TOKEN });
  const suite = `s${randomUUID().slice(0, 8)}`;
  const ids = kinds.map((_, at) => `${suite}-${at}`);
  async function addTask(id, version, { defaults, ...more } = {}) {
    const rest = { startingWorkspace: "", cpus: null, memoryBytes: null, ...more };
    const view = { ...viewOfTask(id, version), ...rest, defaults: { ...OWN, ...defaults } };
    await stored.saveTask(store, { view, bundle: "b", authorId: null });
  }
  for (const [at, kind] of kinds.entries()) await addTask(ids[at], "v1", kind);
  await client.suites.save({ name: suite, tasks: ids });

  /** `how` is "errored", "unprepared", "cancelled", "running", or the trial's metrics. */
  async function finish({ id, run }, how) {
    const row = await store.prisma.trial.findUniqueOrThrow({ where: { id } });
    const ticket = { trialId: id, runId: run, pool: stored.SHARED_POOL, fence: row.fence };
    const { lease, spec } = await stored.claimTrial(store, ticket, "test");
    const fault = stored.errored({ owner: "infrastructure", message: "broke" });
    if (how === "unprepared") return stored.endTrial(store, lease, fault);
    const task = await stored.findTask(store, `${row.taskId}@${row.regradeTo ?? row.taskVersion}`);
    const type = row.regradeTo ? "regrade.started" : "trial.started";
    const graph = { calibrated: true, baseline: null, units: [] };
    const manifest = manifestOf(spec, task, Object(how));
    await stored.appendEvents(store, lease, row.lastSeq, [{ type, manifest, graph }]);
    if (how === "running") return;
    if (how === "errored") return stored.endTrial(store, lease, fault);
    if (how === "cancelled") return stored.endTrial(store, lease, stored.CANCELLED);
    const ending = { type: "trial.ended", status: "scored", endReason: "rounds", fault: null };
    return stored.endTrial(store, lease, ending, outcomeOf(how));
  }

  const submit = (agents, more = {}) =>
    client.createRun({ tasks: ids, agents: [agents].flat(), ...more });

  /** `how` is the same for every trial, or a function of its task's index and of the trial. */
  async function play(agents, how, more = {}) {
    const run = await submit(agents, more);
    for (const trial of run.trials) {
      await finish(trial, typeof how === "function" ? how(ids.indexOf(trial.task), trial) : how);
    }
    return run;
  }

  const boards = async (scope = {}) => (await client.board.list({ suite, ...scope })).items;
  const rows = async (scope) => (await boards(scope)).flatMap((board) => board.rows);
  return { ...server, client, suite, ids, addTask, submit, finish, play, boards, rows };
}

export const plain = (count) => Array.from({ length: count }, () => ({}));
export const WON = { resolved: true };
export const LOST = { resolved: false };

export const scenario = (turns) => ({
  ...{ tags: ["stamina"], unitCount: turns, layerCount: turns, domain: "web services" },
  defaults: { disclosure: "staged" },
});

export function survived(
  turnsSurvived,
  turns,
  end = turnsSurvived === turns ? "finished" : "failed",
) {
  const played = Array.from({ length: Math.min(turnsSurvived + 1, turns) }, (_, at) => ({
    ...{ unit: `turn-${at}`, tries: at < turnsSurvived ? 1 : 3 },
    ...{ passFraction: at < turnsSurvived ? 1 : 0.5, linesOfCode: 300 + 20 * at },
  }));
  return {
    ...{ resolved: end === "finished", turnsSurvived, meanPassFraction: turnsSurvived / turns },
    linesOfCode: played.at(-1).linesOfCode,
    scenario: { turns, end, played, failures: { bounds: 2, guards: 0, "old-names": 5 } },
  };
}
