import {
  type BoardRow,
  type BoardScope,
  type Difference,
  type Entry,
  loopInWords,
  type Protocol,
  reachOf,
} from "@loopyard/contract";
import {
  compact,
  counted,
  duration,
  money,
  number,
  percent,
  shortId,
  turns,
} from "../ui/format.ts";
import { visible } from "../ui/text.ts";

export function protocolText({ name, feedback, disclosure, limits }: Protocol): string {
  return [
    name,
    feedback === "none" ? "no feedback" : `feedback: ${feedback}`,
    disclosure && `disclosure: ${disclosure}`,
    limits.timeMs !== null && duration(limits.timeMs),
    limits.tokens !== null && `${compact(limits.tokens)} tokens`,
    limits.costUsd !== null && money(limits.costUsd),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What sets an entry apart from others of its name. */
export function entryText(entry: Entry): string {
  const parts = [entry.model, loopInWords(entry), shortId(entry.version), ...reachOf(entry)];
  return visible(parts.filter(Boolean).join(" · "));
}

export function scopeText({ suite, run, language, domain }: BoardScope): string {
  const parts = Object.entries({ suite, run: run && shortId(run), language, domain });
  return visible(parts.flatMap(([what, name]) => (name ? `${what} ${name}` : [])).join(" · "));
}

export const unevenText = ({ uneven, survival }: BoardRow) =>
  uneven &&
  `${number(uneven.fewest)} to ${number(uneven.most)} attempts per task; ` +
    (survival
      ? `first ones survived ${turns(survival.firstAttempts)}`
      : `first ones resolved ${percent(uneven.firstAttempts)}`);

export function unscoredText({ scored: _, cutShort, ...others }: BoardRow["trials"]): string {
  return Object.entries({ ...others, "cut short": cutShort })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${number(count)} ${what}`)
    .join(", ");
}

export const settlingText = ({ moreTasks }: Difference) =>
  moreTasks === null
    ? "Nothing yet suggests that more tasks would settle it."
    : `About ${counted(moreTasks, "more task")} would settle it, if the gap is real.`;

/** An entry's name, with what tells it from its namesakes. */
export function nameAmong(entries: readonly Entry[], entry: Entry): string {
  const namesakes = entries.filter(({ agent }) => agent === entry.agent);
  const telling = [
    ({ model }: Entry) => model?.split("/").at(-1),
    loopInWords,
    ({ version }: Entry) => shortId(version),
    (one: Entry) => reachOf(one).join(", "),
  ].filter((of) => namesakes.some((other) => of(other) !== of(entry)));
  return visible([entry.agent, ...telling.map((of) => of(entry))].filter(Boolean).join(" "));
}

export const isTied = (rows: readonly BoardRow[], row: BoardRow) =>
  row.rank !== null && rows.some((other) => other !== row && other.rank === row.rank);
