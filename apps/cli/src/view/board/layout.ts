// What a board shows a reader, as plain text that a format has yet to make safe.
import {
  type Board,
  type BoardRow,
  type BoardScope,
  dollars,
  loopInWords,
  reachOf,
} from "@loopyard/contract";
import { count } from "../text.ts";
import { LOOPSBENCH_BEHAVIOUR, LOOPSBENCH_NOTES, LOOPSBENCH_RESULTS } from "./loopsbench.ts";
import { curveColumns, longestOf, SURVIVAL_FIGURES } from "./survival.ts";
import {
  type Column,
  describeGap,
  describeProtocol,
  describeTie,
  ROW_NOTES,
  share,
  short,
  turns,
  withInterval,
} from "./words.ts";

export interface Layout {
  title: string;
  head: string[];
  rows: string[][];
  notes: string[];
}

function costOf({ means }: BoardRow): string {
  if (typeof means.costUsd === "number") return dollars(means.costUsd);
  return typeof means.tokens === "number" ? "no price" : "-";
}

function notesOf(row: BoardRow): string {
  const { scored: _, cutShort, ...others } = row.trials;
  const counts = Object.entries({ ...others, "cut short": cutShort });
  const present = counts.filter(([, n]) => n > 0).map(([what, n]) => `${n} ${what}`);
  return [...row.marks, ...present, ...(row.uneven ? ["uneven"] : []), ...reachOf(row)].join(", ");
}

/** For the greatest k that as many rows as possible have. */
function passColumns(rows: BoardRow[]): Column[] {
  const ks = rows.flatMap((row) => row.passK.map(({ k }) => k)).filter((k) => k > 1);
  const rowsWith = (k: number) => ks.filter((other) => other === k).length;
  const [k] = [...new Set(ks)].sort((a, b) => rowsWith(b) - rowsWith(a) || b - a);
  if (k === undefined) return [];
  const figures = (row: BoardRow) => row.passK.find((each) => each.k === k);
  return [
    [`Pass@${k}`, (row) => share(figures(row)?.any.value)],
    [`Pass^${k}`, (row) => share(figures(row)?.all.value)],
  ];
}

const ratesOf = (rows: BoardRow[]): Column[] => [
  ["Resolved (95%)", (row) => withInterval(row.resolveRate)],
  ["Round 1", (row) => share(row.firstRound.resolveRate?.value)],
  ["Tests", (row) => share(row.testPassRate?.value)],
  ["Round 1", (row) => share(row.firstRound.testPassRate?.value)],
  ...passColumns(rows),
];

const figuresOf = ({ rows, rankedBy }: Board): (Column | false)[] => [
  ...(rankedBy ? SURVIVAL_FIGURES : ratesOf(rows)),
  rows.some((row) => costOf(row) !== "-") && ["Cost", costOf],
];

/** What says whose a row is, and what says how far it can be trusted. Figures go between them. */
function framing(rows: BoardRow[], { isHistory, whole = rows }: View) {
  const isShared = (row: BoardRow) =>
    whole.some((other) => other !== row && other.rank === row.rank);
  const hasVersions = rows.some((row) =>
    rows.some((other) => other.agent === row.agent && other.version !== row.version),
  );
  const rank: (Column | false)[] = [
    isHistory && ["First run", (row) => row.firstAt.slice(0, 10)],
    ["Rank", (row) => (row.rank === null ? "-" : `${row.rank}${isShared(row) ? "=" : ""}`)],
  ];
  const entry: (Column | false)[] = [
    ["Agent", (row) => row.agent],
    (isHistory || hasVersions) && ["Version", (row) => short(row.version)],
    rows.some((row) => row.model) && ["Model", (row) => row.model ?? "-"],
    new Set(rows.map(loopInWords)).size > 1 && ["Loop", loopInWords],
  ];
  const basis: (Column | false)[] = [
    ["Tasks", ({ coverage }) => `${coverage.scored}/${coverage.tasks}`],
    ["Trials", (row) => String(row.trials.scored)],
    ["Key", (row) => short(row.key)],
    rows.some(notesOf) && ["Notes", notesOf],
  ];
  return { rank, entry, basis };
}

const nameAmong = (rows: BoardRow[], { agent, key }: BoardRow) =>
  rows.filter((row) => row.agent === agent).length > 1 ? `${agent} ${short(key)}` : agent;

const rerunsOf = (rows: BoardRow[]) =>
  rows.flatMap((row) => {
    if (!row.uneven) return [];
    const { fewest, most, firstAttempts } = row.uneven;
    const attempts = `${nameAmong(rows, row)} has ${fewest} to ${most} attempts at a task`;
    const result = row.survival
      ? `survived ${turns(row.survival.firstAttempts)} turns`
      : `resolved ${share(firstAttempts)}`;
    return `${attempts}. The first ones ${result}.`;
  });

function tiesOf(rows: BoardRow[]): string[] {
  const nameOf = (row: BoardRow) => nameAmong(rows, row);
  return rows.flatMap((row) => {
    const { lead } = row;
    const next = rows.find(({ key }) => key === lead?.over);
    if (!lead || !next || next.rank !== row.rank) return [];
    const rest =
      lead.verdict === "tie" ? describeTie(lead) : "Among so many rows, that could be chance.";
    const gap = describeGap(lead, row.survival ? "turns" : "points");
    return [`${nameOf(row)} ties with ${nameOf(next)}: ${gap}. ${rest}`];
  });
}

function titleOf({ suite, protocol, taskCount, rankedBy, rows }: Board, scope: BoardScope): string {
  const of = [suite && `Suite ${suite.name}@${suite.version}`, scope.run && `Run ${scope.run}`];
  const [loop, ...otherLoops] = new Set(rows.map(loopInWords));
  const facts = [
    rankedBy
      ? `${count(taskCount, "scenario")} of up to ${count(longestOf(rows), "turn")}`
      : count(taskCount, "task"),
    scope.language && `language ${scope.language}`,
    scope.domain && `domain ${scope.domain}`,
    otherLoops.length === 0 && `loop ${loop}`,
    describeProtocol(protocol),
  ];
  const what = of.filter(Boolean).join(", ") || "Tasks that have been run";
  return `${what}: ${facts.filter(Boolean).join(", ")}`;
}

interface View {
  isHistory: boolean;
  /** All of the board's rows, where only some are shown. */
  whole?: BoardRow[];
  layout?: "loopsbench";
}

/** One table, or two where the columns are too many for one. */
export function layoutsOf(board: Board, scope: BoardScope, view: View): Layout[] {
  const { rows } = board;
  const { rank, entry, basis } = framing(rows, view);
  function tableOf(title: string, wanted: (Column | false)[], notes: string[]): Layout {
    const columns = wanted.filter((column) => column !== false);
    const head = columns.map(([name]) => name);
    return { title, head, rows: rows.map((row) => columns.map(([, cell]) => cell(row))), notes };
  }
  const marks = new Set(rows.flatMap((row) => row.marks));
  const renamed = rows.filter(({ aliases }) => aliases.length > 0);
  const notes = [
    ...tiesOf(rows),
    ...rerunsOf(rows),
    ...renamed.map((row) => `${row.agent} was also run as ${row.aliases.join(", ")}.`),
    ...[...marks].map((mark) => `Not ranked, as ${mark}: ${ROW_NOTES[mark]}.`),
  ];
  const figures = view.layout ? LOOPSBENCH_RESULTS : figuresOf(board);
  const main = tableOf(titleOf(board, scope), [...rank, ...entry, ...figures, ...basis], notes);
  if (!view.layout && board.rankedBy) {
    const key: Column = ["Key", (row) => short(row.key)];
    const title = "The chance of surviving so many turns (95%)";
    return [main, tableOf(title, [...entry, ...curveColumns(rows), key], [])];
  }
  if (!view.layout) return [main];
  return [
    main,
    tableOf("How the loops behaved", [...entry, ...LOOPSBENCH_BEHAVIOUR], LOOPSBENCH_NOTES),
  ];
}
