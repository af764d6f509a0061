// Calibration for a job that covers all units: it finds out which test is whose.
import { BASELINE, Fault, type TestGraph, type Unit } from "@loopyard/contract";
import type { Graders } from "./graders.ts";
import type { Job } from "./jobs.ts";
import { referenceSteps, referenceWorkspace } from "./reference.ts";
import { downloadFault, endsWell, passes, runWhole, type WholeRun } from "./whole-run.ts";
import { endingOfRun } from "./whole-verdicts.ts";
import { changedWorkspace } from "./workspace.ts";

const FAILURES_SHOWN = 10;
const OUTPUT_QUOTED = 1500;

/** Gives the one unit that a test's folder, parameter or function points to, if there is one. */
export function ownerByName(units: readonly Unit[]): (test: string) => string | undefined {
  const indexOf = (kind: "names" | "functions") => {
    const owners = new Map<string, string | undefined>();
    for (const { id, testHints } of units) {
      for (const key of new Set(testHints?.[kind]))
        owners.set(key, owners.has(key) ? undefined : id);
    }
    return owners;
  };
  const [byName, byFunction] = [indexOf("names"), indexOf("functions")];
  return (test) => {
    const [, file = "", name = "", parameter = ""] =
      /^(.*?)::(?:\w+::)*(\w+)(?:\[(.*)\])?$/s.exec(test) ?? [];
    const folder = /(?:^|\/)tests\/([^/]+)\//.exec(file)?.[1] ?? file.split("/").at(-2) ?? "";
    // Any other test's parameter may be a unit's name by chance, as `test_sum[2]` would.
    const label = name === "test_unit" ? parameter : "";
    return byName.get(folder) ?? byName.get(label) ?? byFunction.get(name);
  };
}

function refusal(job: Job, run: WholeRun): Fault {
  if (run.downloadFailures.length > 0) return downloadFault(job, run);
  const failed = [...run.tests.values()]
    .filter(({ id, status }) => status === "failed" && id !== job.coversAll?.name)
    .map(
      ({ id, message }) => `the test ${JSON.stringify(id)} fails${message ? `: ${message}` : ""}`,
    );
  const detail = failed.slice(0, FAILURES_SHOWN).join("\n") || run.log.slice(-OUTPUT_QUOTED);
  return new Fault(
    "task",
    `calibration failed: after the whole solution, ${endingOfRun(job, run)}\n${detail}`.trim(),
  );
}

const skipsAny = ({ tests, banner = "" }: WholeRun) =>
  banner.includes("skipped") || [...tests.values()].some(({ status }) => status === "skipped");

/** The tests that pass on the reference. */
async function expectedTests(graders: Graders, job: Job): Promise<string[]> {
  const attempt = async () => runWhole(graders, job, await referenceWorkspace(graders), []);
  const { outage } = await graders.installed();
  const what = `What ${job.coversAll?.name} installs could not be downloaded ahead of time`;
  const unready = outage ? new Fault("infrastructure", `${what}: ${outage}`) : undefined;
  graders.finishesByScript = false;
  let run = await attempt();
  if (!endsWell(run) && graders.parts.task.wholeSolution) {
    const withPatches = run;
    graders.finishesByScript = true;
    run = await attempt().catch((error) => {
      if (unready) throw unready;
      throw withPatches.downloadFailures.length > 0 ? downloadFault(job, withPatches) : error;
    });
  }
  if (!endsWell(run)) throw unready ?? refusal(job, run);
  // A test that is skipped for want of a package would be asked of no agent.
  if (unready && skipsAny(run)) throw unready;
  if (run.downloadFailures.length > 0 && skipsAny(run)) throw downloadFault(job, run);
  const passed = [...run.tests.keys()].filter((test) => passes(run, test));
  return passed.length > 1 ? passed.filter((test) => test !== job.coversAll?.name) : passed;
}

/** Takes the solutions back, last first. A test belongs to the unit from which it keeps passing. */
async function ownersByReplay(graders: Graders, job: Job, tests: string[]) {
  const { task } = graders.parts;
  const steps = await referenceSteps(
    graders,
    task.units.map(({ id }) => id),
  );
  const owners = new Map<string, string>();
  let passing = tests;
  let count = steps.length;
  while (count > 0 && passing.length > 0) {
    const later = steps.slice(0, count);
    // A unit that is said to have no tests goes with the next one that has.
    count = task.units.slice(0, count - 1).findLastIndex((unit) => unit.tests) + 1;
    if (later.slice(count).every(({ changes }) => changes.length === 0)) continue;
    const changes = later.slice(0, count).flatMap((step) => step.changes);
    const run = await runWhole(graders, job, changedWorkspace(task, changes), passing);
    for (const test of passing) if (!passes(run, test)) owners.set(test, later.at(-1)?.unit ?? "");
    passing = passing.filter((test) => !owners.has(test));
  }
  return owners;
}

export async function assignTests(graders: Graders, job: Job): Promise<TestGraph> {
  const { task, sandboxes } = graders.parts;
  if (job.placed && sandboxes.kind !== "docker") {
    throw new Fault(
      "task",
      `${job.coversAll?.name} runs only in a container: use the docker sandbox`,
    );
  }
  const tests = await expectedTests(graders, job);
  const byName = ownerByName(task.units);
  const unnamed = tests.filter((test) => !byName(test));
  const replayed = unnamed.length > 0 ? await ownersByReplay(graders, job, unnamed) : undefined;
  const owned = new Map<string, string[]>();
  for (const test of tests) {
    const owner = byName(test) ?? replayed?.get(test) ?? BASELINE;
    const own = owned.get(owner) ?? [];
    owned.set(owner, own);
    own.push(test);
  }
  if (!task.units.some(({ id }) => owned.has(id))) {
    throw new Fault(
      "task",
      `calibration failed: all that ${job.coversAll?.name} checks passes on the untouched workspace`,
    );
  }
  return {
    calibrated: true,
    ...(graders.finishesByScript && { finishesByScript: true }),
    baseline: owned.get(BASELINE) ?? null,
    units: task.units.map(({ id, needs }) => ({
      id,
      needs,
      tests: owned.get(id) ?? null,
      retires: [],
    })),
  };
}
