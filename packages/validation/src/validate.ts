import type { BlobStore, Task } from "@loopyard/contract";
import {
  blameLack,
  checkAsks,
  equip,
  type GraderParts,
  Graders,
  type Granted,
  grantFlags,
  hasSolution,
} from "@loopyard/grader";
import type { SandboxProvider } from "@loopyard/sandbox";
import { Ancestry } from "./ancestry.ts";
import { checkEdges } from "./edges.ts";
import { type Check, Validation } from "./findings.ts";
import { flakyTests, testSet } from "./flaky.ts";
import { isTaskFault, Lab } from "./lab.ts";
import { checkLeaks } from "./leaks/check.ts";
import { calibrateIn } from "./reference.ts";
import { applicablePart } from "./solutions.ts";
import { checkChanges, checkHarmless, checkSettings } from "./static.ts";
import { checkSteps } from "./steps.ts";
import { checkUnsolved } from "./unsolved.ts";

export interface Means {
  sandboxes: SandboxProvider;
  blobs: BlobStore;
  /** Labels the sandboxes. */
  owner: string;
  signal: AbortSignal;
}

export interface ValidationOptions extends Means, Granted {
  /** How many more times every test runs on the whole reference. */
  repeats: number;
  onStep?(step: string): void;
}

const byAFlag = (words: string[]) => `Validate it with ${grantFlags(words)}`;

const OF_SOLUTIONS: Check[] = ["reference", "ancestors", "missing-edge"];
/** A test that fails under the reference runs this often at least, to tell wrong from flaky. */
const RUNS_OF_A_FAILURE = 3;

async function checkTests(lab: Lab, found: Validation, { repeats, onStep }: ValidationOptions) {
  const { task } = lab.graders.parts;
  const ancestry = new Ancestry(task);
  const isSolved = hasSolution(task);
  if (isSolved) onStep?.("running the reference");
  const { graph, problems, failures } = await calibrateIn(lab, found);
  const tested = lab.testedUnits;
  if (isSolved) {
    const lists = [graph.baseline, ...graph.units.map(({ tests }) => tests)];
    found.testCount = lists.reduce((sum, tests) => sum + (tests?.length ?? 0), 0);
  }

  onStep?.(`running the tests on ${isSolved ? "partial solutions" : "the untouched workspace"}`);
  // All at once, since the workspace after one unit is often that before another.
  await lab.grade(
    tested.flatMap((owner) =>
      [[], ancestry.ancestors(owner), ancestry.closure([owner])].map((solved) => ({
        solved,
        owner,
      })),
    ),
  );
  if (repeats > 0) onStep?.("repeating the tests");
  else found.skip(["flaky"], "no repeats were asked for, so only failures were run again");
  const whole = [...lab.expected.keys()].map((owner) => ({ solved: ancestry.ids, owner }));
  if (repeats > 0) await lab.grade(whole, 1 + repeats);
  await lab.grade(failures, Math.max(RUNS_OF_A_FAILURE, 1 + repeats));

  const troubled = new Set(problems.map(({ unit }) => unit));
  if (graph.finishesByScript) {
    found.skip(["missing-edge"], "the units' solutions pass only with the task's own script");
  } else if (isSolved) await checkEdges(lab, ancestry, troubled, found);
  await checkUnsolved(lab, ancestry, found);
  const flaky = flakyTests(lab);
  const isFlaky = testSet(flaky);
  const steady = problems.filter(({ unit = "", tests }) => !tests?.some((t) => isFlaky(unit, t)));
  for (const finding of [...steady, ...flaky]) found.errors.push(finding);
}

async function checkImage(parts: GraderParts, found: Validation, options: ValidationOptions) {
  const { whole } = parts.task.environment;
  const { task, steps } = whole ? { ...parts, steps: [] } : await applicablePart(parts, found);
  checkChanges(task, steps, found);
  await checkHarmless(task, steps, found);
  if (!hasSolution(parts.task)) found.skip(OF_SOLUTIONS, "the task has no solution");
  else if (!hasSolution(task) && task.units.length > 0)
    found.skip(OF_SOLUTIONS, "no solution is left that applies");

  const graders = new Graders({ ...parts, task });
  try {
    options.onStep?.("searching the image");
    const sandbox = await graders.fresh();
    await checkLeaks(parts, steps, sandbox, found).finally(() => sandbox.destroy());
    if (whole) options.onStep?.("playing the steps");
    await (whole
      ? checkSteps(graders, found, options.repeats)
      : checkTests(new Lab(graders), found, options));
  } catch (cause) {
    const error = blameLack(cause, task, options.grants ?? [], byAFlag);
    if (!isTaskFault(error)) throw error;
    found.errors.push({ check: "reference", message: error.message });
    found.skip(["untouched", "ancestors", "missing-edge", "flaky"], "the tests could not be run");
  } finally {
    await graders.close();
  }
}

/** Whatever is the task's fault is a finding. It throws only for the infrastructure, or an abort. */
export async function validateTask(task: Task, options: ValidationOptions): Promise<Validation> {
  const { blobs, owner, signal, onStep, grants = [] } = options;
  const found = new Validation();
  checkSettings(task, found);
  onStep?.("preparing the image");
  const recipe = { ...task.environment, base: task.base };
  const prepare = async () => {
    checkAsks(task, grants, byAFlag);
    const { sandboxes } = await equip(task, options.sandboxes, options, signal);
    return { sandboxes, image: await sandboxes.prepare(recipe, signal) };
  };
  const ready = await prepare().catch((error) => {
    if (!isTaskFault(error)) throw error;
    const dockerfile = recipe.image && "dockerfile" in recipe.image && recipe.image.dockerfile;
    const file = dockerfile && error.message.includes(dockerfile) ? dockerfile : undefined;
    found.errors.push({ check: "image", file, message: error.message });
    found.skip([...OF_SOLUTIONS, "untouched", "flaky", "leak"], "the image could not be prepared");
  });
  if (ready) await checkImage({ task, ...ready, blobs, owner, signal }, found, options);
  return found;
}
