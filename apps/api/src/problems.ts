import { STATUS_CODES } from "node:http";
import { InputError, type Problem } from "@loopyard/contract";
import { GcRefused, NotTheAuthor, RunConflict, UnknownEntry } from "@loopyard/store";
import type { FastifyReply, FastifyRequest } from "fastify";
import { isOutage } from "./outage.ts";

export const MAX_MISTAKES = 20;

/** A refusal that has a status of its own. Any `InputError` is a 400. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly statusCode: number;
  readonly headers: Record<string, string>;

  constructor(statusCode: number, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.statusCode = statusCode;
    this.headers = headers;
  }
}

export function notFound(kind: string, id: string, hint = ""): never {
  throw new Refusal(404, `there is no ${kind} ${JSON.stringify(id)}${hint}`);
}

function problem(status: number, detail: string): Problem {
  return { type: "about:blank", title: STATUS_CODES[status] ?? "Error", status, detail };
}

function problemOfInput({ mistakes, message }: InputError): Problem {
  if (mistakes.length === 0) return problem(400, message);
  const shown = mistakes.slice(0, MAX_MISTAKES);
  const more = mistakes.length > shown.length ? `\nand ${mistakes.length - shown.length} more` : "";
  return {
    ...problem(400, new InputError(shown).message + more),
    errors: shown.map(({ place, message }) => ({ field: place, message })),
  };
}

const STORE_REFUSALS = [
  [NotTheAuthor, 403],
  [UnknownEntry, 404],
  [RunConflict, 409],
  [GcRefused, 409],
] as const;

type Thrown = Error & { statusCode?: number; code?: string };

function problemOf(error: Thrown, request: FastifyRequest): Problem {
  if (error instanceof InputError) return problemOfInput(error);
  const [, refusedWith] = STORE_REFUSALS.find(([kind]) => error instanceof kind) ?? [];
  if (refusedWith) return problem(refusedWith, error.message);
  if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    return problem(413, `the body is over the limit of ${request.routeOptions.bodyLimit} bytes`);
  }
  if (error.code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") {
    const types = "application/gzip for an upload, and application/json for anything else";
    return problem(415, `Content-Type must be ${types}`);
  }
  const { statusCode = 500 } = error;
  if (error instanceof Refusal || statusCode < 500) return problem(statusCode, error.message);
  if (isOutage(error)) {
    request.log.warn({ err: error }, "storage is out of reach");
    return problem(503, "the database or the blob store is out of reach; try again shortly");
  }
  request.log.error({ err: error }, "request failed");
  return problem(500, `the server failed; its log has the cause under ${request.id}`);
}

/** The one place where an error becomes a response. */
export function sendProblem(error: Thrown, request: FastifyRequest, reply: FastifyReply): void {
  const body = problemOf(error, request);
  if (body.status === 401) reply.header("www-authenticate", "Bearer");
  if (body.status === 503) reply.header("retry-after", "2");
  if (error instanceof Refusal) reply.headers(error.headers);
  reply.code(body.status).type("application/problem+json").send(body);
}
