import { existsSync } from "node:fs";
import { Fault } from "@loopyard/contract";
import { outcomeOf } from "@loopyard/metrics";
import { cancelRun, LeaseLost, openStore, readTrace, revokeLeases } from "@loopyard/store";
import { onEachDatabase, seedRun } from "@loopyard/store/testing";
import { runTrial, type TrialParts } from "@loopyard/trial";
import { pino } from "pino";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { sharedCalibrations } from "../src/calibrations.ts";
import { emptyRedis, eventually, REDIS_URL, relayTo, submit, untilAborted } from "./support.ts";

const RESOLVED = { status: "scored", resolved: true, fault: null };
const NOTE = { type: "trial.preparing", step: "image" } as const;

const hanging = () => vi.fn(({ signal }: TrialParts) => untilAborted(signal));

/** An engine that waits for `open` and then plays the trial. */
function gated() {
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, engine: vi.fn((parts: TrialParts) => gate.then(() => runTrial(parts))) };
}

onEachDatabase("a worker", (backend) => {
  afterAll(async () => void (backend.team && (await emptyRedis(backend.store))));

  it("stores the score that the trace gives, and calibrates once", async () => {
    const run = await submit(backend, { attempts: 4 });
    await run.startWorker();
    for (const trial of (await run.ended()).trials) {
      expect(trial).toMatchObject({ ...RESOLVED, marks: ["unisolated"] });
      expect(trial).toMatchObject(outcomeOf(await readTrace(backend.store, trial.id)));
    }
    const steps = JSON.stringify(await run.events("trial.preparing"));
    expect(steps.match(/calibration/g)).toHaveLength(1);
  });

  it("re-queues its trials when it is stopped, using up no retry", async () => {
    const run = await submit(backend);
    const engine = hanging();
    const first = await run.startWorker({ engine, retryDelaysMs: [] });
    await eventually(() => engine).toHaveBeenCalled();
    await first.stop();
    expect((await run.read()).counts.queued).toBe(1);
    await run.startWorker();
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
    expect(await run.events("trial.interrupted")).toHaveLength(1);
  });

  it("stops, and can write nothing more, once its lease is taken", async () => {
    const run = await submit(backend);
    const refusals: unknown[] = [];
    async function deposed({ signal, trace }: TrialParts) {
      await revokeLeases(backend.store, run.pool);
      refusals.push(await untilAborted(signal).catch((error) => error));
      refusals.push(await trace.append(NOTE).catch((error) => error));
      return "rounds" as const;
    }
    await run.startWorker({ engine: vi.fn(runTrial).mockImplementationOnce(deposed) });
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
    await eventually(() => refusals).toEqual([expect.any(LeaseLost), expect.any(LeaseLost)]);
    expect(await run.events("trial.ended")).toHaveLength(1);
  });

  it("lets trials wait for one calibration without sharing a cancellation", async () => {
    const graph = { calibrated: true, baseline: null, units: [] };
    const { lease } = await (await seedRun(backend.store)).claim();
    const calibrationsFor = sharedCalibrations(backend.store).bind(null, lease);
    const [first, second, third] = [0, 1, 2].map(() => new AbortController());
    const compute = vi.fn(async () => graph);
    const leader = calibrationsFor(first.signal).once("key", () => untilAborted(first.signal));
    const leaver = calibrationsFor(second.signal).once("key", compute);
    const stayers = [0, 1].map(() => calibrationsFor(third.signal).once("key", compute));

    second.abort(new Error("second"));
    await expect(leaver).rejects.toThrow("second");
    first.abort(new Error("first"));
    await expect(leader).rejects.toThrow("first");
    expect(await Promise.all(stayers)).toEqual([graph, graph]);
    expect(
      await sharedCalibrations(backend.store)(lease, third.signal).once("key", compute),
    ).toEqual(graph);
    expect(compute).toHaveBeenCalledTimes(1);
  });

  if (!backend.isMain) return;

  it("keeps to a run's concurrency across two workers", async () => {
    const run = await submit(backend, { attempts: 8, concurrency: 2 });
    const running: number[] = [];
    async function engine(): Promise<never> {
      running.push((await run.read()).counts.running);
      throw new Fault("task", "done");
    }
    await Promise.all([run.startWorker({ engine }), run.startWorker({ engine })]);
    await run.ended();
    expect(running).toHaveLength(8);
    expect(Math.max(...running)).toBeLessThanOrEqual(2);
  });

  it.each([
    ["task", new Fault("task", "broken"), 0],
    ["infrastructure", new Error("broken"), 3],
  ])("gives no score after a lasting %s fault", async (owner, error, retries) => {
    const run = await submit(backend);
    const engine = vi.fn().mockRejectedValue(error);
    await run.startWorker({ engine });
    expect((await run.ended()).trials).toMatchObject([
      { status: "errored", resolved: null, metrics: null, fault: { owner, message: "broken" } },
    ]);
    expect(engine).toHaveBeenCalledTimes(retries + 1);
    expect(await run.events("trial.interrupted")).toHaveLength(retries);
  });

  it("does not run the agent again when scoring fails", async () => {
    const run = await submit(backend);
    const crash = (parts: TrialParts) => runTrial(parts).then(() => Promise.reject(new Error("x")));
    await run.startWorker({ engine: vi.fn(runTrial).mockImplementationOnce(crash) });
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
    expect(await run.events("agent.exited")).toHaveLength(1);
  });

  it("calls a trial cancelled only when its sandboxes are gone", async () => {
    const run = await submit(backend);
    let workspace = "";
    let statusWhileStopping = "";
    async function engine({ sandboxes, signal, spec }: TrialParts): Promise<never> {
      const image = await sandboxes.prepare({ base: [] }, signal);
      const sandbox = await sandboxes.start({ image, role: "grader", owner: spec.id }, signal);
      workspace = sandbox.paths.workspace;
      await untilAborted(signal).catch(() => {});
      statusWhileStopping = (await run.read()).status;
      throw new Fault("task", "a side effect of stopping, with the sandbox left behind");
    }
    await run.startWorker({ engine });
    await eventually(() => existsSync(workspace)).toBe(true);
    await cancelRun(backend.store, run.id);
    expect(await run.ended()).toMatchObject({
      status: "cancelled",
      trials: [{ status: "cancelled", fault: null }],
    });
    expect([statusWhileStopping, existsSync(workspace)]).toEqual(["running", false]);
  });

  if (!backend.team) return;

  it("refills an emptied Redis", async () => {
    const run = await submit(backend, { attempts: 4 });
    const { engine, open } = gated();
    await run.startWorker({ engine });
    await eventually(() => engine).toHaveBeenCalledTimes(3);
    expect(await emptyRedis(backend.store)).toBeGreaterThan(0);
    open();
    expect((await run.ended()).counts.scored).toBe(4);
    expect(engine).toHaveBeenCalledTimes(4);
  });

  it("works on after Redis has been away, and can stop while it is", async () => {
    const relay = await relayTo(REDIS_URL);
    const run = await submit(backend, { attempts: 4 });
    const { engine, open } = gated();
    const { queue, stop } = await run.startWorker({ engine, redisUrl: relay.url });
    await eventually(() => engine).toHaveBeenCalledTimes(3);
    relay.setDown(true);
    await expect(queue.check()).rejects.toThrow();
    open();
    await eventually(async () => (await run.read()).counts.scored).toBe(3);
    await emptyRedis(backend.store);
    relay.setDown(false);
    expect((await run.ended()).counts.scored).toBe(4);
    relay.setDown(true);
    await stop();
  });

  async function behindRelay(leaseMs?: number) {
    const relay = await relayTo((backend.database as { url: string }).url);
    const store = await openStore({ database: relay, blobs: backend.store.blobs, leaseMs });
    onTestFinished(() => store.close());
    return { relay, store };
  }

  it("rides out a short loss of the database", async () => {
    const { relay, store } = await behindRelay();
    const run = await submit(backend);
    async function engine(parts: TrialParts) {
      relay.setDown(true);
      setTimeout(relay.setDown, 1000, false);
      return runTrial(parts);
    }
    await run.startWorker({ store, engine });
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
    expect(await run.events("trial.interrupted")).toEqual([]);
  });

  it("stops its agent when it is cut off from the database for a whole lease", async () => {
    const { relay, store } = await behindRelay(1000);
    const run = await submit(backend);
    const engine = hanging();
    await run.startWorker({ store, engine });
    await eventually(() => engine).toHaveBeenCalled();
    relay.setDown(true);
    await expect(engine.mock.results[0]?.value).rejects.toThrow(LeaseLost);
    await run.startWorker();
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
  });

  it("takes trials again when the database is back", async () => {
    const { relay, store } = await behindRelay();
    const run = await submit(backend);
    const logger = pino({ level: "warn" }, { write: () => relay.setDown(false) });
    relay.setDown(true);
    await run.startWorker({ store, logger });
    await run.startWorker({ pools: [] });
    expect((await run.ended()).trials).toMatchObject([RESOLVED]);
  });

  it("hears of a cancellation that another process took", async () => {
    const run = await submit(backend);
    const engine = hanging();
    await run.startWorker({ engine, store: (await behindRelay()).store });
    await eventually(() => engine).toHaveBeenCalled();
    await cancelRun(backend.store, run.id);
    expect((await run.ended()).status).toBe("cancelled");
  });
});
