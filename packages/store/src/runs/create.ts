import { randomUUID } from "node:crypto";
import {
  type AgentIdentity,
  type AgentSpec,
  type RunSpec,
  type SandboxChoice,
  sizeAskedBy,
  type TaskRef,
} from "@loopyard/contract";
import type { Store, Transaction } from "../store.ts";

/** The pool of every run that was not posted with a sandbox choice of its own. */
export const SHARED_POOL = "shared";

/** The guess for a task that has never been played. */
const SECONDS_PER_UNIT = 60;

export interface Placement {
  pool: string;
  sandbox: SandboxChoice;
}

/** Hashes of an idempotency key with its submitter, and of the request that it came with. */
export interface Idempotency {
  idempotencyKey: string;
  requestHash: string;
}

export interface NewRun {
  spec: RunSpec;
  tasks: TaskRef[];
  agents: { spec: AgentSpec; identity: AgentIdentity }[];
  submitterId: string | null;
  /** Absent for the shared pool, whose workers choose their own sandbox. */
  placement?: Placement;
  /** The spec's or the admin's, once it is known to be allowed. */
  webhook?: string;
  idempotency?: Idempotency;
}

export class KeyReused extends Error {
  override name = "KeyReused";
}

/** The id of the run that this key made. Throws `KeyReused` if it came with another request. */
export async function runMadeBy(
  { prisma }: Store,
  { idempotencyKey, requestHash }: Idempotency,
): Promise<string | undefined> {
  const select = { id: true, requestHash: true };
  const run = await prisma.run.findUnique({ where: { idempotencyKey }, select });
  if (!run || run.requestHash === requestHash) return run?.id;
  throw new KeyReused(`was used for run ${run.id}, which had a different body`);
}

/** A trial is expected to take as long as its agent, else any agent, has taken on its task. */
async function insertTrials(tx: Transaction, runId: string, { tasks, spec, agents }: NewRun) {
  // An agent's environment may ask for more than its graders get.
  const sizes = agents.map((agent) => sizeAskedBy(agent.spec.environment));
  const [cpus, memory] = [
    sizes.map((one) => one.cpus ?? 0),
    sizes.map((one) => one.memoryBytes ?? 0),
  ];
  const [ids, versions] = [tasks.map((task) => task.id), tasks.map((task) => task.version)];
  await tx.$executeRaw`
    WITH task AS MATERIALIZED (
      SELECT named.*, coalesce(
        (SELECT avg(seconds) FROM "TaskDuration" WHERE "taskId" = named.id),
        (SELECT substring(summary FROM '"unitCount":([0-9]+)')::int * ${SECONDS_PER_UNIT}::int
          FROM "TaskVersion" WHERE id = named.id AND version = named.version),
        0) AS seconds,
        coalesce(substring(v.view FROM '"cpus":([0-9.]+)')::float8, 0) AS cpus,
        coalesce(substring(v.view FROM '"memoryBytes":([0-9]+)')::float8, 0) AS memory
      FROM unnest(${ids}::text[], ${versions}::text[]) WITH ORDINALITY AS named (id, version, n)
        LEFT JOIN "TaskVersion" v ON v.id = named.id AND v.version = named.version)
    INSERT INTO "Trial"
      (id, "runId", position, "taskId", "taskVersion", "agentPosition", attempt, "expectedSeconds",
        cpus, "memoryBytes")
    SELECT gen_random_uuid(), a."runId", row_number() OVER (ORDER BY task.n, a.position, attempt),
      task.id, task.version, a.position, attempt, ceil(coalesce(own.seconds, task.seconds)),
      greatest(task.cpus, asked.cpus), greatest(task.memory, asked.memory)
    FROM task JOIN "RunAgent" a ON a."runId" = ${runId}::uuid
      JOIN unnest(${cpus}::float8[], ${memory}::float8[]) WITH ORDINALITY AS asked (cpus, memory, n)
        ON asked.n = a.position + 1
      LEFT JOIN "TaskDuration" own ON own."taskId" = task.id AND own.agent = a.name,
      generate_series(1, ${spec.attempts}::int) AS attempt`;
}

/**
 * Stores a run with all of its trials, which then wait for admission. Returns its id, or that of
 * the run which its idempotency key has made already.
 */
export async function createRun(store: Store, run: NewRun): Promise<string> {
  const { spec, agents, submitterId, placement, webhook, idempotency } = run;
  const { name, concurrency, priority, loop, checkpoint, limits, budgetUsd, webTools, hosts } =
    spec;
  const id = randomUUID();
  const isNew = await store.prisma.$transaction(async (tx) => {
    // Of two requests with one key, the second waits here until the first has committed or failed.
    const { count } = await tx.run.createMany({
      data: {
        id,
        name,
        concurrency,
        priority,
        submitterId,
        webhook,
        ...idempotency,
        spec: JSON.stringify(spec),
        pool: placement?.pool ?? SHARED_POOL,
        sandbox: placement && JSON.stringify(placement.sandbox),
      },
      skipDuplicates: idempotency !== undefined,
    });
    if (count === 0) return false;
    await tx.runAgent.createMany({
      data: agents.map(({ spec: agent, identity: { name, version, simulated } }, position) => {
        const settings = JSON.stringify({
          agent,
          protocol: spec.protocol,
          loop,
          checkpoint,
          limits,
          budgetUsd,
          webTools,
          hosts,
        });
        return { runId: id, position, name, version, simulated, settings };
      }),
    });
    await insertTrials(tx, id, run);
    return true;
  });
  if (isNew) {
    store.changes.emit("admissible");
    return id;
  }
  const earlier = idempotency && (await runMadeBy(store, idempotency));
  if (!earlier) throw new Error("the run conflicts with one that is no longer stored");
  return earlier;
}
