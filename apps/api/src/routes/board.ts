import {
  type BoardScope,
  boardSchema,
  closedObject,
  comparisonSchema,
  entryTaskSchema,
  InputError,
  pageOf,
  parseSuiteRef,
  runViewSchema,
  trialViewSchema,
  voidRequestSchema,
} from "@loopyard/contract";
import {
  acceptRun,
  compareEntries,
  findRun,
  findSuite,
  findTrial,
  hasRun,
  readBoards,
  type Scope,
  type Store,
  tasksOfEntry,
  voidTrial,
} from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { readAnyBodyAsJson } from "../bodies.ts";
import { idParams, lookUp, plainText } from "../params.ts";
import { Refusal } from "../problems.ts";
import { explainMissing } from "../submit/suites.ts";

const tags = ["Leaderboard"];
const word = plainText.min(1, "must not be empty").max(400);

const scopeQuery = {
  suite: word.optional().describe("NAME, or NAME@N. Without it, the tasks that have been run"),
  run: word.optional().describe("Only this run's trials"),
  language: word.optional(),
  domain: word.optional(),
};
const side = word.describe("An entry's key or its start, an agent's name, or a run of one agent");

async function scopeOf(store: Store, { suite: name, run, language, domain }: BoardScope) {
  const scope: Scope = { run, language, domain };
  if (run !== undefined) await lookUp("run", run, (id) => hasRun(store, id));
  if (name === undefined) return scope;
  const ref = parseSuiteRef(name);
  if (typeof ref === "string") throw new InputError([{ place: "suite", message: ref }]);
  const suite = await findSuite(store, ref);
  if (!suite) throw new Refusal(404, await explainMissing(store, ref));
  return { ...scope, suite };
}

function adminRoutes(app: App, { store }: Api): void {
  readAnyBodyAsJson(app);

  app.post(
    "/trials/:id/void",
    {
      config: { role: "admin", audit: "trial.void" },
      schema: {
        summary: "Take a trial off every board, for good",
        tags,
        params: idParams,
        body: voidRequestSchema,
        response: { 200: trialViewSchema },
      },
    },
    async (request) => {
      const view = () => lookUp("trial", request.params.id, (id) => findTrial(store, id));
      request.auditReason = request.body.reason;
      await voidTrial(store, (await view()).id, request.body.reason);
      return view();
    },
  );

  app.post(
    "/runs/:id/accept",
    {
      config: { role: "admin", audit: "run.accept" },
      schema: {
        summary: "Let an imported run be ranked",
        tags,
        params: idParams,
        response: { 200: runViewSchema },
      },
    },
    async ({ params: { id } }) => {
      await lookUp("run", id, () => hasRun(store, id));
      await acceptRun(store, id);
      return lookUp("run", id, () => findRun(store, id));
    },
  );
}

export function boardRoutes(app: App, api: Api): void {
  const { store } = api;

  app.get(
    "/entries/:id/tasks",
    {
      config: { role: "viewer" },
      schema: {
        summary: "An entry's score on each task, by its key or its agent's name",
        tags,
        params: idParams,
        querystring: closedObject(scopeQuery),
        response: { 200: pageOf(entryTaskSchema) },
      },
    },
    async ({ params, query }) => {
      const items = await tasksOfEntry(store, params.id, await scopeOf(store, query));
      return { items, nextCursor: null };
    },
  );

  app.get(
    "/leaderboard",
    {
      config: { role: "viewer" },
      schema: {
        summary: "One board for each protocol, the one with most trials first",
        tags,
        querystring: closedObject({
          ...scopeQuery,
          protocol: word.optional().describe("A protocol's key, or its start"),
        }),
        response: { 200: pageOf(boardSchema) },
      },
    },
    async ({ query }) => {
      const scope = { ...(await scopeOf(store, query)), protocol: query.protocol };
      return { items: await readBoards(store, scope), nextCursor: null };
    },
  );

  app.get(
    "/compare",
    {
      config: { role: "viewer" },
      schema: {
        summary: "Compare two entries over the tasks that they share",
        tags,
        querystring: closedObject({ a: side, b: side, ...scopeQuery }),
        response: { 200: comparisonSchema },
      },
    },
    async ({ query }) => compareEntries(store, query, await scopeOf(store, query)),
  );

  app.register(async (scope: App) => adminRoutes(scope, api));
}
