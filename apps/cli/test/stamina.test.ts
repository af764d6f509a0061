import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "@loopyard/gateway/testing";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished } from "vitest";
import { loopyard, newDataDir } from "./support.ts";

it("refuses too many turns, and writes nothing", async () => {
  const cwd = scratch();
  const { status, stderr } = await loopyard(
    ["stamina", "generate", "--turns", "2001", "--out", "x"],
    { cwd },
  );
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain("a whole number from 1 to 2000");
});

it("stops a model at its budget, and keeps the changes that were paid for", async () => {
  const renames = [
    { kind: "rename-entity", entity: "permits", to: "licences" },
    { kind: "rename-entity", entity: "orders", to: "sales" },
  ];
  const model = await scriptedModel(() => ({
    text: JSON.stringify(renames[model.requests.length - 1]),
    usage: { input: 1000, output: 0 },
  }));
  onTestFinished(() => model.close());
  const cwd = scratch({ "prices.yaml": "anthropic/m: { input: 1000, output: 0 }" });
  const TMPDIR = scratch();
  const flags = ["--seed", "7", "--model", "anthropic/m", "--budget", "1.50", "--out", "x"];
  const env = { ...model.env, LOOPYARD_PRICES: "prices.yaml", TMPDIR };
  const { status, stderr } = await loopyard(["stamina", "generate", ...flags], { cwd, env });
  expect(stderr).toMatch(/2 calls of anthropic\/m cost \$2\.00.*budget of \$1\.50 is spent/s);
  expect([status, model.requests.length, readdirSync(cwd)]).toEqual([1, 2, ["prices.yaml"]]);
  const [, kept] = /changes so far are in (.+)\. To go on/.exec(stderr);
  expect(readFileSync(join(kept, "seed-7.jsonl"), "utf8")).toMatch(/licences.*\n.*sales/);
});

it("stores a preset as a suite, of the tasks that generate writes", async () => {
  const cwd = scratch();
  const size = ["--preset", "short", "--turns", "1", "--json"];
  const [suite, one] = await Promise.all([
    loopyard(["stamina", "suite", ...size, "--out", "all", "--data-dir", newDataDir()], { cwd }),
    loopyard(["stamina", "generate", ...size, "--seed", "5", "--out", "one"], { cwd }),
  ]);
  const { name, tasks } = JSON.parse(suite.stdout);
  expect([name, readdirSync(join(cwd, "all")).length]).toEqual(["stamina-short", 5]);
  expect(tasks.at(-1)).toEqual({ id: "stamina-1-seed-5", version: JSON.parse(one.stdout).version });
});
