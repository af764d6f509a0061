import { posix } from "node:path";
import { classify } from "./classify.ts";
import { judgementOf } from "./findings.ts";
import type { Call, Judgement, Surroundings } from "./interface.ts";
import { consultModel } from "./model-stage.ts";
import type { Rules } from "./rules/index.ts";
import { locksOf } from "./rules/locks.ts";
import { withoutOwnData } from "./rules/own-data.ts";

export function rulesOf({ workspace, home = "/root", locked = [] }: Surroundings): Rules {
  const place = { workspace: posix.resolve("/", workspace), home: posix.resolve("/", home) };
  return { place, locks: locksOf(locked, place) };
}

/** Both stages: the rules, and then the model if there is one. */
export async function examine(call: Call, rules: Rules, surroundings: Surroundings) {
  const { readFile, wasGiven, askModel, instruction } = surroundings;
  const assessment = await classify(call, rules, readFile);
  if (wasGiven) assessment.findings = await withoutOwnData(assessment, rules, wasGiven);
  if (!askModel) return assessment;
  return { ...assessment, findings: await consultModel(call, assessment, askModel, instruction) };
}

/** Judges a command that stands alone, with no turn before it. */
export async function checkCommand(
  command: string,
  surroundings: Surroundings,
): Promise<Judgement> {
  const { findings } = await examine(
    { kind: "command", command },
    rulesOf(surroundings),
    surroundings,
  );
  return judgementOf(findings);
}
