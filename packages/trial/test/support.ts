import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventBodySchema } from "@loopyard/contract";
import { outcomeOf } from "@loopyard/metrics";
import { openSandboxes, sandboxChoice } from "@loopyard/sandbox";
import { readTask } from "@loopyard/tasks";
import { describeWith, memoryBlobs, scratch } from "@loopyard/tooling/testing";
import { afterAll, describe, expect } from "vitest";
import { runTrial } from "../src/index.ts";

/** A TAP script for `sh`, in which the test `x` passes when the workspace has a file `x`. */
export const checks = (...tests) =>
  [
    `echo 1..${tests.length}; status=0`,
    ...tests.map(
      (test, n) =>
        `if [ -e ${test} ]; then echo "ok ${n + 1} - ${test}"; else printf 'not ok ${n + 1} - ${test}\\n  ---\\n  message: no file ${test}\\n  ...\\n'; status=1; fi`,
    ),
    "exit $status",
  ].join("\n");

/** The files of a task in which unit `a` has the tests `a1` and `a2`, and so on. */
export function shellTask(needs, { yaml = {}, units = {}, solved = true, files = {} } = {}) {
  const config = {
    format: 1,
    title: "Files",
    instruction: "Make the files.",
    environment: { image: "node:22-slim" },
    ...yaml,
    test: { command: "sh {files}", report: "tap", ...yaml.test },
    units: Object.entries(needs).map(([id, before]) => ({ id, needs: before, ...units[id] })),
  };
  const unitFiles = Object.keys(needs).flatMap((id) => [
    [`units/${id}/requirement.md`, `Make the files of ${id}.`],
    [`units/${id}/tests/test/${id}.sh`, checks(`${id}1`, `${id}2`)],
    ...(solved ? [1, 2].map((n) => [`units/${id}/solution/${id}${n}`, ""]) : []),
  ]);
  const all = {
    "task.yaml": JSON.stringify(config),
    "base/README": "Hello",
    ...Object.fromEntries(unitFiles),
    ...files,
  };
  return Object.fromEntries(Object.entries(all).filter(([, content]) => content !== null));
}

export const DIAMOND = { a: [], b: ["a"], c: ["a"], d: ["b", "c"] };

/** An agent that runs one script in each round, and the last one from then on. */
export const rounds = (...scripts) => ({
  kind: "command",
  command: [
    "case $LOOPYARD_ROUND in",
    ...scripts.map((script, n) => `${n + 1 < scripts.length ? n + 1 : "*"})\n${script}\n;;`),
    "esac",
  ].join("\n"),
});

/** Gives a function that runs trials in one kind of sandbox, with a trace in memory. */
export function engine(kind = "local") {
  const cacheDir = mkdtempSync(join(tmpdir(), "loopyard cache-"));
  const blobs = memoryBlobs();
  const installation = `test-${randomUUID()}`;
  const real = openSandboxes(sandboxChoice(kind, process.env), { blobs, cacheDir, installation });
  const calibrated = new Map();
  const once = async (key, compute) =>
    calibrated.get(key) ?? calibrated.set(key, await compute()).get(key);
  afterAll(async () => {
    const leaked = await real.reap(async () => false);
    rmSync(cacheDir, { recursive: true, force: true });
    expect(leaked).toBe(0);
  });

  return async function play(files, agent, options = {}) {
    const { events = [], onEvent, signal, wrap = (same) => same, parts, test, ...rest } = options;
    const { edit = (same) => same, ...spec } = rest;
    const nested = Object.entries(files).map(([path, content]) => [`task/${path}`, content]);
    const task = edit(await readTask(join(scratch(Object.fromEntries(nested), test), "task")));
    async function append(...added) {
      for (const event of added) await onEvent?.(event);
      events.push(
        ...added.map((event) => eventBodySchema.parse(JSON.parse(JSON.stringify(event)))),
      );
    }
    const endReason = await runTrial({
      spec: {
        id: randomUUID(),
        agent,
        attempt: 1,
        loop: {},
        checkpoint: "round",
        limits: {},
        ...spec,
      },
      task,
      trace: { events, append },
      sandboxes: wrap(real),
      blobs,
      calibrations: { once },
      upload: async () => [],
      cacheDir,
      signal: signal ?? new AbortController().signal,
      ...parts,
    });
    const ofType = (type) => events.filter((event) => event.type === type);
    const texts = (key) =>
      ofType("agent.exited").map((event) => blobs.stored.get(event[key]).toString());
    const ended = { type: "trial.ended", status: "scored", endReason, fault: null };
    return {
      ...outcomeOf([...events, ended]),
      events,
      ofType,
      blobs,
      prompts: texts("prompt"),
      logs: texts("log"),
    };
  };
}

/** The same suite for each kind of sandbox. */
export function inEachSandbox(name, suite) {
  describe(`${name}, local`, () => suite(engine("local"), "local"));
  describeWith(["docker"], `${name}, docker`, () => suite(engine("docker"), "docker"));
}
