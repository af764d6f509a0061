// Records what this version stores and answers, in a folder named after it, for every later version
// to open. Needs a build, Docker with busybox:stable, pg_dump, and the tests' PostgreSQL and Redis.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import pg from "pg";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const { version } = JSON.parse(readFileSync(near("../../../../package.json"), "utf8"));
const [out, loopyard] = [near(version), near("../../../cli/bin/loopyard.js")];
const { PATH, DOCKER_HOST, LOOPYARD_TEST_DATABASE_URL, LOOPYARD_TEST_REDIS_URL } = process.env;
const TOKEN = "a-token-of-the-recorded-database";

const unit = (id) => ({
  [`words/units/${id}/requirement.md`]: `Write ${id} into ${id}.txt.\n`,
  [`words/units/${id}/tests/${id}.sh`]: `grep -q ${id} ${id}.txt\n`,
  [`words/units/${id}/solution/${id}.txt`]: `${id}\n`,
});
const FILES = {
  "words/task.yaml": JSON.stringify({
    ...{ format: 1, title: "Two words", instruction: "Write the words." },
    environment: { image: "busybox:stable" },
    test: { command: "sh {files}", report: "exit-code" },
    units: [{ id: "one" }, { id: "two", needs: ["one"] }],
  }),
  "words/base/README": "Start here.\n",
  ...unit("one"),
  ...unit("two"),
  // It finishes a unit, and breaks it in the next round.
  "agent/run.sh": "[ $LOOPYARD_ROUND = 1 ] && echo one >one.txt || echo élan >one.txt\n",
  "run.yaml": JSON.stringify({
    tasks: ["./words"],
    agents: [
      { kind: "oracle" },
      { kind: "command", name: "breaker", dir: "agent", command: "sh $LOOPYARD_AGENT_DIR/run.sh" },
    ],
    loop: { rounds: 2 },
    matrix: { feedback: ["none", "names"] },
  }),
};

async function record(dir, database, url) {
  const env = { PATH, HOME: dir, LOOPYARD_TOKEN: TOKEN };
  const command = (...args) =>
    execFileSync(process.execPath, [loopyard, ...args, "--server", url], { cwd: dir, env });
  const get = async (path) => {
    const answer = await fetch(url + path, { headers: { authorization: `Bearer ${TOKEN}` } });
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
    return answer.json();
  };
  const save = (name, json) => writeFileSync(join(out, name), `${JSON.stringify(json)}\n`);

  const { id, trials } = JSON.parse(command("run", "--file", "run.yaml", "--json"));
  command("runs", "export", id, "--out", join(out, "run.tar.gz"));
  const views = ["", "/events?limit=1000", "/timeline", "/trajectory"];
  const paths = [
    ...["/v1/tasks/words", `/v1/runs/${id}`, "/v1/leaderboard"],
    ...trials.flatMap((trial) => views.map((view) => `/v1/trials/${trial.id}${view}`)),
  ];
  const answers = {};
  for (const path of paths) answers[path] = await get(path);
  save("answers.json", { token: TOKEN, run: id, answers });
  save("openapi.json", await get("/openapi.json"));

  // Workers and their images belong to this machine, and an image holds others' programs.
  const left = ["Worker", "PreparedImage", "ImageUse"].map(
    (name) => `--exclude-table-data="${name}"`,
  );
  const flags = ["--inserts", "--no-owner", "--no-privileges", ...left];
  const dump = execFileSync("pg_dump", [...flags, database], { encoding: "utf8" });
  // Comments name this machine's server, and only psql knows the lines with a backslash.
  const statements = dump.replace(/^(--|\\(un)?restrict ).*\n/gm, "").replace(/\n{2,}/g, "\n");
  writeFileSync(join(out, "database.sql"), statements);
  const tar = (...args) => execFileSync("tar", args, { cwd: join(dir, "blobs"), encoding: "utf8" });
  const exported = tar("--list", "--file", join(out, "run.tar.gz"));
  const blobs = readdirSync(join(dir, "blobs"), { recursive: true }).filter((path) =>
    exported.includes(/[0-9a-f]{60,}$/.exec(path)?.[0]),
  );
  tar("--create", "--gzip", "--numeric-owner", "--file", join(out, "blobs.tar.gz"), ...blobs);
}

// It fails if the folder is there: what a released version wrote is never written again.
mkdirSync(out);
const dir = mkdtempSync(join(tmpdir(), "loopyard-record-"));
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
}
const name = `loopyard_${randomBytes(8).toString("hex")}`;
const database = Object.assign(new URL(LOOPYARD_TEST_DATABASE_URL), { pathname: name }).href;
const admin = new pg.Client(LOOPYARD_TEST_DATABASE_URL);
await admin.connect();
await admin.query(`CREATE DATABASE ${name}`);
const server = spawn(process.execPath, [loopyard, "serve", "--port", "0", "--data-dir", dir], {
  stdio: ["ignore", "pipe", "inherit"],
  env: {
    ...{ PATH, DOCKER_HOST, DATABASE_URL: database, REDIS_URL: LOOPYARD_TEST_REDIS_URL },
    ...{ LOOPYARD_ADMIN_TOKEN: TOKEN, LOOPYARD_LOG_LEVEL: "error" },
  },
});
try {
  for await (const line of createInterface(server.stdout)) {
    await record(dir, database, /http:\S+/.exec(line)[0]);
    break;
  }
} finally {
  if (server.kill()) await once(server, "exit");
  await admin.query(`DROP DATABASE ${name} WITH (FORCE)`).finally(() => admin.end());
  rmSync(dir, { recursive: true });
}
