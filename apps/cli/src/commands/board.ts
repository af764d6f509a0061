import {
  type Board,
  type BoardRow,
  type BoardScope,
  didYouMean,
  InputError,
  SUITE_PREFIX,
} from "@loopyard/contract";
import type { FORMATS } from "../program/board.ts";
import { openService, type Service, type ServiceFlags, serviceWith } from "../service.ts";
import { describeComparison } from "../view/board/comparison.ts";
import { boardsAsCsv } from "../view/board/csv.ts";
import { boardAsMarkdown, boardAsTable } from "../view/board/formats.ts";
import { layoutsOf } from "../view/board/layout.ts";
import { note, type OutputFlags, print, printResult } from "../view/output.ts";
import { safeLine, someOf } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;

interface BoardFlags extends Flags, BoardScope {
  protocol?: string;
  history?: string;
  layout?: "loopsbench";
  format?: (typeof FORMATS)[number];
}

function scopeOf({ suite, run, language, domain }: BoardScope): BoardScope {
  const name = suite?.startsWith(SUITE_PREFIX) ? suite.slice(SUITE_PREFIX.length) : suite;
  return { suite: name, run, language, domain };
}

async function boardsIn({ suite, run, ...filters }: BoardScope, flags: Flags): Promise<Board[]> {
  const named = suite ?? run;
  if (named === undefined && openService(flags).isBlank) return [];
  const { client } = serviceWith(suite ? "suite" : "run", named ?? "", flags);
  return (await client.board.list({ suite, run, ...filters })).items;
}

function withProtocol(boards: Board[], prefix: string): Board[] {
  const found = boards.filter(({ protocol }) => protocol.key.startsWith(prefix));
  if (found.length > 0 || boards.length === 0) return found;
  const known = someOf(
    boards.map(({ protocol }) => protocol.key),
    20,
  );
  throw new InputError(`there is no protocol ${JSON.stringify(prefix)} here (known: ${known})`);
}

const namesOf = (row: BoardRow) => [row.agent, ...row.aliases];

function historyOf(boards: Board[], name: string): Board[] {
  const rows = boards.flatMap((board) => board.rows);
  const own = new Set(rows.filter((row) => namesOf(row).includes(name)).map((row) => row.lineage));
  if (own.size === 0) {
    const hint = didYouMean(name, rows.flatMap(namesOf));
    throw new InputError(`there is no agent ${JSON.stringify(name)} on these tasks${hint}`);
  }
  return boards.map((board) => ({
    ...board,
    rows: board.rows
      .filter((row) => own.has(row.lineage))
      .sort((a, b) => Date.parse(a.firstAt) - Date.parse(b.firstAt)),
  }));
}

function whyEmpty(
  boards: Board[],
  { suite, run, language, domain }: BoardScope,
  { commandFor }: Service,
) {
  if (boards.length > 0 && (language ?? domain) !== undefined) {
    const known = (key: "languages" | "domains") =>
      someOf([...new Set(boards.flatMap((board) => board[key]))], 20) || "none";
    return `No trial is of such a task. Languages: ${known("languages")}. Domains: ${known("domains")}.`;
  }
  if (run)
    return `No trial of this run is on a board. See it with: ${commandFor(`runs show ${run}`)}`;
  if (!suite) return `No trial has ended yet. To get some: ${commandFor("demo")}`;
  return `No trial of this suite has begun. Run it with: ${commandFor(`run suite:${suite} --agent KIND`)}`;
}

export async function leaderboard(flags: BoardFlags): Promise<void> {
  const { json, protocol = "", history, format = json ? "json" : "table" } = flags;
  if (json && format !== "json")
    throw new InputError(`give --json or --format ${format}, not both`);
  const scope = scopeOf(flags);
  const all = withProtocol(await boardsIn(scope, flags), protocol);
  const boards = history === undefined ? all : historyOf(all, history);
  const items = boards.filter((board) => board.rows.length > 0);
  if (items.length === 0) {
    (format === "table" ? print : note)(safeLine(whyEmpty(all, scope, openService(flags)), 5000));
    if (format === "table" || format === "markdown") return;
  }
  printResult({ json: format === "json" }, { items }, () => {
    if (format === "csv") return boardsAsCsv(items);
    const view = { isHistory: history !== undefined, layout: flags.layout };
    const layouts = items.flatMap((board) => {
      const whole = all.find(({ protocol }) => protocol.key === board.protocol.key)?.rows;
      return layoutsOf(board, scope, { ...view, whole });
    });
    return layouts.map(format === "table" ? boardAsTable : boardAsMarkdown).join("\n\n");
  });
}

export async function compare(a: string, b: string, flags: Flags & BoardScope): Promise<void> {
  const comparison = await serviceWith("entry", a, flags).client.board.compare(
    a,
    b,
    scopeOf(flags),
  );
  printResult(flags, comparison, () => describeComparison(comparison));
}

export async function voidTrial(id: string, flags: Flags & { reason: string }): Promise<void> {
  const trial = await serviceWith("trial", id, flags).client.board.voidTrial(id, flags.reason);
  const what = `${safeLine(trial.agent)} on ${safeLine(trial.task)}, attempt ${trial.attempt}`;
  printResult(flags, trial, () => `Voided ${what}. It counts on no board.`);
}

export async function acceptRun(id: string, flags: Flags): Promise<void> {
  const { client } = serviceWith("run", id, flags);
  const run = await client.board.acceptRun(id);
  const whole = flags.json ? await client.withAllTrials(run) : run;
  printResult(flags, whole, () => `Accepted run ${safeLine(run.id)}. It counts as if played here.`);
}
