import { createDatabase, sql } from "@loopyard/store/testing";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { redisPrefix } from "../../worker/src/queue/bull.ts";

/** The variables of a new team. Its database and its keys in Redis go when the test ends. */
export async function teamVariables() {
  const database = await createDatabase();
  const REDIS_URL = process.env.LOOPYARD_TEST_REDIS_URL as string;
  onTestFinished(async () => {
    // A process that refused to start has made no tables.
    const installations = await sql(database.url, `SELECT key FROM "Installation"`).catch(() => []);
    const redis = new Redis(REDIS_URL);
    for (const { key } of installations) {
      for (const name of await redis.keys(`${redisPrefix(key)}:*`)) await redis.del(name);
    }
    redis.disconnect();
    await database.drop();
  });
  return { DATABASE_URL: database.url, REDIS_URL };
}
