import { type BlobHash, type EventBody, loopAskedBy, type TrialSpec } from "@loopyard/contract";
import type { Store } from "../store.ts";
import type { Caller } from "./tokens.ts";

/** Whether the caller may have a task's tests and solutions, and all that gives them away. */
export async function maySeeHidden(
  { prisma }: Store,
  caller: Caller,
  taskId: string,
  version: string,
): Promise<boolean> {
  if (caller.role === "admin") return true;
  if (caller.tokenId === null) return false;
  const where = { id: taskId, version, authorId: caller.tokenId };
  return (await prisma.taskVersion.count({ where })) > 0;
}

/** Whether that holds for any of a run's tasks. */
export async function maySeeHiddenOfRun({ prisma }: Store, caller: Caller, runId: string) {
  if (caller.role === "admin") return true;
  if (caller.tokenId === null) return false;
  const where = { runId, task: { authorId: caller.tokenId } };
  return (await prisma.trial.findFirst({ where, select: { id: true } })) !== null;
}

/** The ways in which a task's hidden parts reach a trial's agent. */
export interface Exposure {
  /** The agent writes the reference solution into its workspace. */
  solution: boolean;
  /** Its prompts quote the messages of tests, which it can copy anywhere. */
  messages: boolean;
}

/** Undefined if the caller may see all of the trial, which must exist. */
export async function exposureOf(
  store: Store,
  caller: Caller,
  trialId: string,
): Promise<Exposure | undefined> {
  if (caller.role === "admin") return undefined;
  const trial = await store.prisma.trial.findUniqueOrThrow({
    where: { id: trialId },
    select: { taskId: true, taskVersion: true, agent: true },
  });
  if (await maySeeHidden(store, caller, trial.taskId, trial.taskVersion)) return undefined;
  const spec: TrialSpec = JSON.parse(trial.agent.settings);
  return {
    solution: trial.agent.simulated || spec.agent.kind === "oracle",
    messages: loopAskedBy(spec).feedback === "details",
  };
}

/** The events of a trace whose text holds `hash`, in whatever field. */
export async function eventsMentioning(
  { prisma }: Store,
  trialId: string,
  hash: BlobHash,
): Promise<EventBody[]> {
  const rows = await prisma.event.findMany({
    where: { trialId, body: { contains: `"${hash}"` } },
    select: { body: true },
    orderBy: { seq: "asc" },
    take: 100,
  });
  return rows.map((row) => JSON.parse(row.body));
}
