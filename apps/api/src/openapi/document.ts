import swagger, { type SwaggerTransform } from "@fastify/swagger";
import {
  auditEntrySchema,
  LOOPYARD_VERSION,
  manifestSchema,
  metricsSchema,
  problemSchema,
  runRequestSchema,
  runSpecSchema,
  runSummarySchema,
  runViewSchema,
  taskSummarySchema,
  taskViewSchema,
  tokenSchema,
  trialViewSchema,
} from "@loopyard/contract";
import {
  createJsonSchemaTransform,
  createJsonSchemaTransformObject,
} from "fastify-type-provider-zod";
import { z } from "zod";
import { leastRole } from "../access/guard.ts";
import type { App } from "../api.ts";
import { stampedEventSchema } from "../routes/trials.ts";
import { finish } from "./finish.ts";

const NAMED = {
  AuditEntry: auditEntrySchema,
  Event: stampedEventSchema,
  Manifest: manifestSchema,
  Metrics: metricsSchema,
  Problem: problemSchema,
  Run: runViewSchema,
  RunRequest: runRequestSchema,
  RunSpec: runSpecSchema,
  RunSummary: runSummarySchema,
  Task: taskViewSchema,
  TaskSummary: taskSummarySchema,
  Token: tokenSchema,
  Trial: trialViewSchema,
};

const schemaRegistry = z.registry<{ id?: string }>();
for (const [id, schema] of Object.entries(NAMED)) schemaRegistry.add(schema, { id });

const fromZod = createJsonSchemaTransform({ schemaRegistry });
const withComponents = createJsonSchemaTransformObject({ schemaRegistry });

const BYTES = { type: "string", format: "binary" };

const problem = (description: string) => ({
  description,
  content: { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } },
});

const GUARDED = {
  400: problem("Bad input; `errors` names each field"),
  401: problem("No token, or one that is unknown, expired or revoked"),
  403: problem("The token may not do this"),
  429: problem("Over a limit; `Retry-After` gives the seconds to wait"),
  503: problem("The database or the blob store is out of reach; try again"),
};

/** `GET /v1/runs/:id/trials` as `getRunsByIdTrials`, for generators of clients. */
const operationIdOf = (method: string, url: string) =>
  method.toLowerCase() +
  url
    .replace(/^\/v1/, "")
    .replace(/^\/$/, "/app")
    .replaceAll(":", "by/")
    .replace(/\W+(\w)/g, (_, first: string) => first.toUpperCase());

/** Adds what all routes share. A route whose body or answer is no JSON names its media type. */
const describeRoute: SwaggerTransform = (given) => {
  const { schema = {}, url } = fromZod(given);
  const method = String(given.route.method);
  const isGuarded = url.startsWith("/v1/");
  const role = leastRole(given.route.config);
  const response = {
    ...(schema.response ?? { 200: BYTES }),
    ...(isGuarded && GUARDED),
    ...(url.includes(":") && { 404: problem("There is no such thing") }),
    ...((schema.body || schema.consumes) && { 413: problem("The body is too large") }),
    default: problem("Any other refusal or failure"),
  };
  const described = {
    operationId: operationIdOf(method, url),
    ...(schema.consumes && { body: BYTES }),
    ...schema,
    response,
    security: isGuarded ? [{ bearer: [] }] : [],
    ...(isGuarded && { "x-role": role }),
  };
  return { url, schema: described };
};

/** Gives the app `swagger()`, which describes the routes of every plugin that is added later. */
export function describeRoutes(app: App): void {
  app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "Loopyard",
        version: LOOPYARD_VERSION,
        description: "Runs coding agents on tasks, and serves their traces and scores.",
      },
      components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
    },
    transform: describeRoute,
    transformObject: (given) => finish(withComponents(given)),
  });
}
