import { randomUUID } from "node:crypto";
import * as stored from "@loopyard/store";
import { type Backend, viewOfTask } from "@loopyard/store/testing";
import { onTestFinished } from "vitest";
import type { Api } from "../../src/index.ts";
import { serve } from "../support.ts";

const SCORED = {
  type: "trial.ended",
  status: "scored",
  endReason: "rounds",
  fault: null,
} as const;
export const ERRORED = stored.errored({ owner: "infrastructure", message: "the disk is full" });

/** The API with a task of its own. The test does a worker's part, through the store. */
export async function openDesk(backend: Backend, overrides: Partial<Api> = {}) {
  const { store } = backend;
  const api = await serve(backend, overrides);
  const task = `task-${randomUUID()}`;
  async function addVersion(version: string, startingWorkspace = "start", id = task) {
    const view = { ...viewOfTask(id, version), startingWorkspace, cpus: null, memoryBytes: null };
    await stored.saveTask(store, { view, bundle: `bundle of ${version}`, authorId: null });
  }
  await addVersion("v1");
  const spec = { tasks: [task], agents: [{ kind: "nop" }] };

  async function tokenFor(role: "viewer" | "submitter" | "admin") {
    const name = `${role}-${randomUUID()}`;
    const { token } = await stored.createToken(store, { name, role });
    return { authorization: `Bearer ${token}` };
  }

  async function submit(settings = {}, headers = {}) {
    const { body } = await api.post("/v1/runs", { ...spec, ...settings }, headers);
    const { id } = body;
    if (!id) throw new Error(body.detail);
    // Its tickets would keep the next test's out of the queue.
    onTestFinished(() => stored.cancelRun(store, id));
    const tickets = async () => (await stored.admitTrials(store)).filter((t) => t.runId === id);
    async function claim() {
      const [ticket] = await tickets();
      const claimed = ticket && (await stored.claimTrial(store, ticket, "test"));
      if (!claimed) throw new Error("there is nothing to claim");
      return claimed;
    }
    const score = (lease: stored.Lease, resolved = false) =>
      stored.endTrial(store, lease, SCORED, { ...SCORED, resolved, units: {}, metrics: null });
    return {
      id,
      tickets,
      claim,
      score,
      scoreNext: async () => score((await claim()).lease),
      failNext: async () => stored.endTrial(store, (await claim()).lease, ERRORED),
      view: async () => (await api.get(`/v1/runs/${id}`)).body,
      act: (verb: string, value?: unknown, by = {}) =>
        api.post(`/v1/runs/${id}/${verb}`, value, by),
    };
  }

  const typesIn = async (trialId: string) =>
    (await stored.readTrace(store, trialId)).map(({ type }) => type);
  return { ...api, task, spec, addVersion, tokenFor, submit, typesIn };
}
