import { accessClient } from "./access.ts";
import {
  catalogViewSchema,
  deliveryViewSchema,
  type RunStatus,
  type RunView,
  runSummarySchema,
  runViewSchema,
  type TrialStatus,
  taskRefSchema,
  taskSummarySchema,
  taskViewSchema,
  trialViewSchema,
  uploadSchema,
} from "./api.ts";
import { boardClient } from "./board.ts";
import { followTrace, traceEventSchema } from "./client-events.ts";
import { type Archive, gzip, Requests, route, sending } from "./client-requests.ts";
import type { ClientOptions } from "./client-transport.ts";
import { effectsClient } from "./effects.ts";
import { ensemblesClient } from "./ensembles.ts";
import { grantsClient } from "./grants.ts";
import type { RunSpecInput } from "./matrix.ts";
import { pipelineClient } from "./pipeline.ts";
import { safetyClient } from "./safety-report.ts";
import { sessionClient } from "./session.ts";
import { spendingClient } from "./spending.ts";
import { trajectorySchema } from "./steps.ts";
import { storageClient } from "./storage.ts";
import { suitesClient } from "./suites.ts";
import { viewerClient } from "./viewer.ts";
import { workersClient } from "./workers.ts";

export {
  ApiError,
  type ClientOptions,
  type ClientRequest,
  ConnectionError,
  isPassing,
} from "./client-transport.ts";

const only = (status?: string) => (status ? route`?status=${status}` : "");

/** The REST API, typed. Calls are tried again when the connection fails. */
export class Client {
  readonly access: ReturnType<typeof accessClient>;
  readonly board: ReturnType<typeof boardClient>;
  readonly effects: ReturnType<typeof effectsClient>;
  readonly ensembles: ReturnType<typeof ensemblesClient>;
  readonly grants: ReturnType<typeof grantsClient>;
  readonly safety: ReturnType<typeof safetyClient>;
  readonly session: ReturnType<typeof sessionClient>;
  readonly spending: ReturnType<typeof spendingClient>;
  readonly storage: ReturnType<typeof storageClient>;
  readonly suites: ReturnType<typeof suitesClient>;
  readonly pipeline: ReturnType<typeof pipelineClient>;
  readonly viewer: ReturnType<typeof viewerClient>;
  readonly workers: ReturnType<typeof workersClient>;
  readonly #requests: Requests;

  constructor(options: ClientOptions) {
    this.#requests = new Requests(options);
    this.access = accessClient(this.#requests);
    this.board = boardClient(this.#requests);
    this.effects = effectsClient(this.#requests);
    this.ensembles = ensemblesClient(this.#requests);
    this.grants = grantsClient(this.#requests);
    this.safety = safetyClient(this.#requests);
    this.session = sessionClient(this.#requests);
    this.spending = spendingClient(this.#requests);
    this.storage = storageClient(this.#requests);
    this.suites = suitesClient(this.#requests);
    this.pipeline = pipelineClient(this.#requests);
    this.viewer = viewerClient(this.#requests);
    this.workers = workersClient(this.#requests);
  }

  /** Stores a gzipped tar of a task folder. */
  addTask(bundle: Archive) {
    return this.#requests.json(taskRefSchema, "/v1/tasks", gzip(bundle));
  }

  /** Stores a gzipped tar of a command agent's folder. */
  addAgentFolder(bundle: Uint8Array) {
    return this.#requests.json(uploadSchema, "/v1/agents", gzip(bundle));
  }

  catalog() {
    return this.#requests.json(catalogViewSchema, "/v1/catalog");
  }

  tasks() {
    return this.#requests.items(taskSummarySchema, "/v1/tasks");
  }

  /** `reference` is `id` or `id@version`. */
  task(reference: string) {
    return this.#requests.json(taskViewSchema, route`/v1/tasks/${reference}`);
  }

  /** Every try carries the same `idempotency-key`, so a lost answer makes no second run. */
  createRun(spec: RunSpecInput, headers: Record<string, string> = {}) {
    const hasKey = Object.keys(headers).some((name) => /^idempotency-key$/i.test(name));
    const key = hasKey ? undefined : { "idempotency-key": crypto.randomUUID() };
    return this.#post("/v1/runs", spec, { ...key, ...headers });
  }

  runs(status?: RunStatus) {
    return this.#requests.items(runSummarySchema, `/v1/runs${only(status)}`);
  }

  /** A run with its first page of trials. */
  run(id: string) {
    return this.#requests.json(runViewSchema, route`/v1/runs/${id}`);
  }

  trials(runId: string, status?: TrialStatus, cursor: string | null = null) {
    const path = route`/v1/runs/${runId}/trials?limit=1000` + (status ? `&status=${status}` : "");
    return this.#requests.items(trialViewSchema, path, cursor);
  }

  async withAllTrials(run: RunView): Promise<RunView> {
    if (run.nextCursor === null) return run;
    const trials = [...run.trials];
    for await (const trial of this.trials(run.id, undefined, run.nextCursor)) trials.push(trial);
    return { ...run, trials, nextCursor: null };
  }

  trialPage(runId: string, cursor: string | null, status?: TrialStatus) {
    const path = route`/v1/runs/${runId}/trials` + only(status);
    return this.#requests.page(trialViewSchema, path, cursor);
  }

  /** Running trials stop a little later, once their sandboxes are gone. */
  cancelRun(id: string) {
    return this.#post(route`/v1/runs/${id}/cancel`);
  }

  /** Running trials stop at the end of their round. */
  pauseRun(id: string, reason?: string) {
    return this.#post(route`/v1/runs/${id}/pause`, { reason });
  }

  resumeRun(id: string, headers?: Record<string, string>) {
    return this.#post(route`/v1/runs/${id}/resume`, undefined, headers);
  }

  retryRun(id: string, headers?: Record<string, string>) {
    return this.#post(route`/v1/runs/${id}/retry`, undefined, headers);
  }

  /** `tasks` holds ids or `id@version`. Without it, every task is taken at its latest version. */
  regradeRun(id: string, tasks?: string[], headers?: Record<string, string>) {
    return this.#post(route`/v1/runs/${id}/regrade`, { tasks }, headers);
  }

  /** The webhook messages about a run, oldest first. */
  deliveries(runId: string) {
    return this.#requests.items(deliveryViewSchema, route`/v1/runs/${runId}/webhooks`);
  }

  #post(path: string, body?: unknown, extra?: Record<string, string>) {
    const request = sending("POST", body);
    const headers = { ...extra, ...request.headers };
    return this.#requests.json(runViewSchema, path, { ...request, headers });
  }

  trial(id: string) {
    return this.#requests.json(trialViewSchema, route`/v1/trials/${id}`);
  }

  /** The transcript, as ATIF. */
  trajectory(trialId: string) {
    return this.#requests.json(trajectorySchema, route`/v1/trials/${trialId}/trajectory`);
  }

  /** The trace as it is now. */
  events(trialId: string) {
    return this.#requests.items(traceEventSchema, route`/v1/trials/${trialId}/events`);
  }

  /** The trace as it grows after event number `after`, until the trial has ended. */
  follow(trialId: string, signal?: AbortSignal, after = 0) {
    const path = route`/v1/trials/${trialId}/events`;
    return followTrace(this.#requests.transport, path, signal, after);
  }

  /** A prompt or log that the trial's trace names. */
  blob(trialId: string, hash: string) {
    return this.#requests.bytes(route`/v1/trials/${trialId}/blobs/${hash}`);
  }
}
