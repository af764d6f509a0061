import { type Comparison, type Difference, dollars, loopInWords } from "@loopyard/contract";
import { colors } from "../output.ts";
import { count, safeLine, table } from "../text.ts";
import { describeGap, describeTie, ROW_NOTES, share, short, turns } from "./words.ts";

const MAX_TASKS_SHOWN = 50;

type Pair = Comparison["tasks"][number];

function describeSide(letter: string, entry: Comparison["a"]): string {
  const facts = [entry.model, loopInWords(entry), `key ${short(entry.key)}`, ...entry.marks];
  const about = safeLine(facts.filter(Boolean).join(", "), 500);
  return `${colors.bold(`${letter}: ${safeLine(entry.agent)}`)} (${about})`;
}

function describeFigure(name: string, gap?: Difference | null, unit?: "turns"): string[] {
  if (!gap) return [];
  const verdict =
    gap.verdict === "tie" ? `The data cannot tell. ${describeTie(gap)}` : `A is ${gap.verdict}.`;
  return [`${name}, A less B: ${describeGap(gap, unit)}`, `  ${verdict}`];
}

/** Tasks that only one side has come last. */
function distance({ a, b }: Pair, isInTurns: boolean): number {
  if (!a || !b) return -1;
  if (isInTurns) return Math.abs((a.turnsSurvived ?? 0) - (b.turnsSurvived ?? 0));
  const tests = Math.abs((a.testPassRate ?? 0) - (b.testPassRate ?? 0));
  return Math.abs(a.resolved / a.scored - b.resolved / b.scored) + tests / 1000;
}

function describeTasks(tasks: Pair[], isInTurns: boolean): string {
  const figures: Record<string, (side: NonNullable<Pair["a"]>) => string> = {
    ...(isInTurns && { TURNS: (side) => turns(side.turnsSurvived) }),
    RESOLVED: (side) => `${side.resolved}/${side.scored}`,
    TESTS: (side) => share(side.testPassRate),
  };
  if (tasks.some(({ a, b }) => typeof (a?.costUsd ?? b?.costUsd) === "number")) {
    figures.COST = ({ costUsd }) => (costUsd === null ? "-" : dollars(costUsd));
  }
  const hasTwins = new Set(tasks.map(({ id }) => id)).size < tasks.length;
  const rows = tasks
    .toSorted((one, other) => distance(other, isInTurns) - distance(one, isInTurns))
    .slice(0, MAX_TASKS_SHOWN)
    .map(({ id, version, a, b }) => [
      safeLine(hasTwins ? `${id}@${short(version)}` : id),
      ...Object.values(figures).flatMap((show) => [a, b].map((side) => (side ? show(side) : "-"))),
    ]);
  const head = Object.keys(figures).flatMap((name) => [`A ${name}`, `B ${name}`]);
  const hidden = tasks.length - rows.length;
  const rest = hidden > 0 ? `\nand ${count(hidden, "more task")}; --json has them all` : "";
  return table(["TASK", ...head], rows) + rest;
}

export function describeComparison(comparison: Comparison): string {
  const { a, b, resolveRate, testPassRate, turnsSurvived, tasks, differences } = comparison;
  const figures = turnsSurvived
    ? describeFigure("Turns survived", turnsSurvived, "turns")
    : [...describeFigure("Resolved", resolveRate), ...describeFigure("Tests", testPassRate)];
  const unlike = differences.map((each) =>
    [each.field, each.a, each.b].map((text) => safeLine(text ?? "-", 50)),
  );
  const marks = [...new Set([...a.marks, ...b.marks])];
  return [
    `${describeSide("A", a)}\n${describeSide("B", b)}`,
    figures.join("\n") || "They have a score on no task version in common. Run both on one suite.",
    describeTasks(tasks, Boolean(turnsSurvived)),
    table(["DIFFERS", "A", "B"], unlike),
    comparison.warning && `${colors.yellow("warning:")} ${safeLine(comparison.warning, 1000)}`,
    marks.map((mark) => colors.dim(`${mark}: ${ROW_NOTES[mark]}`)).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
