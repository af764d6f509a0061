import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database } from "@loopyard/store";
import pg from "pg";

/** A new database, and a folder for its blobs. */
export interface Place {
  name: string;
  database: Database;
  dir: string;
  /** Measures on a second database of the same kind. */
  beside<Result>(measure: Measure<Result>): Promise<Result>;
}

type Measure<Result> = (place: Place) => Promise<Result>;

export async function onServer<Result>(server: string, use: (url: string) => Promise<Result>) {
  const name = `loopyard_bench_${randomUUID().replaceAll("-", "")}`;
  const url = Object.assign(new URL(server), { pathname: name }).href;
  const admin = new pg.Client(server);
  await admin.connect();
  try {
    await admin.query(`CREATE DATABASE ${name}`);
    return await use(url);
  } finally {
    await admin.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`).finally(() => admin.end());
  }
}

async function onPlace<Result>(
  server: string | undefined,
  measure: Measure<Result>,
): Promise<Result> {
  const dir = await mkdtemp(join(tmpdir(), "loopyard-bench-"));
  const on = (name: string, database: Database) =>
    measure({ name, database, dir, beside: (more) => onPlace(server, more) });
  try {
    if (server) return await onServer(server, (url) => on("PostgreSQL", { url }));
    return await on("PGlite", { folder: join(dir, "db") });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/** Measures on PGlite, and on PostgreSQL if `LOOPYARD_TEST_DATABASE_URL` names one. */
export async function onEachDatabase<Result>(measure: Measure<Result>): Promise<Result[]> {
  const server = process.env.LOOPYARD_TEST_DATABASE_URL;
  const embedded = await onPlace(undefined, measure);
  return server ? [embedded, await onPlace(server, measure)] : [embedded];
}
