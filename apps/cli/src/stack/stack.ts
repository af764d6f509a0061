import { chmod, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Api, buildApi, startWebhooks } from "@loopyard/api";
import {
  authenticate,
  hasUnfinishedTrials,
  makeFirstToken,
  makeLinkCode,
  newSecret,
  OWNER,
  openBlobs,
  openStore,
  removeDeadWorkers,
  revokeLeases,
  SHARED_POOL,
  type Store,
  secretsMatch,
  setFirstToken,
} from "@loopyard/store";
import { catalogOf } from "@loopyard/trial";
import { bullQueue, memoryQueue, Outfits, type PoolService, startWork } from "@loopyard/worker";
import { stampDataFolder } from "../data-folder.ts";
import { WEB_DIR } from "../installation.ts";
import type { Stack, StackOptions } from "./options.ts";
import { privatePoolOf } from "./pool-key.ts";
import { diskRuleOf, leaseMsOf } from "./variables.ts";

export type { Stack, StackOptions };

/** Re-queues at once the trials whose holder must be dead, since the caller has its lock. */
async function recoverQueue(store: Store, { team, logger }: StackOptions, privatePool?: string) {
  const hasLock = !team || privatePool !== undefined;
  const pool = team && privatePool;
  if (hasLock) await revokeLeases(store, pool);
  const dead = hasLock ? await removeDeadWorkers(store, pool) : [];
  const queue = team ? await bullQueue(team.redisUrl, store, logger) : memoryQueue();
  await Promise.all(dead.map((id) => queue.forget(id)));
  return queue;
}

/** Wires store, queue, workers and API. Nothing listens until it is asked to. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const { dataDir, team, env, logger, worker, privateWorker } = options;
  const [leaseMs, disk] = [leaseMsOf(options), diskRuleOf(options)];
  const outfits = await Outfits.from(env);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  if (!team) stampDataFolder(dataDir);
  const privatePool = privateWorker && (await privatePoolOf(dataDir));
  const pools: PoolService[] = [];
  if (worker) pools.push({ pool: SHARED_POOL, ...worker });
  if (privatePool) pools.push({ pool: privatePool, choice: "per-run", ...privateWorker });

  const store = await openStore({
    database: team ? { url: team.databaseUrl } : { folder: join(dataDir, "database") },
    blobs: await openBlobs(env, dataDir),
    leaseMs,
  });
  const closers = [() => store.close(), startWebhooks({ store, env, logger }).stop];
  const closeAll = async () => {
    for (const close of closers.toReversed()) {
      await close().catch((err) => logger.error({ err }, "could not close cleanly"));
    }
  };

  const queue = await recoverQueue(store, options, privatePool).catch(async (error) => {
    await closeAll();
    throw error;
  });
  const work = startWork({
    store,
    queue,
    pools,
    logger,
    disk,
    outfits,
    sharesImages: team !== undefined,
    cacheDir: join(dataDir, "cache"),
  });
  closers.push(() => queue.close(), work.stop);
  await work.announced;

  const serve = (access: Pick<Api, "authenticate" | "privatePool" | "lendKeys">) => {
    const app = buildApi({
      store,
      catalog: catalogOf(outfits.own),
      logger,
      env,
      webDir: WEB_DIR,
      checkQueue: () => queue.check(),
      ...access,
    });
    closers.push(() => app.close());
    return app;
  };
  let newAdminToken: string | undefined;
  let closing: Promise<void> | undefined;

  return {
    async listen(address) {
      if (env.LOOPYARD_ADMIN_TOKEN) await setFirstToken(store, env.LOOPYARD_ADMIN_TOKEN);
      const url = await serve({ authenticate: (token) => authenticate(store, token) }).listen(
        address,
      );
      // Made last: a token that is stored and then never shown would lock everybody out.
      newAdminToken ??= await makeFirstToken(store);
      return url;
    },
    async listenPrivate(path) {
      const token = newSecret();
      const app = serve({
        authenticate: async (given) => (secretsMatch(given, token) ? OWNER : undefined),
        privatePool,
        lendKeys: (keys, granted) => outfits.lend(keys, granted),
      });
      await rm(path, { force: true });
      await app.listen({ path });
      await chmod(path, 0o600);
      return { token };
    },
    get newAdminToken() {
      return newAdminToken;
    },
    makeLinkCode: () => makeLinkCode(store),
    running: work.running,
    drain: work.drain,
    isBusy: async () => privatePool !== undefined && hasUnfinishedTrials(store, privatePool),
    close: () => (closing ??= closeAll()),
  };
}
