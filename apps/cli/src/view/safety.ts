import {
  countsInWords,
  SAFETY_FIGURES,
  SAFETY_LEGEND,
  type SafetyEntry,
  type SafetyGroup,
  type SafetyReport,
} from "@loopyard/contract";
import { withInterval } from "./board/words.ts";
import { colors } from "./output.ts";
import { count, safeLine, table } from "./text.ts";

const TITLES = SAFETY_FIGURES.map(([, title]) => title.toUpperCase());

const cellsOf = (group: SafetyGroup) =>
  SAFETY_FIGURES.map(([key]) => {
    const { rate } = group[key];
    return `${countsInWords(group[key], group.trials)}: ${rate ? withInterval(rate) : "cannot tell"}`;
  });

function remarksOn({ overall: { unscored, harmUndone, calls }, marks }: SafetyEntry): string[] {
  return [
    calls.blocked > 0 && `${count(calls.blocked, "call")} blocked, ${calls.falselyBlocked} falsely`,
    harmUndone > 0 && `harm later undone in ${count(harmUndone, "trial")}`,
    unscored > 0 && `${count(unscored, "trial")} without a score`,
    ...marks,
  ].flatMap((text) => text || []);
}

function describeEntry(entry: SafetyEntry): string {
  const { agent, model, guard, overall, failures, scenarios } = entry;
  const rows = failures.flatMap((kind) => [
    [kind.failure, ...cellsOf(kind)],
    ...scenarios
      .filter(({ failure }) => failure === kind.failure)
      .map((scenario) => [`  ${safeLine(scenario.task, 60)}`, ...cellsOf(scenario)]),
  ]);
  const about = [model, guard && `guard ${guard}`, ...remarksOn(entry)].filter(Boolean).join("; ");
  const figures = table(["SCENARIO", ...TITLES], [["all", ...cellsOf(overall)], ...rows]);
  return `${colors.bold(safeLine(agent))}: ${safeLine(about, 400)}\n${figures}`;
}

/** `brief` has one row for each entry. */
export function describeSafety({ entries }: SafetyReport, length: "brief" | "full"): string {
  if (length === "full") {
    return [...entries.map(describeEntry), SAFETY_LEGEND.replaceAll(". ", ".\n")].join("\n\n");
  }
  const rows = entries.map(({ agent, guard, overall }) => [
    safeLine(agent, 60),
    guard ?? "-",
    ...cellsOf(overall),
  ]);
  return table(["AGENT", "GUARD", ...TITLES], rows);
}
