import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { runSpecSchema } from "@loopyard/contract";
import { sandboxChoice } from "@loopyard/sandbox";
import { createRun, findRun, readTrace, type Store, saveTask } from "@loopyard/store";
import { type Backend, tinyTask } from "@loopyard/store/testing";
import { packTask, readTask, taskView } from "@loopyard/tasks";
import { scratch } from "@loopyard/tooling/testing";
import { catalog } from "@loopyard/trial";
import { Redis } from "ioredis";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { bullQueue, memoryQueue, startWork, type WorkOptions } from "../src/index.ts";
import { redisPrefix } from "../src/queue/bull.ts";

export const REDIS_URL = process.env.LOOPYARD_TEST_REDIS_URL as string;
export const logger = pino({ level: process.env.LOOPYARD_TEST_LOG ?? "silent" });

export const eventually = <Value>(read: () => Value) =>
  expect.poll(read, { timeout: 90_000, interval: 100 });

export async function untilAborted(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
}

/** Deletes one installation's keys, and returns how many there were. */
export async function emptyRedis({ installation }: Pick<Store, "installation">) {
  const redis = new Redis(REDIS_URL);
  const keys = await redis.keys(`${redisPrefix(installation)}:*`);
  if (keys.length > 0) await redis.del(keys);
  redis.disconnect();
  return keys.length;
}

/** A loopback relay to a test service, so that one test can have an outage of its own. */
export async function relayTo(target: string) {
  const url = new URL(target);
  const { hostname, port } = url;
  const sockets = new Set<Socket>();
  let down = false;
  const server = createServer((near) => {
    if (down) return void near.destroy();
    const far = connect(Number(port), hostname);
    for (const [from, to] of [[near, far] as const, [far, near] as const]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const setDown = (value: boolean) => {
    down = value;
    if (down) for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    setDown(true);
    server.close();
  });
  return { url: url.href, setDown };
}

/** A run of the oracle on a task of its own, in a pool of its own, and workers for that pool. */
export async function submit(backend: Backend, settings = {}, environment?: object) {
  const { store } = backend;
  const pool = `private:${randomUUID()}`;
  const files = tinyTask("words", pool);
  files["words/task.yaml"] = JSON.stringify({
    ...JSON.parse(files["words/task.yaml"]),
    environment,
  });
  const dir = join(scratch(files), "words");
  const view = taskView(await readTask(dir));
  const bundle = await store.blobs.put(await packTask(dir));
  await saveTask(store, { view, bundle, authorId: null });
  const oracle = { kind: "oracle" };
  const id = await createRun(store, {
    spec: runSpecSchema.parse({ tasks: ["words"], agents: [oracle], ...settings }),
    tasks: [view],
    agents: [{ spec: oracle, identity: catalog.identifyAgent(oracle, []) }],
    submitterId: null,
    placement: { pool, sandbox: sandboxChoice("local", process.env) },
  });

  async function startWorker(options: Partial<WorkOptions> & { redisUrl?: string } = {}) {
    const { redisUrl = REDIS_URL } = options;
    const queue = backend.team ? await bullQueue(redisUrl, store, logger) : memoryQueue();
    const work = startWork({
      store,
      queue,
      logger,
      pools: [{ pool, choice: "per-run", concurrency: 3 }],
      cacheDir: join(backend.dir, "cache"),
      retryDelaysMs: [0, 0, 0],
      ...options,
    });
    let stopped: Promise<void> | undefined;
    const stop = () => (stopped ??= work.stop().then(() => queue.close()));
    onTestFinished(stop);
    await work.announced;
    return { ...work, stop, queue };
  }

  const read = async () => (await findRun(store, id)) ?? expect.fail("the run is lost");
  return {
    id,
    pool,
    read,
    startWorker,
    async ended() {
      // To poll the whole view would cost more than the trials do.
      await eventually(() => store.prisma.run.count({ where: { id, endedAt: null } })).toBe(0);
      return read();
    },
    async events(type: string) {
      const traces = (await read()).trials.map((trial) => readTrace(store, trial.id));
      return (await Promise.all(traces)).flat().filter((event) => event.type === type);
    },
  };
}
