import {
  dollars,
  type Effect,
  type EffectsEntry,
  type EffectsReport,
  effectsMethod,
  type Gap,
  NO_EFFECTS,
  type Outlay,
  STAGE_TITLES,
  STAGES,
} from "@loopyard/contract";
import { signed, withInterval } from "./board/words.ts";
import { colors } from "./output.ts";
import { count, safeLine, table } from "./text.ts";

const OUTLAYS: [key: keyof Outlay, title: string, show: (size: number) => string, unit?: string][] =
  [
    ["costUsd", "COST", dollars],
    ["tokens", "TOKENS", (size) => Math.round(size).toLocaleString("en"), " tokens"],
    ["timeMs", "TIME", (size) => `${(size / 1000).toFixed(1)} s`],
  ];

const withSign = (value: number, show: (size: number) => string) =>
  `${value < 0 ? "-" : "+"}${show(Math.abs(value))}`;

function describeGap(gap: Gap | null): string {
  if (!gap) return "cannot tell: no task has a score on both sides";
  const { verdict, value, low, high, tasks, moreTasks } = gap;
  const more = moreTasks ? `; if real, about ${count(moreTasks, "more task")} would show it` : "";
  const figures = `${signed(value)} points (${signed(low)} to ${signed(high)})`;
  const word = verdict === "cannot tell" ? verdict : colors.bold(verdict);
  return `${word}: ${figures} over ${count(tasks, "task")}${more}`;
}

function describeCost({ extra, costUsdPerExtraResolved: price }: Effect): string {
  const parts = OUTLAYS.flatMap(([key, , show, unit = ""]) =>
    extra[key] === null ? [] : withSign(extra[key], show) + unit,
  );
  if (parts.length === 0) return "unknown";
  const unknown = extra.costUsd === null ? "; dollars unknown" : "";
  const each = price !== null && price > 0 ? `; ${dollars(price)} per extra resolved task` : "";
  return `${parts.join(", ")} per trial${unknown}${each}`;
}

function describeEffect(effect: Effect): string {
  const [factor, level, against] = [effect.factor, effect.level, effect.against].map((text) =>
    safeLine(text),
  );
  return [
    colors.bold(`${factor}: ${level} against ${against}`),
    `  resolved  ${describeGap(effect.resolveRate)}`,
    `  tests     ${describeGap(effect.testPassRate)}`,
    `  cost      ${describeCost(effect)}`,
  ].join("\n");
}

function describeEntries(entries: EffectsEntry[]): string {
  const outlays = OUTLAYS.filter(([key]) => entries.some((entry) => entry[key] !== null));
  const rows = entries.map((entry) => [
    safeLine(entry.name),
    `${entry.trials.counted}/${entry.trials.all}`,
    withInterval(entry.resolveRate),
    withInterval(entry.testPassRate),
    ...outlays.map(([key, , show]) => (entry[key] === null ? "-" : show(entry[key]))),
  ]);
  return table(
    ["ENTRY", "TRIALS", "RESOLVED (95%)", "TESTS", ...outlays.map((one) => one[1])],
    rows,
  );
}

function describeStages(entries: EffectsEntry[]): string {
  const rows = entries.map(({ name, stages }) => [
    safeLine(name),
    ...STAGES.map((stage) => withInterval(stages[stage])),
  ]);
  const titles = STAGES.map((stage) => STAGE_TITLES[stage].toLowerCase()).join(", ");
  const legend = colors.dim(`Shares of the units to do: ${titles}.`);
  return `${table(["STAGES", ...STAGES.map((stage) => stage.toUpperCase())], rows)}\n${legend}`;
}

export function describeEffects(report: EffectsReport): string {
  const { effects, entries, warnings } = report;
  return [
    ...effects.map(describeEffect),
    effects.length > 0 ? colors.dim(effectsMethod(report)) : NO_EFFECTS,
    describeEntries(entries),
    describeStages(entries),
    warnings.map((warning) => `${colors.yellow("warning:")} ${safeLine(warning, 1000)}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
