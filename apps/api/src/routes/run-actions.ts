import {
  pauseRequestSchema,
  regradeRequestSchema,
  runViewSchema,
  SANDBOX_HEADER,
} from "@loopyard/contract";
import {
  cancelRun,
  findRun,
  isImported,
  ownerOfRun,
  pauseRun,
  regradeRun,
  resumeRun,
  retryRun,
  SHARED_POOL,
} from "@loopyard/store";
import type { FastifyRequest } from "fastify";
import type { Api, App } from "../api.ts";
import { readAnyBodyAsJson } from "../bodies.ts";
import { requireOwner } from "../ownership.ts";
import { idParams, lookUp } from "../params.ts";
import { Refusal } from "../problems.ts";
import { placementOf } from "../submit/placement.ts";
import { regradeTargets } from "../submit/regrade.ts";

type Request = FastifyRequest<{ Params: { id: string } }>;
type OwnedRun = { id: string; pool: string };

const action = <Extra extends object>(verb: string, summary: string, extra?: Extra) => ({
  config: { role: "submitter", audit: `run.${verb}` } as const,
  schema: {
    summary,
    tags: ["Runs"],
    params: idParams,
    response: { 200: runViewSchema },
    ...(extra as Extra),
  },
});

/** Needs a scope of its own. */
export function runActionRoutes(app: App, { store, privatePool }: Api): void {
  readAnyBodyAsJson(app);

  async function act(request: Request, verb: string, change: (run: OwnedRun) => Promise<unknown>) {
    const run = await lookUp("run", request.params.id, (id) => ownerOfRun(store, id));
    requireOwner(request.caller, run.submitterId, `${verb} this run`);
    await change(run);
    return lookUp("run", run.id, (id) => findRun(store, id));
  }

  /** A private pool may run code with no isolation, so only its own socket gives it new work. */
  function placementFor({ headers }: Request, { pool }: OwnedRun) {
    const placement = placementOf(headers[SANDBOX_HEADER], privatePool);
    if (placement || pool === SHARED_POOL || pool === privatePool) return placement;
    throw new Refusal(
      409,
      "this run was played by the loopyard command in a sandbox of its own choice; " +
        "reopen it with that command and its --data-dir",
    );
  }

  app.post("/runs/:id/cancel", action("cancel", "Cancel a run"), (request) =>
    act(request, "cancel", ({ id }) => cancelRun(store, id)),
  );

  app.post(
    "/runs/:id/pause",
    action("pause", "Pause a run", { body: pauseRequestSchema.nullish() }),
    (request) =>
      act(request, "pause", ({ id }) => pauseRun(store, id, request.body?.reason ?? "on request")),
  );

  app.post("/runs/:id/resume", action("resume", "Resume a paused run"), (request) =>
    act(request, "resume", ({ id }) =>
      resumeRun(store, id, placementOf(request.headers[SANDBOX_HEADER], privatePool)),
    ),
  );

  app.post("/runs/:id/retry", action("retry", "Retry a run's errored trials"), (request) =>
    act(request, "retry", async (run) => {
      // Its hosts, models and limits are the file's: no submission has checked them here.
      if (request.caller.role !== "admin" && (await isImported(store, run.id))) {
        throw new Refusal(403, "only an admin may retry an imported run");
      }
      return retryRun(store, run.id, placementFor(request, run));
    }),
  );

  app.post(
    "/runs/:id/regrade",
    action("regrade", "Grade a run's stored snapshots against corrected tasks", {
      body: regradeRequestSchema.nullish(),
    }),
    (request) =>
      act(request, "regrade", async (run) => {
        const placement = placementFor(request, run);
        const names = request.body?.tasks;
        const tasks = names && (await regradeTargets(store, names));
        return regradeRun(store, run.id, { tasks, placement });
      }),
  );
}
