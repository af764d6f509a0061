import {
  deliveryViewSchema,
  pageOf,
  RUN_STATUSES,
  runPreviewSchema,
  runRequestSchema,
  runSummarySchema,
  runViewSchema,
  SANDBOX_HEADER,
  TRIAL_STATUSES,
  trialViewSchema,
} from "@loopyard/contract";
import { inertFactorsOf } from "@loopyard/experiments";
import { findRun, hasRun, listDeliveries, listRuns, listTrials } from "@loopyard/store";
import { z } from "zod";
import type { Api, App } from "../api.ts";
import { idParams, lookUp, numberCursor, pageQuery } from "../params.ts";
import { idempotencyOf } from "../submit/idempotency.ts";
import { placementOf } from "../submit/placement.ts";
import { checkRun, submitRun } from "../submit/submit.ts";
import { webhookSettings } from "../webhooks/settings.ts";
import { runActionRoutes } from "./run-actions.ts";

const tags = ["Runs"];
const paging = pageQuery(numberCursor);

export function runRoutes(app: App, api: Api): void {
  const { store } = api;
  const webhooks = webhookSettings(api.env);
  const viewOf = (id: string) => lookUp("run", id, () => findRun(store, id));
  const requireRun = (id: string) => lookUp("run", id, () => hasRun(store, id));

  app.post(
    "/runs",
    {
      config: { role: "submitter", audit: "run.create" },
      schema: {
        summary: "Submit a run",
        description: "A request that repeats an `Idempotency-Key` gets the run that the key made.",
        tags,
        headers: z.looseObject({ "idempotency-key": z.string().optional() }),
        body: runRequestSchema,
        response: { 202: runViewSchema },
      },
    },
    async ({ body: spec, headers, caller }, reply) => {
      const placement = placementOf(headers[SANDBOX_HEADER], api.privatePool);
      const idempotency = idempotencyOf(headers["idempotency-key"], caller, [spec, placement]);
      const run = { spec, placement, idempotency, submitterId: caller.tokenId };
      const id = await submitRun(api, caller, webhooks, run);
      reply.code(202).header("location", `/v1/runs/${id}`);
      return viewOf(id);
    },
  );

  app.post(
    "/runs/preview",
    {
      config: { role: "submitter", changesNothing: true },
      schema: {
        summary: "Check a run as submitting it would, and give its size and greatest cost",
        tags,
        body: runRequestSchema,
        response: { 200: runPreviewSchema },
      },
    },
    async ({ body, caller }) => {
      const { spec, greatestCostUsd, ...run } = await checkRun(api, caller, webhooks, {
        spec: body,
      });
      const [tasks, agents, { attempts, limits }] = [run.tasks.length, run.agents.length, spec];
      const warnings = inertFactorsOf(spec);
      return {
        tasks,
        agents,
        attempts,
        trials: tasks * agents * attempts,
        limits,
        greatestCostUsd,
        ...(warnings.length > 0 && { warnings }),
      };
    },
  );

  app.get(
    "/runs",
    {
      config: { role: "viewer" },
      schema: {
        summary: "List runs, the newest first",
        tags,
        querystring: paging.extend({ status: z.enum(RUN_STATUSES).optional() }),
        response: { 200: pageOf(runSummarySchema) },
      },
    },
    ({ query }) => listRuns(store, query),
  );

  app.get(
    "/runs/:id",
    {
      config: { role: "viewer" },
      schema: {
        summary: "Read a run, with its first 100 trials",
        tags,
        params: idParams,
        response: { 200: runViewSchema },
      },
    },
    ({ params }) => viewOf(params.id),
  );

  app.get(
    "/runs/:id/trials",
    {
      config: { role: "viewer" },
      schema: {
        summary: "List a run's trials",
        tags,
        params: idParams,
        querystring: paging.extend({ status: z.enum(TRIAL_STATUSES).optional() }),
        response: { 200: pageOf(trialViewSchema) },
      },
    },
    async ({ params, query }) => {
      await requireRun(params.id);
      return listTrials(store, params.id, query);
    },
  );

  app.get(
    "/runs/:id/webhooks",
    {
      config: { role: "viewer" },
      schema: {
        summary: "List the webhook messages about a run",
        tags,
        params: idParams,
        querystring: paging,
        response: { 200: pageOf(deliveryViewSchema) },
      },
    },
    async ({ params, query }) => {
      await requireRun(params.id);
      return listDeliveries(store, params.id, query);
    },
  );

  app.register(async (scope: App) => runActionRoutes(scope, api));
}
