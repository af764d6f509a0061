import {
  closedObject,
  didYouMean,
  ensembleSchema,
  InputError,
  MAX_ENSEMBLE_TRIALS,
  type TrialView,
} from "@loopyard/contract";
import { chooseMembers, ensembleOf, type Graded } from "@loopyard/ensembles";
import { History, lastTestsOf } from "@loopyard/metrics";
import {
  findTrials,
  maySeeHidden,
  nextOutline,
  type Store,
  tasksOfRun,
  traceHead,
  trialsOfTask,
  votesAmong,
} from "@loopyard/store";
import { LRUCache } from "lru-cache";
import type { z } from "zod";
import type { Api, App } from "../api.ts";
import { isUuid, lookUp, plainText } from "../params.ts";
import { notFound } from "../problems.ts";
import { eachInSlices } from "../viewer/slices.ts";

/** With those that have no score, each of which is listed. */
const MAX_CANDIDATES = 5 * MAX_ENSEMBLE_TRIALS;
const MAX_KEPT_TESTS = 200_000;

const querySchema = closedObject({
  run: plainText.optional(),
  task: plainText.optional().describe("`id` or `id@version`; needed when the run has several"),
  trials: plainText.optional().describe("Ids with commas between them, in place of `run`"),
});

async function trialsNamed(store: Store, list: string): Promise<TrialView[]> {
  const ids = list.split(",").flatMap((id) => id.trim().toLowerCase() || []);
  const twice = ids.find((id, at) => ids.indexOf(id) !== at);
  if (twice) throw new InputError([{ place: "trials", message: `${twice} is named twice` }]);
  const wellFormed = ids.filter(isUuid);
  const found = new Map((await findTrials(store, wellFormed)).map((trial) => [trial.id, trial]));
  return ids.map((id) => found.get(id) ?? notFound("trial", id));
}

async function trialsInRun(store: Store, run: string, task?: string): Promise<TrialView[]> {
  const all = await lookUp("run", run, async () => {
    const tasks = await tasksOfRun(store, run);
    return tasks.length > 0 && tasks;
  });
  const ids = [...new Set(all.map(({ id }) => id))].sort();
  if (task === undefined && ids.length > 1) {
    const some = ids.slice(0, 10).join(", ") + (ids.length > 10 ? ", …" : "");
    const message = `an ensemble is of one task, and the run has ${ids.length}: name one of ${some}`;
    throw new InputError([{ place: "task", message }]);
  }
  const meant = all.filter(({ id, version }) => [undefined, id, `${id}@${version}`].includes(task));
  if (task !== undefined && meant.length === 0) {
    notFound("task", task, ` in this run${didYouMean(task, ids)}`);
  }
  const trials = await trialsOfTask(store, run, meant, MAX_CANDIDATES + 1);
  if (trials.length <= MAX_CANDIDATES) return trials;
  throw new InputError(
    `the run has over ${MAX_CANDIDATES} trials of the task: name up to ${MAX_ENSEMBLE_TRIALS} to compare`,
  );
}

function trialsOf(store: Store, { run, task, trials }: z.output<typeof querySchema>) {
  if (run !== undefined && trials === undefined) return trialsInRun(store, run, task);
  if (trials !== undefined && (run ?? task) === undefined) return trialsNamed(store, trials);
  throw new InputError("give either a run, with its task, or trials");
}

async function foldGraded(store: Store, trial: TrialView, lastSeq: number) {
  const follow = History.follower();
  let history: History | undefined;
  for (let seq = 0; seq < lastSeq; ) {
    const events = await nextOutline(store, trial.id, seq);
    if (events.length === 0) throw new Error(`the trace of ${trial.id} stops at ${seq}`);
    await eachInSlices(events, (event) => {
      if ("at" in event) history = follow(event);
      seq = event.seq;
    });
  }
  const owners = history && lastTestsOf(history);
  const snapshot = history?.now.scored.last?.snapshot;
  if (!history || !owners || !snapshot) return undefined;
  const { manifest, graph } = history;
  return {
    ...{ owners, snapshot, taskVersion: manifest.task.version },
    finishesByScript: graph.finishesByScript ?? false,
  };
}

export function ensembleRoutes(app: App, { store }: Api): void {
  const kept = new LRUCache<string, Graded & { taskVersion: string }>({
    maxSize: MAX_KEPT_TESTS,
    sizeCalculation: ({ owners }) => owners.reduce((sum, { tests }) => sum + 1 + tests.length, 1),
  });

  async function gradedOf(trial: TrialView): Promise<Graded | undefined> {
    const { lastSeq } = await lookUp("trial", trial.id, (id) => traceHead(store, id));
    const key = `${trial.id} ${lastSeq}`;
    const graded = kept.get(key) ?? (await foldGraded(store, trial, lastSeq));
    kept.set(key, graded);
    // A regrade may have moved it to another version since its row was read.
    return graded?.taskVersion === trial.taskVersion ? graded : undefined;
  }

  app.get(
    "/ensemble",
    {
      config: { role: "viewer" },
      schema: {
        summary: "How far trials of one task fail the same tests, and what voting would gain",
        tags: ["Trials"],
        querystring: querySchema,
        response: { 200: ensembleSchema },
      },
    },
    async ({ query, caller }) => {
      const choice = await chooseMembers(await trialsOf(store, query), gradedOf);
      const isAuthor = await maySeeHidden(store, caller, choice.task, choice.taskVersion);
      const ids = choice.members.map(({ trial }) => trial.id);
      return { ...ensembleOf(choice, isAuthor), votes: await votesAmong(store, choice, ids) };
    },
  );
}
