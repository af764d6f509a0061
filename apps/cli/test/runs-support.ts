// The two deployments that the `runs` commands are tested on, and an agent that can be held.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "@loopyard/store/testing";
import { scratch } from "@loopyard/tooling/testing";
import { expect } from "vitest";
import { openReceiver } from "../../api/test/batches/receiver.ts";
import { eventually, newDataDir, startLoopyard } from "./support.ts";
import { teamVariables } from "./team.ts";

function commands(env: Record<string, string>) {
  const start = (...args: string[]) => startLoopyard(args, { env });
  return { start, cli: (...args: string[]) => start(...args).ended };
}

export async function embedded(dataDir: string, sandbox = "local") {
  const receiver = await openReceiver();
  const env = { ...receiver.env, LOOPYARD_DATA_DIR: dataDir, LOOPYARD_SANDBOX: sandbox };
  // The process that takes the order is the one that plays the trial.
  return { ...commands(env), receiver, untilWorkerKnows: async () => {} };
}

/** An API and a worker, each a process of its own. Only the API can send webhooks. */
export async function team() {
  const [receiver, variables] = await Promise.all([openReceiver(), teamVariables()]);
  const token = "a-token-for-this-test-alone";
  const env = { ...variables, LOOPYARD_DATA_DIR: newDataDir() };
  const serve = (port: string) =>
    startLoopyard(["serve", "--no-worker", "--port", port], {
      env: { ...env, ...receiver.env, LOOPYARD_ADMIN_TOKEN: token },
    });
  const server = serve("0");
  const worker = startLoopyard(["worker", "--sandbox", "local"], { env });
  const [, url = ""] = await server.shows(/listening on (\S+)\n/);
  const leases = () => sql(env.DATABASE_URL, `SELECT "leaseExpiresAt" FROM "Trial" ORDER BY id`);
  return {
    ...commands({ LOOPYARD_SERVER: url, LOOPYARD_TOKEN: token }),
    receiver,
    worker,
    killApi: () => server.child.kill("SIGKILL"),
    startApi: () => serve(new URL(url).port),
    /** A worker hears of its run when it renews a lease. */
    async untilWorkerKnows() {
      const before = await leases();
      await eventually(async () => expect(await leases()).not.toEqual(before));
    },
  };
}

/** Builds `a` in round 1, once it is let go, and `b` in round 2. For the local sandbox. */
export function heldAgent() {
  const dir = scratch();
  const [log, gate] = [join(dir, "rounds"), join(dir, "gate")];
  const command = `echo $LOOPYARD_ROUND >> "${log}"
    while [ ! -e "${gate}" ]; do sleep 0.1; done
    if [ $LOOPYARD_ROUND = 1 ]; then touch a.txt; else touch b.txt; fi`;
  const rounds = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  return {
    flags: ["--agent", "command", "--agent-command", command, "--checkpoint", "round"],
    gate,
    rounds,
    untilHeld: () => eventually(() => expect(rounds()).toContain("1")),
    letGo: () => writeFileSync(gate, ""),
  };
}
