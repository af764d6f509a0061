import { randomUUID } from "node:crypto";
import { parseInput } from "@loopyard/contract";
import fastify, { LogController } from "fastify";
import { serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import type { z } from "zod";
import { keepAuditTrail } from "./access/audit-trail.ts";
import { guard } from "./access/guard.ts";
import { SignIn } from "./access/sign-in.ts";
import { veilFaults } from "./access/veil.ts";
import type { Api, App } from "./api.ts";
import { measure } from "./observe/prometheus.ts";
import { logRequests } from "./observe/request-log.ts";
import { describeRoutes } from "./openapi/document.ts";
import { notFound, sendProblem } from "./problems.ts";
import { accessRoutes } from "./routes/access.ts";
import { blobRoutes } from "./routes/blobs.ts";
import { boardRoutes } from "./routes/board.ts";
import { catalogRoutes } from "./routes/catalog.ts";
import { effectsRoutes } from "./routes/effects.ts";
import { ensembleRoutes } from "./routes/ensembles.ts";
import { grantRoutes } from "./routes/grants.ts";
import { healthRoutes } from "./routes/health.ts";
import { loopsbenchRoutes } from "./routes/loopsbench.ts";
import { pipelineRoutes } from "./routes/pipeline.ts";
import { referenceRoutes } from "./routes/reference.ts";
import { reportRoutes } from "./routes/report.ts";
import { runRoutes } from "./routes/runs.ts";
import { safetyRoutes } from "./routes/safety.ts";
import { sessionRoutes } from "./routes/session.ts";
import { spendingRoutes } from "./routes/spending.ts";
import { storageRoutes } from "./routes/storage.ts";
import { suiteRoutes } from "./routes/suites.ts";
import { taskRoutes } from "./routes/tasks.ts";
import { trajectoryRoutes } from "./routes/trajectory.ts";
import { trialRoutes } from "./routes/trials.ts";
import { uploadRoutes } from "./routes/uploads.ts";
import { viewerRoutes } from "./routes/viewer.ts";
import { voteRoutes } from "./routes/votes.ts";
import { webRoutes } from "./routes/web.ts";
import { workerRoutes } from "./routes/workers.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { Streams } from "./streams/streams.ts";
import { trialPages } from "./viewer/trial-pages.ts";

export const MAX_JSON_BYTES = 16 * 2 ** 20;
/** How long a request may take to arrive. An answer, such as a stream, may take any time. */
const MAX_SENDING_MS = 60 * 60_000;

const noSuchRoute = ({ method, url }: { method: string; url: string }) =>
  notFound("route", `${method} ${url}`);

function createApp(api: Api, { trustedProxies }: Settings): App {
  const app = fastify({
    loggerInstance: api.logger,
    // Fastify's own lines hold the whole URL, and a token if somebody put one there.
    logController: new LogController({ disableRequestLogging: true }),
    // A counter would repeat in the logs of the next process.
    genReqId: () => randomUUID(),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    bodyLimit: MAX_JSON_BYTES,
    requestTimeout: MAX_SENDING_MS,
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: sendProblem,
    // Event streams never end by themselves, and their readers resume where they were.
    forceCloseConnections: true,
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler<z.ZodType>(({ schema }) => (data) => {
    try {
      return { value: parseInput(schema, data) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler(noSuchRoute);
  app.decorateRequest("caller");
  app.decorateRequest("credential");

  const parseJson = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  // Many clients send a content type with every request, body or none.
  app.addContentTypeParser<string>(
    "application/json",
    { parseAs: "string" },
    (request, text, done) => (text === "" ? done(null, undefined) : parseJson(request, text, done)),
  );
  return app;
}

/** The whole API, not yet listening. */
export function buildApi(api: Api): App {
  const settings = settingsOf(api);
  const app = createApp(api, settings);
  const streams = new Streams(api, settings);
  const signIn = new SignIn(api, settings);
  const openTrial = trialPages(api.store);
  const metrics = measure(app, api, streams);
  logRequests(app, api);
  describeRoutes(app);

  app.register(
    async (v1: App) => {
      guard(v1, api, signIn);
      keepAuditTrail(v1, api);
      veilFaults(v1, api);
      v1.setNotFoundHandler(noSuchRoute);
      v1.register(async (scope: App) => uploadRoutes(scope, api, settings));
      taskRoutes(v1, api);
      runRoutes(v1, api);
      catalogRoutes(v1, api);
      loopsbenchRoutes(v1, api);
      trialRoutes(v1, api, streams);
      blobRoutes(v1, api);
      suiteRoutes(v1, api);
      grantRoutes(v1, api);
      boardRoutes(v1, api);
      effectsRoutes(v1, api);
      ensembleRoutes(v1, api);
      voteRoutes(v1, api);
      workerRoutes(v1, api);
      accessRoutes(v1, api);
      safetyRoutes(v1, api);
      spendingRoutes(v1, api);
      trajectoryRoutes(v1, api);
      viewerRoutes(v1, api, openTrial);
      pipelineRoutes(v1, api, openTrial);
      reportRoutes(v1, api, openTrial);
      v1.register(async (scope: App) => storageRoutes(scope, api));
    },
    { prefix: "/v1" },
  );
  app.register(async (open: App) => {
    healthRoutes(open, api, settings, metrics);
    referenceRoutes(open);
    webRoutes(open, api);
  });
  app.register(async (scope: App) => {
    keepAuditTrail(scope, api);
    sessionRoutes(scope, api, signIn);
  });
  return app;
}
