import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@loopyard/contract";
import { describeWith, s3Variables, scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished } from "vitest";
import type { Finding } from "../src/doctor/finding.ts";
import { judgeNode } from "../src/doctor/host.ts";
import { judgeAddress } from "../src/doctor/server.ts";
import { silentPlace, vacantPlace, webServer } from "./listeners.ts";
import { eventually, loopyard, newDataDir, startLoopyard, withoutDocker } from "./support.ts";

const ADMIN = "a-token-for-the-doctor-tests";

/** Each finding by its name, as one line. */
async function doctor(env: Record<string, string>) {
  const outcome = await loopyard(["doctor", "--json"], {
    env: { LOOPYARD_SANDBOX: "local", ...env },
  });
  const { ok, findings }: { ok: boolean; findings: Finding[] } = outcome.json();
  expect(outcome.status).toBe(ok ? 0 : 1);
  const lines = findings.map(({ name, status, detail, remedy }) => {
    expect(remedy === null).toBe(status === "ok" || status === "skipped");
    return [name, `${status}: ${detail}. ${remedy}`];
  });
  return { ...Object.fromEntries(lines), ok, all: outcome.stdout + outcome.stderr };
}

const like = (pattern: RegExp) => expect.stringMatching(pattern);

async function serve() {
  const LOOPYARD_DATA_DIR = newDataDir();
  const server = startLoopyard(["serve", "--port", "0", "--sandbox", "local"], {
    env: { LOOPYARD_DATA_DIR, LOOPYARD_ADMIN_TOKEN: ADMIN },
  });
  const [, url = ""] = await server.shows(/listening on (\S+)\n/);
  const ask = (LOOPYARD_TOKEN: string, LOOPYARD_SERVER = url) =>
    doctor({ LOOPYARD_SERVER, LOOPYARD_TOKEN });
  return { ...server, url, ask, home: { LOOPYARD_DATA_DIR } };
}

it("passes a new machine, and leaves nothing on it", async () => {
  const dir = scratch();
  const args = ["doctor", "--sandbox", "local", "--data-dir", join(dir, "data")];
  const { status, stdout } = await loopyard(args);
  expect([status, stdout]).toEqual([0, like(/ok +data-folder .* does not exist yet.*\nReady/s)]);
  expect(readdirSync(dir)).toEqual([]);
});

it("names all that a machine lacks at once", async () => {
  const dir = scratch({ file: "" });
  const env = { PATH: dir, LOOPYARD_DATA_DIR: join(dir, "file"), LOOPYARD_SANDBOX: "docker" };
  expect(await doctor({ ...env, ...withoutDocker() })).toMatchObject({
    ok: false,
    git: like(/^warning: not on the PATH/),
    docker: like(/^broken: Docker does not answer at .*absent.sock.*set DOCKER_HOST/),
    container: like(/^skipped/),
    "data-folder": like(/^broken: .*file is not a folder/),
    blobs: like(/^broken/),
  });
  const half = await doctor({ REDIS_URL: `redis://${await vacantPlace()}` });
  expect(half.settings).toMatch(/^broken: REDIS_URL is set but DATABASE_URL is not/);
});

it("judges Node's version, and an address without TLS", () => {
  const nodes = ["v20.9.0", "v20.19.0", "v100.0.0"].map((version) => judgeNode(version, "linux"));
  expect(nodes.map(({ status }) => status)).toEqual(["broken", "ok", "ok"]);
  const urls = ["http://ci.test", "https://ci.test", "http://[::1]:7878"];
  expect(urls.map((url) => judgeAddress(url).status)).toEqual(["warning", "ok", "ok"]);
});

it("ends when nothing answers, and shows no secret", async () => {
  const place = await silentPlace();
  const [team, remote] = await Promise.all([
    doctor({
      LOOPYARD_SANDBOX: "docker",
      DOCKER_HOST: `tcp://${place}`,
      DATABASE_URL: `postgres://ann:hunter2@${place}/evals`,
      REDIS_URL: `redis://:hunter2@${place}`,
    }),
    webServer(({ headers }, response) => {
      const problem = { type: "about:blank", title: "No", status: 401 };
      response.writeHead(401, { "content-type": "application/problem+json" });
      response.end(JSON.stringify({ ...problem, detail: `got ${headers.authorization}` }));
    }).then((url) => doctor({ LOOPYARD_SERVER: url, LOOPYARD_TOKEN: "hunter2" })),
  ]);
  const late = like(/^broken: .*no answer in/);
  expect(team).toMatchObject({ docker: like(/^broken/), postgres: late, redis: late });
  expect(remote.token).toMatch(/^broken: got Bearer \*\*\*/);
  expect(team.all + remote.all).not.toContain("hunter2");
});

it("checks a server, a token and the workers, and the owner of a data folder", async () => {
  const { url, ask, home, child } = await serve();
  const { access, workers } = new Client({ url, token: ADMIN });
  const ready = expect.objectContaining({ pool: "shared", state: "ready" });
  await eventually(async () => expect((await workers.list()).items).toContainEqual(ready));
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const viewer = await access.createToken({ name: "screen", role: "viewer" });
  const expiring = await access.createToken({ name: "ci", role: "submitter", expiresAt });
  const stranger = await webServer((_, response) => response.writeHead(404).end());
  const answers = await Promise.all([
    ask(ADMIN),
    ask(""),
    ask("not-the-token"),
    ask(viewer.token),
    ask(expiring.token),
    ask(ADMIN, `${url}/v1`),
    ask(ADMIN, stranger),
    ask(ADMIN, `http://${await vacantPlace()}`),
    doctor(home),
  ]);
  expect(answers).toMatchObject([
    { ok: true, token: like(/^ok: .*admin/), workers: like(/^ok: 1 worker ready/) },
    { server: like(/^ok/), token: like(/^broken: set LOOPYARD_TOKEN/), workers: like(/^skipped/) },
    { ok: false, server: like(/^ok/), token: like(/^broken: .*tokens create/) },
    { ok: true, token: like(/^warning: .*not submit/) },
    { ok: true, token: like(/^warning: .*expires/) },
    { server: like(/^broken: .*no API under that path/) },
    { server: like(/^broken: .*does not answer as a Loopyard server/), token: like(/^skipped/) },
    { server: like(/^broken: .*ECONNREFUSED/) },
    { ok: true, owner: like(new RegExp(`^ok: process ${child.pid} `)) },
  ]);

  child.kill("SIGSTOP");
  onTestFinished(() => void child.kill("SIGCONT"));
  expect((await doctor(home)).owner).toMatch(/^broken: .*does not answer/);
});

describeWith(["docker"], "doctor, with Docker", () => {
  it("tries the sidecar's image in a container, and pulls nothing", async () => {
    const withImage = (LOOPYARD_SIDECAR_IMAGE: string) =>
      doctor({ LOOPYARD_SANDBOX: "docker", LOOPYARD_SIDECAR_IMAGE });
    const images = ["node:22-slim", "busybox:stable", "loopyard-absent:1"];
    expect(await Promise.all(images.map(withImage))).toMatchObject([
      { ok: true, docker: like(/^ok/), container: like(/^(ok|warning)/) },
      { ok: false, container: like(/^broken: .*LOOPYARD_SIDECAR_IMAGE/) },
      { "sidecar-image": like(/^warning: .*docker pull/), container: like(/^skipped/) },
    ]);
  });
});

describeWith(["s3"], "doctor, with S3", () => {
  it("tries the bucket", async () => {
    const env = { ...s3Variables(), LOOPYARD_DATA_DIR: newDataDir() };
    const [right, wrong] = await Promise.all([
      doctor(env),
      doctor({ ...env, LOOPYARD_BLOB_URL: "s3://no-such-bucket" }),
    ]);
    expect(right.blobs).toMatch(/^ok: s3:/);
    expect(wrong.blobs).toMatch(/^broken: .*no-such-bucket/);
    expect(existsSync(env.LOOPYARD_DATA_DIR)).toBe(false);
  });
});
