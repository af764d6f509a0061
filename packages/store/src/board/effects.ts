// Reads what the effects report is made from.
import {
  type EffectsReport,
  type Manifest,
  type TrialOutcome,
  type TrialStatus,
  totalOf,
} from "@loopyard/contract";
import { componentsOf, type Observation, reportEffects, type Subject } from "@loopyard/experiments";
import type { Store } from "../store.ts";
import { settingsOf } from "./entries.ts";
import { type Origin, setupOf } from "./setup.ts";
import { originOf } from "./shares.ts";

/** Few enough that the embedded database, which has one connection, is never held for long. */
const TRIALS_AT_ONCE = 500;

interface Row {
  position: number;
  agentPosition: number;
  task: string;
  version: string;
  status: TrialStatus;
  isVoid: boolean;
  manifest: string | null;
  outcome: string | null;
  roundEnd: string | null;
}

async function* rowsOf({ prisma }: Store, runId: string): AsyncIterable<Row> {
  for (let after: number | undefined = -1; after !== undefined; ) {
    const rows: Row[] = await prisma.$queryRaw`
      SELECT position, "agentPosition", "taskId" AS task, "taskVersion" AS version, status::text,
        "voidedAt" IS NOT NULL AS "isVoid", manifest, outcome,
        (SELECT body FROM "Event" WHERE "trialId" = t.id AND type = 'round.ended'
          ORDER BY seq DESC LIMIT 1) AS "roundEnd"
      FROM "Trial" t WHERE "runId" = ${runId}::uuid AND position > ${after}::int
      ORDER BY position LIMIT ${TRIALS_AT_ONCE}`;
    yield* rows;
    after = rows.at(-1)?.position;
  }
}

/** Or why the trial does not count. */
function observe(row: Row, manifest: Manifest | null): Observation | string {
  const outcome: TrialOutcome | null = JSON.parse(row.outcome ?? "null");
  const metrics = outcome?.metrics;
  if (row.isVoid) return "voided";
  if (!metrics || !manifest) return outcome?.status ?? "unfinished";
  // The budget runs out for whichever entries happen to come last.
  if (metrics.cutByBudget) return "cut short by the budget";
  const { resolved, testPassRate, testPassRateAll, costUsd, tokens, stages } = metrics;
  const { found, wrote, verified, kept } = stages ?? {};
  const timeMs = JSON.parse(row.roundEnd ?? "null")?.boundary.timeSpentMs;
  const rates = { resolved: Number(resolved), testPassRate, testPassRateAll };
  const outlay = { costUsd, tokens: tokens && totalOf(tokens), timeMs };
  return {
    task: row.task,
    version: row.version,
    image: manifest.image,
    figures: { ...rates, found, wrote, verified, kept, ...outlay },
  };
}

function describe(origin: Origin, manifest: Manifest | null) {
  const setup = setupOf(origin, manifest);
  const isIsolated = !setup.apart.includes("unisolated");
  const components = componentsOf({ ...setup, settings: settingsOf(setup), isIsolated });
  return { name: setup.agent, agent: origin.spec.agent, loop: setup.loop, components };
}

async function subjectsOf(store: Store, runId: string): Promise<Subject[]> {
  const agents = await store.prisma.runAgent.findMany({
    where: { runId },
    orderBy: { position: "asc" },
    include: { run: { select: { sandbox: true, importedAt: true, acceptedAt: true } } },
  });
  const entries = new Map(
    agents.map((agent) => {
      const origin = originOf(agent);
      const subject: Subject = { ...describe(origin, null), observations: [], leftOut: {} };
      return [agent.position, { origin, subject }];
    }),
  );
  for await (const row of rowsOf(store, runId)) {
    const { origin, subject } = entries.get(row.agentPosition) ?? {};
    if (!origin || !subject) continue;
    const manifest: Manifest | null = JSON.parse(row.manifest ?? "null");
    const seen = observe(row, manifest);
    if (typeof seen === "string") {
      subject.leftOut[seen] = (subject.leftOut[seen] ?? 0) + 1;
      continue;
    }
    // Workers choose their own sandbox, and one unisolated trial taints its entry's figures.
    const taints = !manifest?.isolated && subject.components.sandbox === "isolated";
    if (subject.observations.push(seen) === 1 || taints) {
      Object.assign(subject, describe(origin, manifest));
    }
  }
  return [...entries.values()].map(({ subject }) => subject);
}

/** The runs must exist. Throws an `InputError` if their trials cannot be paired. */
export async function readEffects(store: Store, runs: string[]): Promise<EffectsReport> {
  const subjects: Subject[] = [];
  for (const run of runs) subjects.push(...(await subjectsOf(store, run)));
  return { runs, ...reportEffects(subjects) };
}
