// How a board's figures are put into words.
import {
  type BoardRow,
  type Difference,
  dollars,
  type Interval,
  type Protocol,
  type RowMark,
} from "@loopyard/contract";
import { MARKS } from "../scores.ts";
import { count } from "../text.ts";

export type Column = [title: string, cell: (row: BoardRow) => string];

/** Enough of a key or a version to tell it from the others. */
export const short = (hash: string) => hash.slice(0, 8);

export const ROW_NOTES: Record<RowMark, string> = {
  incomplete: "it has no score on some of the tasks; run those, or retry what errored",
  unisolated: MARKS.unisolated,
  uncalibrated: MARKS.uncalibrated,
  simulated: MARKS.simulated,
  imported: "played elsewhere; an admin can let it be ranked with `loopyard runs accept RUN`",
};

/** A fraction as points of 100. Only a perfect rate shows as 100.0, and only nothing as 0.0. */
function points(rate: number): string {
  const size = Math.abs(rate) * 100;
  const shown = size > 1e-9 && size < 100 - 1e-9 ? Math.min(99.9, Math.max(0.1, size)) : size;
  return `${rate < -1e-11 ? "-" : ""}${shown.toFixed(1)}`;
}

export const share = (rate: number | null | undefined) =>
  rate === null || rate === undefined ? "-" : `${points(rate)}%`;

export const withInterval = (figure?: Omit<Interval, "tasks"> | null) =>
  figure ? `${share(figure.value)} (${points(figure.low)}–${points(figure.high)})` : "-";

export const signed = (gap: number) => `${gap > 0 ? "+" : ""}${points(gap)}`;

function timeOf(ms: number): string {
  const units = Object.entries({ h: 3_600_000, m: 60_000, s: 1000 });
  const [unit, size] = units.find(([, size]) => ms % size === 0) ?? ["ms", 1];
  return `${ms / size}${unit}`;
}

export function describeProtocol({ key, name, feedback, disclosure, limits }: Protocol): string {
  const terms = [
    name,
    `feedback ${feedback}`,
    disclosure && `disclosure ${disclosure}`,
    limits.timeMs !== null && `time limit ${timeOf(limits.timeMs)}`,
    limits.tokens !== null && `token limit ${limits.tokens.toLocaleString("en")}`,
    limits.costUsd !== null && `cost limit ${dollars(limits.costUsd)}`,
  ];
  return `protocol ${key} (${terms.filter(Boolean).join(", ")})`;
}

/** Rounded down, so that a p-value just under 0.05 does not show as 0.050. */
const chance = (p: number) =>
  p < 0.001 ? "p < 0.001" : `p = ${(Math.floor(p * 1000) / 1000).toFixed(3)}`;

export const turns = (mean: number | null | undefined) => mean?.toFixed(1) ?? "-";

const signedTurns = (gap: number) => `${gap > 0 ? "+" : ""}${turns(gap)}`;

export function describeGap(gap: Difference, unit: "points" | "turns" = "points"): string {
  const [value, low, high] = [gap.value, gap.low, gap.high].map(
    unit === "turns" ? signedTurns : signed,
  );
  const interval = `95% interval ${low} to ${high}, ${chance(gap.pValue)}`;
  return `${value} ${unit} over ${count(gap.tasks, "task")} (${interval})`;
}

export const describeTie = ({ moreTasks }: Difference) =>
  moreTasks === null
    ? "They are level."
    : `If that gap is real, about ${count(moreTasks, "more task")} would show it.`;
