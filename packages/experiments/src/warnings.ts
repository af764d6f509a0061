// Reasons to read a report with care.
import { confounding, differing } from "./components.ts";
import { type Design, pairsOf } from "./design.ts";
import { inertFactors } from "./inert.ts";
import { someTasks, tasksOfMany } from "./subjects.ts";

const MAX_PAIRS_NAMED = 10;

/** A matrix's entries are meant to differ in many ways, so there only the compared pairs count. */
function confounded({ kind, entries, contrasts }: Design): string[] {
  const pairs = kind === "matrix" ? contrasts.flatMap((one) => one.pairs) : pairsOf(entries);
  const named: string[] = [];
  let count = 0;
  for (const [a, b] of pairs) {
    const components = differing(a.components, b.components);
    if (components.length < 2 || ++count > MAX_PAIRS_NAMED) continue;
    named.push(confounding(a.name, b.name, components) ?? "");
  }
  const rest = `Further pairs that differ in more than one component: ${count - named.length}.`;
  return count > named.length ? [...named, rest] : named;
}

function leftOut({ entries }: Design): string | undefined {
  const counts = new Map<string, number>();
  for (const [why, count] of entries.flatMap((entry) => Object.entries(entry.leftOut))) {
    counts.set(why, (counts.get(why) ?? 0) + count);
  }
  if (counts.size === 0) return undefined;
  const reasons = [...counts].map(([why, count]) => `${count} ${why}`).join(", ");
  return `Some trials do not count (${reasons}). A task is paired only where both entries have a score.`;
}

export function warningsOf(design: Design): string[] {
  const { kind, entries } = design;
  const unisolated = entries.filter(({ components }) => components.sandbox === "unisolated");
  const rebuilt = tasksOfMany(entries, "image").map(([task]) => task);
  return [
    entries.length < 2 && "All of the trials are of one entry, so there is nothing to compare.",
    ...confounded(design),
    ...(kind === "matrix" ? inertFactors(entries) : []),
    leftOut(design),
    rebuilt.length > 0 && `The trials of ${someTasks(rebuilt)} were not all played in one image.`,
    unisolated.some(({ agent: { environment } }) => environment?.cpus ?? environment?.memory) &&
      "The local sandbox does not apply an environment's cpus or memory.",
    unisolated.length > 0 && "Some trials were unisolated: an agent could have read the tests.",
    entries.some(({ agent }) => agent.kind === "simulated") &&
      "A simulated agent's scores measure nothing real.",
  ].flatMap((warning) => warning || []);
}
