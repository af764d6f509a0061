import type { TestJob, Unit } from "@loopyard/contract";
import { type Files, scriptFile } from "../files.ts";
import { keptInstalls } from "./downloads.ts";
import { goingOn, mayStopEarly } from "./going-on.ts";
import type { ListedUnit } from "./units.ts";

export const SCRIPT = "run-tests.sh";
export const TESTS = "tests";

const VARIABLES = { TEST_DIR: "/tests", UNIT_TEST_DIR: "/tests", REPO_DIR: "/workspace" };

/** The one job that tests every unit. */
export async function readJob(
  files: Files,
  timeoutMs: number,
  env: Record<string, string>,
): Promise<TestJob> {
  const script = await files.script(SCRIPT);
  const base = files.all.filter(({ path }) => /^base(\/|$)/.test(path));
  const assets = { folder: "/task-assets", files: [scriptFile(SCRIPT, script), ...base] };
  const hooked = mayStopEarly(script) ? await goingOn(files, TESTS) : undefined;
  return {
    files: [],
    targets: [],
    command: `bash /task-assets/${SCRIPT} 2>&1`,
    env: { ...env, ...VARIABLES },
    placed: [assets, { folder: "/tests", files: files.under(TESTS) }],
    report: "pytest",
    timeoutMs,
    setupTimeoutMs: timeoutMs,
    parallel: false,
    coversAll: {
      name: SCRIPT,
      goingOn: hooked && [assets, { folder: "/tests", files: hooked }],
      kept: keptInstalls(script),
      authored: { command: "python3 -m pytest -rA -v {files}", targets: ["agent_tests/test_.py"] },
    },
  };
}

/** The names that tie tests to the unit: its own, and those in its folder's test file. */
export async function hintsOf(files: Files, { id, slug }: ListedUnit): Promise<Unit["testHints"]> {
  const names = [...new Set([id, slug])];
  const path = names
    .map((name) => `${TESTS}/${name}/test_outputs.py`)
    .find((one) => files.has(one));
  const text = path ? await files.script(path) : "";
  const functions = [...text.matchAll(/^[ \t]*(?:async )?def (test\w*)/gm)];
  return { names, functions: functions.flatMap(([, name]) => name ?? []) };
}
