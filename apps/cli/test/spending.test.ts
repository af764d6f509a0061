import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@loopyard/contract";
import { scriptedModel } from "@loopyard/gateway/testing";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  loopyard,
  newDataDir,
  ownersOf,
  sharedDataDir,
  startLoopyard,
  tinyTask,
} from "./support.ts";
import { teamVariables } from "./team.ts";

const LONG = { timeout: 400_000 };
const BUILTIN = ["--agent", "builtin", "--model", "anthropic/m", "--checkpoint", "round"];
const PRICES = "anthropic/m: { input: 1000, output: 0, cacheRead: 0, cacheWrite: 0 }";

/** Solves the tiny task in two calls, of ten cents each. */
function solver({ messages }) {
  const toolCalls = [{ name: "shell", input: { command: "touch a.txt b.txt" } }];
  return messages.length === 1 ? { toolCalls } : { text: "Done." };
}

async function provider(script = solver) {
  const model = await scriptedModel(script);
  onTestFinished(() => model.close());
  const prices = { LOOPYARD_PRICES: join(scratch({ "prices.yaml": PRICES }), "prices.yaml") };
  const keys = { ANTHROPIC_API_KEY: model.key, ANTHROPIC_BASE_URL: model.url };
  return { model, prices, env: { ...keys, ...prices } };
}

describe("a run with a model, on this machine", () => {
  const second = sharedDataDir();

  function home(env, { dataDir = newDataDir(), cwd = undefined } = {}) {
    const own = { LOOPYARD_DATA_DIR: dataDir, LOOPYARD_SANDBOX: "local", ...env };
    return { dataDir, cli: (args, more = {}) => loopyard(args, { cwd, env: { ...own, ...more } }) };
  }

  it("is refused before anything starts if it lacks a key, a model or a price", async () => {
    const { env } = await provider();
    const { cli, dataDir } = home(env);
    const refusals = [
      [["--agent", "builtin"], /--model: builtin needs a model/],
      [["--agent", "builtin", "--model", "m"], /provider\/name/],
      [["--agent", "builtin", "--model", "openai/m"], /OPENAI_API_KEY/],
      [["--agent", "builtin", "--model", "gemini/m"], /which gemini\/m does not/],
      [["--agent", "builtin", "--model", "anthropic/x", "--cost-limit", "5"], /has no price/],
      [["--agent", "nop", "--allow-host", "https://x/"], /--allow-host: .* is not a host/],
      [["--agent", "nop", "--loop", "./absent.mjs"], /--loop: Cannot load/],
    ];
    for (const [flags, message] of refusals) {
      expect(await cli(["run", tinyTask(), ...flags])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    }
    const dry = ["run", tinyTask(), ...BUILTIN, "--attempts", "4", "--dry-run", "--json"];
    const greatest = async (...flags) => (await cli([...dry, ...flags])).json().greatestCostUsd;
    expect(await greatest()).toBeNull();
    expect(await greatest("--cost-limit", "$2.50")).toBe(10);
    expect(await greatest("--cost-limit", "2.50", "--budget", "3")).toBe(3);
    expect(ownersOf(dataDir)).toEqual([]);
  });

  it("pauses on a refused key, goes on with a good one, and stores neither", LONG, async () => {
    const { model, env } = await provider((request) =>
      request.headers["x-api-key"] === model.key ? solver(request) : { status: 401 },
    );
    const stale = "a-stale-key-93Kd72Lq";
    const cwd = scratch({
      "p.mjs": 'export default { name: "terse", play: (round) => round.prompt("Go.") }',
      "prices.yaml": PRICES,
    });
    // These paths are relative to the command's working folder, which is not the owner's.
    const files = { LOOPYARD_PRICES: "prices.yaml", LOOPYARD_POLICIES: "p.mjs" };
    const { cli, dataDir } = home({ ...env, ...files }, { cwd });
    const flags = [...BUILTIN, "--loop", "./p.mjs", "--json"];
    const paused = await cli(["run", tinyTask(), ...flags], { ANTHROPIC_API_KEY: stale });
    expect(paused.status).toBe(1);
    const { id, ...run } = paused.json();
    expect(run).toMatchObject({ status: "paused", pauseReason: expect.stringContaining("401") });

    await cli(["runs", "resume", id]);
    const { trials, spent } = (await cli(["runs", "watch", id, "--json"])).json();
    expect(trials).toMatchObject([{ resolved: true, metrics: { tokens: model.sent } }]);
    expect(spent).toEqual({ tokens: 240, costUsd: expect.closeTo(0.2) });
    const { steps } = (await cli(["trials", "transcript", trials[0].id, "--json"])).json();
    expect(steps.slice(-3).map(({ message }) => message)).toEqual(["Go.", "", "Done."]);
    expect((await cli(["trials", "transcript", trials[0].id])).stdout).toContain("> shell {");

    const stored = readdirSync(dataDir, { recursive: true }).map((path) => join(dataDir, path));
    let read = 0;
    for (const file of stored) {
      // Folders cannot be read, and the database removes files as it closes.
      const bytes = await readFile(file).catch(() => undefined);
      if (bytes) read += 1;
      for (const key of [stale, model.key]) expect(bytes?.includes(key), file).toBeFalsy();
    }
    expect(read).toBeGreaterThan(100);

    const archive = join(scratch(), "run.tgz");
    await cli(["runs", "export", id, "--out", archive]);
    const elsewhere = home({}, { dataDir: second });
    expect((await elsewhere.cli(["runs", "import", archive, "--json"])).json().spent).toEqual(
      spent,
    );
  });

  it("ends at its budget, and says which trial that cut short", LONG, async () => {
    const busy = { toolCalls: [{ name: "shell", input: { command: "touch a.txt" } }] };
    const { model, env } = await provider(() => busy);
    const flags = ["--budget", "0.25", "--attempts", "3", "--concurrency", "1"];
    const { cli } = home(env, { dataDir: second });
    const { status, stdout } = await cli(["run", tinyTask(), ...BUILTIN, ...flags]);
    expect(status).toBe(1);
    expect(model.requests).toHaveLength(3);
    expect(stdout).toContain("cancelled: 1 scored, 2 cancelled");
    expect(stdout).toMatch(/1\/2 .* 360 +\$0\.30 .*cut-short/);
    expect(stdout).toContain("$0.30 of a budget of $0.25. The budget is used up.");
  });
});

describeWith(["postgres", "redis"], "a team's spending", () => {
  it("keeps to the admin's limits, caps and hosts, over two workers", LONG, async () => {
    let [underWay, most] = [0, 0];
    const { env: keys, prices } = await provider(async (request) => {
      most = Math.max(most, ++underWay);
      await sleep(700);
      underWay -= 1;
      return solver(request);
    });
    const stack = { ...(await teamVariables()), LOOPYARD_BLOB_DIR: scratch(), ...prices };
    const start = (args, env) =>
      startLoopyard(args, { env: { ...stack, LOOPYARD_DATA_DIR: newDataDir(), ...env } });
    const adminToken = "a-token-for-this-test-alone";
    const server = start(["serve", "--no-worker", "--port", "0"], {
      LOOPYARD_ADMIN_TOKEN: adminToken,
      LOOPYARD_DEFAULT_COST_LIMIT: "7",
      LOOPYARD_ALLOWED_HOSTS: "*.mirror.test",
    });
    const worker = ["worker", "--sandbox", "local", "--concurrency", "2"];
    const workers = [1, 2].map(() =>
      start(worker, { ...keys, LOOPYARD_PROVIDER_ANTHROPIC_CONCURRENCY: "1" }),
    );
    const [, url] = await server.shows(/listening on (\S+)\n/);
    const as =
      (token) =>
      (...args) =>
        loopyard(args, { env: { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: token } });
    const admin = as(adminToken);
    const { access } = new Client({ url, token: adminToken });
    const user = as((await access.createToken({ name: "ci", role: "submitter" })).token);
    await Promise.all(workers.map(({ shows }) => shows(/Worker ready/)));
    expect((await admin("workers", "--json")).json().items).toHaveLength(2);

    const run = (...flags) => user("run", tinyTask(), ...BUILTIN, "--json", ...flags);
    const dry = (await run("--dry-run", "--allow-host", "npm.mirror.test")).json();
    expect(dry).toMatchObject({ limits: { costUsd: 7 }, greatestCostUsd: 7 });
    expect((await run("--allow-host", "other.test")).stderr).toContain("LOOPYARD_ALLOWED_HOSTS");
    expect(await run("--model", "openai/gpt-4o")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--model: on the worker at .*OPENAI_API_KEY/),
    });

    const batch = (await run("--attempts", "4")).json();
    expect(batch.trials.map(({ resolved }) => resolved)).toEqual([true, true, true, true]);
    expect(batch.trials[0].manifest.limits.costUsd).toBe(7);
    expect(most).toBe(1);

    expect((await user("tokens", "cap", "ci", "none")).status).not.toBe(0);
    await admin("tokens", "cap", "ci", "0.85");
    const capped = (await run()).json();
    expect(capped).toMatchObject({
      status: "paused",
      pauseReason: expect.stringContaining("cap of $0.85"),
    });
    expect((await run()).stderr).toContain("monthly cap");
    await admin("tokens", "cap", "ci", "none");
    await user("runs", "resume", capped.id);
    const [trial] = (await user("runs", "watch", capped.id, "--json")).json().trials;
    expect(trial).toMatchObject({ resolved: true, metrics: { costUsd: expect.closeTo(0.3) } });
    expect((await user("spend", "--json")).json().items).toMatchObject([
      { name: "ci", tokens: 11 * 120, costUsd: expect.closeTo(1.1), capUsd: null },
    ]);
  });
});
