import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openSandboxes, sandboxChoice } from "@loopyard/sandbox";
import { listWorkers, openFolderBlobs, readTrace } from "@loopyard/store";
import { letLapse, onEachDatabase, seedRun } from "@loopyard/store/testing";
import { scratch } from "@loopyard/tooling/testing";
import { runTrial, type TrialParts } from "@loopyard/trial";
import { pino } from "pino";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { startDispatch } from "../src/dispatch.ts";
import { memoryQueue } from "../src/index.ts";
import { emptyRedis, eventually, logger, submit, untilAborted } from "./support.ts";

const never = new AbortController().signal;
const LOCAL = sandboxChoice("local", process.env);

onEachDatabase("workers", (backend) => {
  afterAll(async () => void (backend.team && (await emptyRedis(backend.store))));
  const workers = async () => (await listWorkers(backend.store, { limit: 100 })).items;

  it("show their load, keep within their memory, and leave the registry", async () => {
    const run = await submit(backend, { attempts: 3 }, { cpus: 0.5, memory: "1g" });
    const pools = [{ pool: run.pool, choice: LOCAL, concurrency: 3, memoryBytes: 2.5 * 2 ** 30 }];
    const engine = vi.fn(({ signal }: TrialParts) => untilAborted(signal));
    const lines: string[] = [];
    const logger = pino({}, { write: (line) => void lines.push(line) });
    const { stop } = await run.startWorker({ pools, engine, logger });
    await eventually(workers).toMatchObject([
      {
        state: "ready",
        sandbox: "local",
        pid: process.pid,
        load: { trials: 2, cpus: 1, memoryBytes: 2 * 2 ** 30 },
        running: Array(2).fill({ run: run.id, task: "words" }),
      },
    ]);
    await eventually(() => engine).toHaveBeenCalledTimes(2);
    await stop();
    expect(await workers()).toEqual([]);
    const taken = lines.map((line) => JSON.parse(line)).filter(({ msg }) => msg === "trial taken");
    expect(taken).toMatchObject(Array(2).fill({ run: run.id, trial: expect.any(String) }));
  });

  it("reap an ended lease's sandbox, and never a live trial's or a stranger's", async () => {
    const { store } = backend;
    const [dead, live] = [await seedRun(store), await seedRun(store)];
    const [{ lease: lapsed }, { lease: held }] = [await dead.claim(), await live.claim()];
    await store.prisma.trial.update({
      where: { id: held.trialId },
      data: { leaseExpiresAt: new Date(Date.now() + 3_600_000) },
    });
    async function sandboxOf(owner: string, installation = store.installation) {
      const options = { blobs: store.blobs, cacheDir: join(backend.dir, "cache"), installation };
      const provider = openSandboxes(LOCAL, options);
      const image = await provider.prepare({ base: [] }, never);
      const sandbox = await provider.start({ image, role: "grader", owner }, never);
      onTestFinished(() => sandbox.destroy());
      return sandbox.paths.workspace;
    }
    const folders = [
      await sandboxOf(lapsed.trialId),
      await sandboxOf(held.trialId),
      await sandboxOf(lapsed.trialId, "another"),
      await sandboxOf(randomUUID()),
    ];
    await letLapse(store, lapsed);
    const run = await submit(backend);
    const pools = [{ pool: "none", choice: LOCAL, concurrency: 1 }];
    const { stop } = await run.startWorker({ pools, store: { ...store, leaseMs: 1000 } });
    await eventually(() => existsSync(folders[0])).toBe(false);
    await stop();
    expect(folders.map((folder) => existsSync(folder))).toEqual([false, true, true, true]);
  });

  it("give the holders on a host that wakes up the time to renew their leases", async () => {
    const run = await seedRun(backend.store);
    const { lease } = await run.claim();
    await letLapse(backend.store, lease);
    let looks = 0;
    const { prisma } = backend.store;
    // Counts the looks that found it overdue, and wakes its holder at the second.
    const $queryRaw = async (...query) => {
      const rows = await prisma.$queryRaw(...query);
      if (!query[0].join().includes('"leaseExpiresAt" < now()')) return rows;
      const data = { leaseExpiresAt: new Date(Date.now() + 3_600_000) };
      if (++looks === 2) await prisma.trial.update({ where: { id: lease.trialId }, data });
      return rows;
    };
    const watched = new Proxy(prisma, {
      get: (to, key) => (key === "$queryRaw" ? $queryRaw : to[key]),
    });
    const store = { ...backend.store, prisma: watched };
    onTestFinished(startDispatch({ store, queue: memoryQueue(), logger }, () => false));
    await eventually(() => looks).toBeGreaterThan(2);
    expect(await readTrace(store, lease.trialId)).toEqual([]);
  });

  if (!backend.isMain) return;

  it("take no trial while their disk is nearly full, and say so", async () => {
    const run = await submit(backend);
    const disk = { folders: [backend.dir], minFreeBytes: 2 ** 60 };
    await run.startWorker({ disk });
    await eventually(run.read).toMatchObject({
      status: "queued",
      waiting: expect.stringMatching(/is free in .*LOOPYARD_MIN_FREE_DISK/),
    });
    expect(await workers()).toMatchObject([{ state: "blocked" }]);
    disk.minFreeBytes = 0;
    expect((await run.ended()).counts.scored).toBe(1);
  });

  it("take no trial while their blob store is not the API's", async () => {
    const run = await submit(backend);
    const store = { ...backend.store, blobs: await openFolderBlobs(scratch()) };
    await run.startWorker({ store, pools: [{ pool: run.pool, choice: LOCAL, concurrency: 1 }] });
    await eventually(run.read).toMatchObject({
      status: "queued",
      waiting: expect.stringContaining("LOOPYARD_BLOB_URL"),
    });
    await run.startWorker();
    expect((await run.ended()).counts.scored).toBe(1);
    expect(await run.events("trial.interrupted")).toEqual([]);
  });

  it("drain a trial at its next boundary, with no retry used and no round lost", async () => {
    const run = await submit(backend, { attempts: 2, concurrency: 1 });
    let drained: Promise<void> | undefined;
    async function engine(parts: TrialParts) {
      await eventually(() => first).toBeDefined();
      drained = first.drain(never);
      await eventually(workers).toMatchObject([{ state: "draining" }]);
      return runTrial(parts);
    }
    let first: Awaited<ReturnType<typeof run.startWorker>> | undefined;
    first = await run.startWorker({ engine, retryDelaysMs: [] });
    await eventually(() => run.events("trial.interrupted")).toHaveLength(1);
    await drained;
    expect(await run.read()).toMatchObject({
      counts: { queued: 2 },
      waiting: expect.stringMatching(/draining/),
    });
    await run.startWorker();
    expect((await run.ended()).counts.scored).toBe(2);
    expect(await run.events("round.voided")).toEqual([]);
  });
});
