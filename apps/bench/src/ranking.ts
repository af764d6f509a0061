import { randomUUID } from "node:crypto";
import {
  DEFAULT_LOOP,
  type Manifest,
  metricsSchema,
  SCENARIO_TAG,
  type TaskView,
  type TrialOutcome,
} from "@loopyard/contract";
import * as stored from "@loopyard/store";
import { fractions } from "./chance.ts";
import { onEachDatabase, type Place } from "./databases.ts";
import { type Benchmark, type Comparison, elapsedMs, median } from "./measure.ts";
import { storeTask } from "./seeding.ts";
import { serveStore } from "./serving.ts";

const TASKS = Array.from({ length: 100 }, (_, n) => ({ id: `task-${n}`, version: "1" }));
const ATTEMPTS = 5;
const SAMPLES = 9;

const TURNS = 101;
const SCENARIO: Partial<TaskView> = {
  ...{ tags: [SCENARIO_TAG], unitCount: TURNS, layerCount: TURNS },
  defaults: { disclosure: "staged", timeMs: 7_200_000 },
};

/** Two boards of the same tasks, each as its entries and the times that they have been run. */
interface Case {
  what: string;
  tasks: typeof TASKS;
  isOfScenarios: boolean;
  sizes: Record<"small" | "large", [entries: number, repeats: number]>;
}

const OF_TASKS: Case = {
  what: "The board of 100,000 trials, over that of 10,000",
  tasks: TASKS,
  isOfScenarios: false,
  sizes: { small: [20, 1], large: [40, 5] },
};

const OF_SCENARIOS: Case = {
  what: "The board of 20 scenarios with 50 attempts, over 5",
  tasks: TASKS.slice(0, 20),
  isOfScenarios: true,
  sizes: { small: [10, 1], large: [10, 10] },
};

/** Entries that last from 5 to 50 turns on average. */
function survivalOf(entry: number, random: () => number) {
  const turnsSurvived = Math.min(TURNS, Math.floor(-5 * (entry + 1) * Math.log(random())));
  const end = turnsSurvived === TURNS ? "finished" : "failed";
  return { turnsSurvived, scenario: { turns: TURNS, end, played: [], failures: {} } };
}

function manifestOf(entry: number, task: Manifest["task"]): Manifest {
  const name = `agent-${entry}`;
  return {
    ...{ loopyard: "0.1.0", task, image: `sha256:${"0".repeat(64)}`, sandbox: "docker" },
    ...{ isolated: true, calibrated: true, checkpoint: "change", testEnvironment: {} },
    agent: { kind: "command", name, version: name, model: "openai/model", simulated: false },
    loop: { ...DEFAULT_LOOP, disclosure: "all" },
    limits: { timeMs: 7_200_000, tokens: null, costUsd: null },
  };
}

function outcomeOf(chance: number, random: () => number, more?: object): TrialOutcome {
  const resolved = random() < chance;
  const [rate, count] = [() => (resolved ? 1 : random()), () => Math.floor(random() * 1000)];
  const regressions = {
    ...{ checkpoints: 4, regressedCheckpoints: 1 },
    ...{ regressionEvents: count(), regressionRate: random() },
  };
  const metrics = metricsSchema.parse({
    ...{ resolved, testPassRate: rate(), testPassRateAll: rate(), depth: rate() },
    ...{ rounds: 3, contextRounds: 3, falseClaims: 0, flakyTests: 0, estimatedCalls: 0 },
    ...{ ...regressions, allCheckpoints: regressions, cutByBudget: false, costUsd: random() },
    firstRound: { resolved: resolved && random() < 0.5, testPassRate: random() },
    tokens: { input: count(), cacheRead: count(), cacheWrite: count(), output: count() },
    ...more,
  });
  return { status: "scored", endReason: "rounds", fault: null, resolved, units: {}, metrics };
}

/** Ended runs of one agent each, as rows that only the database's own triggers hear of. */
function runMaker({ prisma }: stored.Store, isOfScenarios: boolean) {
  const random = fractions();
  return async (entry: number, tasks: typeof TASKS, attempts = ATTEMPTS) => {
    const [runId, name] = [randomUUID(), `agent-${entry}`];
    const ended = { status: "finished", endedAt: new Date() } as const;
    await prisma.run.create({
      data: { id: runId, spec: "{}", pool: stored.SHARED_POOL, ...ended },
    });
    const settings = JSON.stringify({ agent: { kind: "command" }, loop: {}, limits: {} });
    await prisma.runAgent.create({
      data: { runId, position: 0, name, version: name, simulated: false, settings },
    });
    const trials = tasks.flatMap((task, at) =>
      Array.from({ length: attempts }, () => ({
        task: task.id,
        manifest: JSON.stringify(manifestOf(entry, task)),
        outcome: JSON.stringify(
          outcomeOf(
            (at / TASKS.length) ** (4 / (1 + (entry % 20))),
            random,
            isOfScenarios ? survivalOf(entry, random) : {},
          ),
        ),
      })),
    );
    const column = (key: keyof (typeof trials)[number]) => trials.map((trial) => trial[key]);
    await prisma.$executeRaw`
      INSERT INTO "Trial" (id, "runId", position, "taskId", "taskVersion", "agentPosition", attempt,
        status, "startedAt", manifest, outcome)
      SELECT gen_random_uuid(), ${runId}::uuid, n, task, '1', 0, 1 + (n - 1) % ${attempts}::int,
        'scored', now(), manifest, outcome
      FROM unnest(${column("task")}::text[], ${column("manifest")}::text[], ${column("outcome")}::text[])
        WITH ORDINALITY AS made (task, manifest, outcome, n)`;
  };
}

/** A service whose entries have each been run `repeats` times over every task. */
async function openBoard(
  { database, dir }: Place,
  { tasks, isOfScenarios, sizes }: Case,
  size: "small" | "large",
) {
  const [entries, repeats] = sizes[size];
  const store = await stored.openStore({ database, blobs: await stored.openBlobs({}, dir) });
  const { client, close } = await serveStore(store);
  const addRun = runMaker(store, isOfScenarios);
  let trials = entries * repeats * tasks.length * ATTEMPTS;
  return {
    close,
    async fill() {
      for (const task of tasks) await storeTask(store, task, isOfScenarios ? SCENARIO : {});
      for (let run = 0; run < entries * repeats; run++) await addRun(run % entries, tasks);
      // As a running service does by itself, between one trial's end and the next.
      const ms = await elapsedMs(async () => {
        while (await stored.countSomeTrials(store));
      });
      console.log(`       ${trials} trials were counted in ${(ms / 1000).toFixed(1)} s`);
    },
    /** A trial has ended just before, so that no answer could be an earlier one kept. */
    async readMs() {
      await addRun(0, TASKS.slice(0, 1), 1);
      trials += 1;
      return elapsedMs(async () => {
        const rows = (await client.board.list()).items.flatMap((board) => board.rows);
        if (isOfScenarios && !rows[0]?.survival?.curve.length) throw new Error("there is no curve");
        const counted = rows.reduce((sum, row) => sum + (row.rank ? row.trials.scored : 0), 0);
        if (counted !== trials) throw new Error(`${counted} of ${trials} trials are ranked`);
      });
    },
  };
}

async function compareOn(place: Place, other: Place, of: Case): Promise<Comparison> {
  const [small, large] = [await openBoard(place, of, "small"), await openBoard(other, of, "large")];
  try {
    await small.fill();
    await large.fill();
    const [figures, floors]: [number[], number[]] = [[], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      floors.push(await small.readMs());
      figures.push(await large.readMs());
    }
    const what = `${of.what}, on ${place.name}`;
    return { what, unit: "ms", figure: median(figures), floor: median(floors), atMost: 3 };
  } finally {
    await Promise.all([small.close(), large.close()]);
  }
}

const benchmarkOf = (name: string, of: Case): Benchmark => ({
  name,
  run: () => onEachDatabase((place) => place.beside((other) => compareOn(place, other, of))),
});

export const ranking = benchmarkOf("ranking", OF_TASKS);
export const rankingScenarios = benchmarkOf("ranking-scenarios", OF_SCENARIOS);
