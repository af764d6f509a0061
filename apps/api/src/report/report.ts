import {
  LOOPYARD_VERSION,
  type Report,
  type RunGrid,
  type RunView,
  type TrialView,
} from "@loopyard/contract";
import { safetyReportOf } from "@loopyard/safety/report";
import {
  ATTEMPTS_LISTED,
  type Caller,
  findRun,
  type GridShape,
  gridPage,
  pagesOfTrials,
  readBoards,
  type Store,
  safetyTrialsOf,
} from "@loopyard/store";
import { BLANK, veilTrials } from "../access/veil.ts";
import { lookUp } from "../params.ts";
import { faultsFor } from "../viewer/faults.ts";
import type { OpenTrial } from "../viewer/trial-pages.ts";
import { bytesOf, detailOf } from "./detail.ts";
import { inertJson } from "./page.ts";

/** What trials' pages may take of a report: in all, and the least share of one. */
const DETAILS = { trials: 500, bytes: 16 * 2 ** 20, leastShare: 512 * 2 ** 10 };

export interface Reporting {
  store: Store;
  open: OpenTrial;
  shape: GridShape;
  /** Whose view it is. */
  reader: Caller;
  holdsHidden: boolean;
}

async function wholeGrid({ store, shape, reader }: Reporting): Promise<RunGrid> {
  const items: RunGrid["items"] = [];
  for (let cursor: string | null = "0"; cursor !== null; ) {
    const page = await gridPage(store, shape, Number(cursor));
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  const faults = await faultsFor(store, reader, shape.runId);
  return { items, nextCursor: null, agents: shape.agents, faults };
}

async function* listedTrials({ store, shape, reader }: Reporting): AsyncIterable<TrialView[]> {
  for await (const page of pagesOfTrials(store, shape.runId, { lastAttempt: ATTEMPTS_LISTED })) {
    await veilTrials(store, reader, page);
    yield page;
  }
}

/** A variable may hold a key, and a webhook's address is often all that it takes to post there. */
function forOutsiders({ webhook: _, agents, ...spec }: RunView["spec"]): RunView["spec"] {
  const blanked = (env: unknown) =>
    Object.fromEntries(Object.keys(Object(env)).map((name) => [name, BLANK]));
  return {
    ...spec,
    agents: agents.map(({ env, environment, ...agent }) => ({
      ...agent,
      env: env && blanked(env),
      environment: environment && {
        ...environment,
        env: environment.env && blanked(environment.env),
      },
    })),
  };
}

const member = (key: string, value: unknown) => `${inertJson(key)}:${inertJson(value)}`;

/** Each group of trials shares what the groups before it have left. */
async function* details({ open, reader }: Reporting, groups: string[][], budget: typeof DETAILS) {
  let [left, count] = [budget.bytes, 0];
  let tries = budget.trials;
  for (const group of groups) {
    const ids = group.slice(0, tries);
    tries -= ids.length;
    for (const [n, id] of ids.entries()) {
      if (left < 1000) return;
      const page = await open(id, reader);
      const timeline = page.timeline();
      const bare = bytesOf({ [id]: { timeline, transcript: [], tests: {}, diffs: {} } });
      if (bare > left) continue;
      const share = Math.max(budget.leastShare, left / (ids.length - n));
      const text = member(id, await detailOf(page, timeline, Math.min(share, left - bare)));
      left -= Buffer.byteLength(text) + 1;
      yield (count++ > 0 ? "," : "") + text;
    }
  }
}

/** A `Report` as JSON that is fit for a script element, in pieces, so that none is held whole. */
export async function* reportJson(reporting: Reporting, budget = DETAILS): AsyncIterable<string> {
  const { store, shape, holdsHidden } = reporting;
  const run = await lookUp("run", shape.runId, (id) => findRun(store, id));
  const head: Omit<Report, "trials" | "details"> = {
    loopyard: LOOPYARD_VERSION,
    writtenAt: new Date().toISOString(),
    run: { ...run, spec: forOutsiders(run.spec), trials: [], nextCursor: null },
    grid: await wholeGrid(reporting),
    boards: await readBoards(store, { run: run.id }),
    safety: safetyReportOf(run.id, await safetyTrialsOf(store, run.id)),
    holdsHidden,
  };
  yield `${inertJson(head).slice(0, -1)},"trials":{`;

  const groups = { regressed: [] as string[], unresolved: [] as string[], rest: [] as string[] };
  let separator = "";
  for await (const trials of listedTrials(reporting)) {
    yield separator + trials.map((trial) => member(trial.id, trial)).join(",");
    separator = ",";
    for (const { id, metrics, resolved, startedAt } of trials) {
      if (metrics?.allCheckpoints.regressionEvents) groups.regressed.push(id);
      else if (startedAt && !resolved) groups.unresolved.push(id);
      else if (resolved) groups.rest.push(id);
    }
  }
  yield '},"details":{';
  yield* details(reporting, [groups.regressed, [...groups.unresolved, ...groups.rest]], budget);
  yield "}}";
}
