// Real databases for the tests of the store and of all that is built on it.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runSpecSchema } from "@loopyard/contract";
import { describeWith } from "@loopyard/tooling/testing";
import pg from "pg";
import { afterAll, beforeAll, describe } from "vitest";
import * as stored from "../src/index.ts";

export async function sql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** An empty database on the test server. */
export async function createDatabase() {
  const server = process.env.LOOPYARD_TEST_DATABASE_URL as string;
  const name = `loopyard_${randomUUID().replaceAll("-", "")}`;
  await sql(server, `CREATE DATABASE ${name}`);
  // Not UTC, so that a time that is read without its offset shows.
  await sql(server, `ALTER DATABASE ${name} SET timezone = 'Asia/Tokyo'`);
  const url = new URL(server);
  url.pathname = name;
  return { url: url.href, drop: () => sql(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

export interface Backend {
  store: stored.Store;
  database: stored.Database;
  dir: string;
  team: boolean;
  /** Set for one of the two, where tests go that take the same path on both. */
  isMain: boolean;
}

/** Runs a suite on PGlite and on PostgreSQL. `backend` is filled in before its first test. */
export function onEachDatabase(name: string, suite: (backend: Backend) => void) {
  // PostgreSQL is the main one where there is one, since it is the quicker.
  const hasTeam = Boolean(
    process.env.LOOPYARD_TEST_DATABASE_URL && process.env.LOOPYARD_TEST_REDIS_URL,
  );
  const on = (team: boolean) => () => {
    const backend = { team, isMain: team === hasTeam } as Backend;
    let server: Awaited<ReturnType<typeof createDatabase>> | undefined;
    beforeAll(async () => {
      backend.dir = mkdtempSync(join(tmpdir(), "loopyard store-"));
      server = team ? await createDatabase() : undefined;
      backend.database = server ? { url: server.url } : { folder: join(backend.dir, "database") };
      const blobs = await stored.openFolderBlobs(join(backend.dir, "blobs"));
      backend.store = await stored.openStore({ database: backend.database, blobs });
    });
    afterAll(async () => {
      await backend.store?.close();
      await server?.drop();
      rmSync(backend.dir, { recursive: true, force: true });
    });
    suite(backend);
  };
  describe(`${name}, embedded`, on(false));
  describeWith(["postgres", "redis"], `${name}, as a team`, on(true));
}

export function viewOfTask(id: string, version: string) {
  const about = { title: id, instruction: "", language: null, domain: null, tags: [] };
  const size = { unitCount: 0, layerCount: 0, units: [] };
  return { id, version, ...about, ...size, hasSolution: false, hasBaseline: false };
}

/** A run of `nop`, in a pool of its own unless one is given, so that tests can share a database. */
export async function seedRun(
  store: stored.Store,
  { pool = `private:${randomUUID()}`, ...settings }: Record<string, unknown> = {},
) {
  await stored.saveTask(store, { view: viewOfTask("seed", "v1"), bundle: "b", authorId: null });
  const runId = await stored.createRun(store, {
    spec: runSpecSchema.parse({ tasks: ["seed"], agents: [{ kind: "nop" }], ...settings }),
    tasks: [{ id: "seed", version: "v1" }],
    agents: [
      {
        spec: { kind: "nop" },
        identity: { name: "nop", version: "1", simulated: false, uploads: [] },
      },
    ],
    submitterId: null,
    placement: { pool: pool as string, sandbox: { kind: "local", env: {} } },
  });
  const tickets = async () =>
    (await stored.admitTrials(store)).filter((ticket) => ticket.runId === runId);
  const claim = async () => {
    const [ticket] = await tickets();
    const claimed = ticket && (await stored.claimTrial(store, ticket, "test"));
    if (!claimed) throw new Error("there is nothing to claim");
    return claimed;
  };
  const view = async () => {
    const run = await stored.findRun(store, runId);
    if (!run) throw new Error("the run is lost");
    return run;
  };
  return { runId, pool: pool as string, tickets, claim, view };
}

/** Makes a lease overdue, as if its holder had been silent. */
export async function letLapse(store: stored.Store, { trialId }: stored.Lease) {
  const data = { leaseExpiresAt: new Date(Date.now() - 60_000) };
  await store.prisma.trial.update({ where: { id: trialId }, data });
}

/** The files of a task of two units, each a file that must hold the right word. */
export function tinyTask(id: string, title = "Two words") {
  const unit = (name: string) => ({
    [`${id}/units/${name}/requirement.md`]: `Write ${name} into ${name}.txt.`,
    [`${id}/units/${name}/tests/${name}.sh`]: `grep -q ${name} ${name}.txt # HIDDEN\n`,
    [`${id}/units/${name}/solution/${name}.txt`]: `${name} # HIDDEN\n`,
  });
  const manifest = {
    format: 1,
    title,
    instruction: "Write the words.",
    test: { command: "sh {files}", report: "exit-code" },
    units: [{ id: "one" }, { id: "two", needs: ["one"] }],
  };
  return {
    [`${id}/task.yaml`]: JSON.stringify(manifest),
    [`${id}/base/README`]: "Start here.\n",
    ...unit("one"),
    ...unit("two"),
  };
}
