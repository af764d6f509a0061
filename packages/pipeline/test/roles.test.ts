import { LABELS, parseInput, partsOfLoop, runSpecSchema } from "@loopyard/contract";
import { describe, expect, it } from "vitest";
import { forbiddenIn, limitsOf, refusalOf } from "../src/roles/controls.ts";
import { Labels } from "../src/roles/labels.ts";
import { answerIn } from "../src/roles/prompts.ts";
import { reproductionOf } from "../src/roles/reproduction.ts";

it("moves a label only along the state machine", async () => {
  const legal = [];
  for (const from of [null, ...LABELS]) {
    for (const to of LABELS) {
      const labels = new Labels(
        { record: async (move) => legal.push(`${move.from}>${move.to}`) },
        from,
      );
      const hasMoved = await labels.move(to, 1, "").then(
        () => true,
        () => false,
      );
      expect(labels.current).toBe(hasMoved ? to : from);
    }
  }
  expect(legal.join(" ")).toBe(
    "null>ready ready>in-progress in-progress>review in-progress>failed review>done review>failed done>ready failed>revise revise>in-progress",
  );
});

describe("the controls", () => {
  const controlOf = (path, target?, settings?) =>
    forbiddenIn([{ path, target }], limitsOf(settings))[0]?.control;

  it.each([
    [".github/workflows/ci.yml", "ci"],
    [".gitlab-ci.yml", "ci"],
    ["ops/Jenkinsfile", "ci"],
    ["app/.env", "sensitive"],
    [".env.production", "sensitive"],
    ["certs/server.pem", "sensitive"],
    ["vendor/x/.git/HEAD", "workspace"],
    [".GIT/config", "workspace"],
    [".env.example", undefined],
    [".gitignore", undefined],
    [".github/ISSUE_TEMPLATE.md", undefined],
    ["src/key.js", undefined],
  ])("put %s under %s", (path, control) => {
    expect(controlOf(path)).toBe(control);
  });

  it("tell a link that leaves the workspace from one that does not", () => {
    const targets = ["/tmp", "../..", "../../x", "here/../x", "../b/c", "./c", "..c"];
    expect(targets.filter((target) => controlOf("a/link", target))).toEqual(targets.slice(0, 4));
  });

  it("take further paths, and exceptions, from the run", () => {
    const settings = { sensitive: ["db/migrations"], allow: ["test/**"] };
    expect(controlOf("db/migrations/1.sql", undefined, settings)).toBe("sensitive");
    expect(controlOf("test/server.pem", undefined, settings)).toBeUndefined();
    expect(controlOf("test/link", "/tmp", settings)).toBe("workspace");
  });

  it("refuse a patch just over each limit, and not at it", async () => {
    const files = ["a", "b"].map((path) => ({
      path,
      bytes: 10,
      added: 2,
      removed: 1,
      addsSecret: false,
    }));
    const refusal = async (settings) =>
      (await refusalOf(files, async () => ({ files }), limitsOf(settings)))?.what;
    expect(await refusal({ maxFiles: 2, maxBytes: 20, maxLines: 6 })).toBeUndefined();
    expect(await refusal({ maxFiles: 1 })).toContain("2 files");
    expect(await refusal({ maxBytes: 19 })).toContain("20 bytes");
    expect(await refusal({ maxLines: 5 })).toContain("6 changed lines");
    files[1].addsSecret = true;
    expect(await refusal({})).toContain("secret");
    expect(await refusal({ allow: ["b"] })).toBeUndefined();
  });
});

it("takes a reproduction as met only when its tests are seen to pass", () => {
  const test = (file, name, status) => ({ file, test: name, status });
  const old = test("old", "t", "failed");
  expect(reproductionOf(["new"], [old], [old, test("new", "t", "passed")])).toBeUndefined();
  for (const first of ["t", ""]) {
    const { failingIn } = reproductionOf(["new"], [old], [old, test("new", first, "failed")]);
    const runs = [
      [],
      [test("new", "t", "skipped")],
      [test("new", "", "failed")],
      [old, test("new", "t", "passed")],
    ];
    expect(runs.map((run) => failingIn(run).length)).toEqual([1, 1, 1, 0]);
  }
});

it("reads a report's last verdict, and none from the middle of a sentence", () => {
  const reports = [
    "**Verdict:** FAIL",
    "VERDICT: fail\nOn reflection:\n## VERDICT: pass",
    "No verdict: fail is too harsh",
  ];
  expect(reports.map((report) => answerIn(report, "verdict"))).toEqual(["fail", "pass", undefined]);
});

describe("the settings", () => {
  const parse = (loop) =>
    parseInput(runSpecSchema, { tasks: ["t"], agents: [{ kind: "nop" }], loop });

  it.each([
    [{ pipeline: { atempts: 2 } }, /loop\.pipeline.*attempts/s],
    [{ pipeline: { attempts: 0 } }, /loop\.pipeline\.attempts/],
    [{ pipeline: { allow: ["../x"] } }, /loop\.pipeline\.allow\[0\]/],
    [{ gateTests: { command: "make check" } }, /loop\.gateTests\.report.*required/s],
    [{ gateTests: { report: "tap" } }, /loop\.gateTests\.command.*required/s],
  ])("name what is wrong with %j", (loop, message) => {
    expect(() => parse(loop)).toThrow(message);
  });

  it("set an entry apart only where they have an effect", () => {
    const settings = { pipeline: { attempts: 2 }, gateTests: { timeout: "60s" } };
    expect(partsOfLoop({ policy: "goal", ...settings })).toEqual({});
    expect(partsOfLoop({ policy: "pipeline", ...settings })).toEqual(settings);
    const idle = { gate: "baseline", pipeline: {}, gateTests: {} };
    expect(partsOfLoop({ policy: "pipeline", ...idle })).toEqual({});
    expect(partsOfLoop({ policy: "goal", ...idle })).toEqual({ gate: "baseline" });
  });
});
