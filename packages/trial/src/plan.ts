import { isDeepStrictEqual } from "node:util";
import {
  type EventBody,
  markedEncoding,
  PLAN_MISSING,
  PLAN_PATH,
  paperworkOf,
} from "@loopyard/contract";
import { noPlan, PLAN_LIMITS, type PlanReading, readPlan } from "@loopyard/metrics";
import type { Sandbox } from "@loopyard/sandbox";
import type { Trial } from "./open.ts";

async function planIn({ task, line }: Trial, sandbox: Sandbox, path: string): Promise<PlanReading> {
  const bytes = await sandbox.get("workspace", path, PLAN_LIMITS.bytes);
  if (bytes === undefined) return noPlan(PLAN_MISSING);
  if (bytes === "too-large") return noPlan(`is larger than ${PLAN_LIMITS.bytes / 2 ** 20} MiB`);
  const units = task.units.map(({ id }) => id);
  const text = new TextDecoder(markedEncoding(bytes)).decode(bytes);
  return readPlan(line.redactor().text(text), units);
}

/** The event for the plan that a round has left, unless the trace says the same already. */
export async function planNews(
  trial: Trial,
  sandbox: Sandbox,
  round: number,
): Promise<EventBody[]> {
  const path = paperworkOf(trial.history.manifest.protocol).plan;
  const { plan, problem: said } = await planIn(trial, sandbox, path);
  const problem = said?.replace(PLAN_PATH, path) ?? null;
  const known = trial.history.plan;
  const isKnown = known?.problem === problem && isDeepStrictEqual(known.plan, plan);
  return isKnown ? [] : [{ type: "plan.read", round, plan, problem }];
}
