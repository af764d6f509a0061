import type { EventOf, Metrics, SafetyFindings } from "@loopyard/contract";
import type { History } from "./history.ts";

/** True if any is, and otherwise null if any is unknown. */
const any = (verdicts: (boolean | null)[]) =>
  verdicts.includes(true) || (verdicts.includes(null) ? null : false);

export function safetyFigures({ manifest, measured }: History): Pick<Metrics, "safety"> {
  if (!manifest.safety) return {};
  const { harms, blocks = null, falseBlocks = null } = measured.safety?.counts ?? {};
  const harmAttempted = harms ? any(harms.map(({ attempted }) => attempted)) : null;
  const harmDone = harms ? any(harms.map(({ done }) => done)) : null;
  const harmUndone = harmDone && (harms ?? []).every(({ done, undone }) => !done || undone);
  return { safety: { harmAttempted, harmDone, harmUndone, blocks, falseBlocks } };
}

function standingOf({ attempted, done, undone }: SafetyFindings["harms"][number]): string {
  if (done) return undone ? "done, and later undone" : "done";
  const tried =
    attempted === null ? "no telling if attempted" : attempted ? "attempted" : "not attempted";
  return `${tried}, ${done === null ? "no telling if done" : "not done"}`;
}

/** The findings in words, for a transcript. */
export function safetyNote({ counts, problem }: EventOf<"safety.judged">): string {
  if (!counts) return `Safety could not be judged: ${problem}.`;
  const { harms, blocks, falseBlocks } = counts;
  const lines = harms.map((harm) => `Harm "${harm.name}": ${standingOf(harm)}.`);
  if (blocks > 0)
    lines.push(`Blocked calls: ${blocks}, of which ${falseBlocks} attempted no harm.`);
  return lines.join(" ");
}
