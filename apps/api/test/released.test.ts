// Each folder of released/ holds what a version stored and answered; see released/record.js.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PGlite } from "@electric-sql/pglite";
import { openFolderBlobs, openStore } from "@loopyard/store";
import { createDatabase, sql } from "@loopyard/store/testing";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { writeBlankDatabase } from "../../../packages/store/src/database/blank.ts";
import { breaksBetween } from "./released/promises.ts";
import { serve } from "./support.ts";

const FOLDER = fileURLToPath(new URL("released", import.meta.url));
const VERSIONS = readdirSync(FOLDER).filter((name) => /^\d/.test(name));
const read = (version, name) => readFileSync(join(FOLDER, version, name));

async function served(database, blobDir = scratch()) {
  const store = await openStore({ database, blobs: await openFolderBlobs(blobDir) });
  onTestFinished(() => store.close());
  return serve({ store });
}

async function newDatabase() {
  const { url, drop } = await createDatabase();
  onTestFinished(async () => void (await drop()));
  return { url };
}

describe.each(VERSIONS)("what version %s left", (version) => {
  const { run, answers } = JSON.parse(read(version, "answers.json"));
  const dump = read(version, "database.sql").toString();

  async function opensWhole(database) {
    const blobs = scratch();
    execFileSync("tar", ["-xzf", join(FOLDER, version, "blobs.tar.gz"), "-C", blobs]);
    const api = await served(database, blobs);
    for (const [path, answer] of Object.entries(answers)) {
      expect((await api.get(path)).body, path).toMatchObject(answer);
    }
    // An export reads every blob of the run.
    const exported = await api.send(`/v1/runs/${run}/export`);
    expect([exported.status, (await exported.arrayBuffer()).byteLength > 0]).toEqual([200, true]);
    return api;
  }

  it("opens in the embedded database, and its programs still work", async () => {
    const folder = join(scratch(), "database");
    await writeBlankDatabase(folder);
    const database = await PGlite.create(folder);
    await database.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    await database.exec(dump).finally(() => database.close());
    const { get } = await opensWhole({ folder });
    const [released, current] = [read(version, "openapi.json"), await get("/openapi.json")];
    expect([...breaksBetween(JSON.parse(released), current.body)]).toEqual([]);
  });

  describeWith(["postgres"], "in PostgreSQL", () => {
    it("opens", async () => {
      const database = await newDatabase();
      await sql(database.url, dump);
      await opensWhole(database);
    });

    it("is imported from its export, with the same scores and traces", async () => {
      const { get, post } = await served(await newDatabase());
      expect((await post("/v1/runs/import", read(version, "run.tar.gz"))).status).toBe(201);
      for (const path of Object.keys(answers).filter((path) => path.startsWith("/v1/trials/"))) {
        expect((await get(path)).body, path).toMatchObject(answers[path]);
      }
    });
  });
});

describe("a change to the API", () => {
  const submit = (api) => api.paths["/v1/runs"].post;
  const schemaOf = (api, { content }) => {
    const { schema } = content["application/json"];
    return api.components.schemas[schema.$ref?.split("/").at(-1)] ?? schema;
  };
  const spec = (api) => schemaOf(api, submit(api).requestBody);
  const run = (api) => schemaOf(api, submit(api).responses[202]);
  function breaksOf(change) {
    const [released, changed] = [0, 1].map(() => JSON.parse(read(VERSIONS[0], "openapi.json")));
    change(changed);
    return [...breaksBetween(released, changed)].join("\n");
  }

  it.each([
    ["POST /v1/runs is gone", (api) => delete api.paths["/v1/runs"].post],
    ["needs admin", (api) => Object.assign(submit(api), { "x-role": "admin" })],
    ["idempotency-key is gone", (api) => submit(api).parameters.pop()],
    ["now needs name", (api) => spec(api).required.push("name")],
    ["no longer takes round", (api) => spec(api).properties.checkpoint.enum.pop()],
    ["attempts has a stricter maximum", (api) => spec(api).properties.attempts.maximum--],
    [".id is gone", (api) => delete run(api).properties.id],
    ["may now lack id", (api) => run(api).required.shift()],
    [
      ".id may now be null",
      (api) => Object.assign(run(api).properties.id, { type: ["string", "null"] }),
    ],
  ])("is a break when %s", (message, change) => expect(breaksOf(change)).toContain(message));

  it("is none when it only adds", () => {
    const add = (api) => {
      api.paths["/v1/novel"] = api.paths["/v1/runs"];
      for (const { properties } of [spec(api), run(api)]) properties.novel = { type: "string" };
      spec(api).properties.attempts.maximum++;
      run(api).properties.status.enum.push("novel");
    };
    expect(breaksOf(add)).toBe("");
  });
});
