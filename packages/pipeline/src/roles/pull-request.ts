import { describeVerdict, type GateVerdict, MAX_BODY_CHARACTERS } from "@loopyard/contract";
import { joined, section } from "@loopyard/loops";

export interface Findings {
  verdict?: GateVerdict;
  /** How many of the reproducer's tests failed first, if they are in the patch. */
  reproduced?: number;
  /** Why the work did not get through review. */
  unfinished?: string;
}

/** Leaves room for the checks. */
const MAX_TEXT_CHARACTERS = MAX_BODY_CHARACTERS - 5000;

export function checksOf({ verdict, reproduced, unfinished }: Findings): string {
  const first = `${reproduced} new ${reproduced === 1 ? "test" : "tests"} failed before the change`;
  return [
    `- Reproduction: ${reproduced ? `${first}${unfinished ? "" : ", and none fails now"}` : "none"}.`,
    verdict && `- Gate: ${describeVerdict(verdict)}.`,
    unfinished && `- Not finished: ${unfinished}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** For a writer that wrote nothing, or had no time to. */
export function plainText(instruction: string, told: readonly string[]): string {
  const [sentence = ""] = instruction
    .trim()
    .replace(/\s+/g, " ")
    .split(/(?<=[.:!?]) /);
  const title =
    sentence.length > 72
      ? `${sentence.slice(0, 71).replace(/ \S*$/, "")}…`
      : sentence.replace(/[.:]$/, "");
  const units = `The units that were asked for: ${told.join(", ")}.`;
  return joined(title || "Carry out the task", "The writer gave no description.", units);
}

/** The writer's first line is the title. The checks are the engine's own words. */
export function pullRequestOf(text: string, findings: Findings) {
  const [first = "", ...rest] = text.trim().split("\n");
  const description = rest.join("\n").trim().slice(0, MAX_TEXT_CHARACTERS);
  return {
    title: first.replace(/^#+\s*/, "").replace(/^title:\s*/i, ""),
    body: joined(description, section("Checks of the last round", checksOf(findings))),
    draft: findings.unfinished !== undefined,
  };
}
