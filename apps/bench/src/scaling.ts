// The built command as a team runs it: an API, and workers that are each a process.

import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@loopyard/contract";
import { packTask } from "@loopyard/tasks";
import { dice } from "./chance.ts";
import { onServer } from "./databases.ts";
import { type Comparison, inScratch } from "./measure.ts";
import { writeTask } from "./task-folder.ts";

const { env } = process;
const TRIALS = Number(env.LOOPYARD_BENCH_TRIALS ?? 200);
const SANDBOX = env.LOOPYARD_BENCH_SANDBOX ?? "docker";
/** The workers share this machine, so the wait must leave it room for four workers' containers. */
const WAIT_SECONDS = Number(env.LOOPYARD_BENCH_WAIT ?? 20);
const TRIALS_PER_WORKER = 2;
const LOOPYARD = fileURLToPath(new URL("../../cli/bin/loopyard.js", import.meta.url));

/**
 * Each waits from half to one and a half times `seconds`: equal waits would all end at once. The
 * names are new, since agents that have run before go longest first, which puts equal waits together.
 */
function waiting(trials: number, seconds: number) {
  const [roll, batch] = [dice(), randomUUID().slice(0, 8)];
  return Array.from({ length: trials }, (_, n) => {
    const command = `sleep ${(seconds * (50 + roll(101))) / 100}; touch done`;
    return { kind: "command", name: `waits-${batch}-${n}`, command };
  });
}

async function timed(client: Client, count: number, seconds: number): Promise<number> {
  let run = await client.createRun({ tasks: ["waiting"], agents: waiting(count, seconds) });
  while (!run.endedAt) run = await sleep(2000).then(() => client.run(run.id));
  const { trials, endedAt, createdAt } = await client.withAllTrials(run);
  const failed = trials.find(({ resolved }) => !resolved);
  if (failed) throw new Error(`a trial was not resolved: ${failed.fault?.message}`);
  return (Date.parse(endedAt ?? "") - Date.parse(createdAt)) / 1000;
}

async function onWorkers(dir: string, DATABASE_URL: string): Promise<Comparison[]> {
  const token = randomUUID();
  const children: ChildProcess[] = [];
  async function start(args: string[], ready: RegExp): Promise<string> {
    const dataDir = join(dir, `data-${children.length}`);
    const child = spawn(process.execPath, [LOOPYARD, ...args, "--data-dir", dataDir], {
      stdio: ["ignore", "pipe", "inherit"],
      env: {
        ...{ PATH: env.PATH, HOME: env.HOME, DOCKER_HOST: env.DOCKER_HOST, DATABASE_URL },
        REDIS_URL: env.LOOPYARD_TEST_REDIS_URL,
        LOOPYARD_ADMIN_TOKEN: token,
        LOOPYARD_BLOB_DIR: join(dir, "blobs"),
        LOOPYARD_LOG_LEVEL: "error",
      },
    });
    children.push(child);
    for await (const line of createInterface(child.stdout)) {
      const found = ready.exec(line);
      if (found) return found[0];
    }
    throw new Error(`loopyard ${args[0]} did not start`);
  }

  try {
    const url = await start(["serve", "--no-worker", "--port", "0"], /http:\S+/);
    const client = new Client({ url, token });
    const settings = { test: { command: "sh {files}", report: "exit-code" }, units: [{ id: "a" }] };
    const task = writeTask(join(dir, "waiting"), settings, [
      ["units/a/requirement.md", "Wait."],
      ["units/a/tests/check.sh", "test -e done"],
      ["units/a/solution/done", ""],
    ]);
    await client.addTask(await buffer(await packTask(task)));
    const worker = ["worker", "--sandbox", SANDBOX, "--concurrency", `${TRIALS_PER_WORKER}`];
    const seconds = new Map<number, number>();
    for (const workers of [1, 2, 4]) {
      while (children.length <= workers) await start(worker, /Worker ready/);
      // Untimed, one for each place: the image, the calibration and a new process's first trials.
      await timed(client, workers * TRIALS_PER_WORKER, 0);
      seconds.set(workers, await timed(client, TRIALS, WAIT_SECONDS));
      console.log(`       ${TRIALS} trials took ${seconds.get(workers)} s on ${workers}`);
    }
    return [2, 4].map((workers) => ({
      what: `${TRIALS} trials that wait about ${WAIT_SECONDS} s on ${workers} ${SANDBOX} workers, over 1/${workers} of one's time`,
      unit: "s",
      figure: seconds.get(workers) ?? Number.NaN,
      floor: (seconds.get(1) ?? Number.NaN) / workers,
      atMost: 1 / 0.9,
    }));
  } finally {
    await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
  }
}

export const scaling = inScratch("scaling", (dir) => {
  const server = env.LOOPYARD_TEST_DATABASE_URL;
  if (server && env.LOOPYARD_TEST_REDIS_URL) return onServer(server, (url) => onWorkers(dir, url));
  throw new Error("This benchmark needs LOOPYARD_TEST_DATABASE_URL and LOOPYARD_TEST_REDIS_URL");
});
