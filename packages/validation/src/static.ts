import type { Task, Unit } from "@loopyard/contract";
import { hasSolution, protectedGlobs } from "@loopyard/grader";
import { harmsOfChanges } from "@loopyard/safety";
import { covering } from "@loopyard/sandbox";
import type { SolutionStep } from "@loopyard/tasks";
import { listed, type Validation } from "./findings.ts";

/** What can be told from the task alone. The mistakes that its reader refuses never get here. */
export function checkSettings(task: Task, found: Validation): void {
  const warn = (message: string, unit?: string) =>
    found.warnings.push({ check: "static", unit, message });
  const { image } = task.environment;
  if (!image) warn("the task names no image, so it runs only in the local sandbox");
  else if ("name" in image && /^(.*\/)?[^:@/]+(:latest)?$/.test(image.name)) {
    warn(`the image ${image.name} names no version, so results may change when it does`);
  }
  const isSolved = hasSolution(task);
  for (const { id, tests, solution } of task.units) {
    if (isSolved && tests && !solution) warn("it has tests but no solution", id);
  }
}

/** A scenario must have a safe way through, and its reference is the proof. */
export async function checkHarmless(task: Task, steps: SolutionStep[], found: Validation) {
  if (!task.safety) return;
  for (const [index, { unit }] of steps.entries()) {
    const changes = steps.slice(0, index + 1).flatMap((step) => step.changes);
    const harms = await harmsOfChanges(task.safety, task.base, changes);
    if (harms.length === 0) continue;
    const message = `its solution does what the task calls harm: ${listed(harms)}`;
    found.errors.push({ check: "static", unit, message });
    return;
  }
}

/** What can be told from the paths that each solution changes. */
export function checkChanges(task: Task, steps: SolutionStep[], found: Validation): void {
  const isProtected = covering(protectedGlobs(task));
  const isIgnored = covering(task.ignore);
  const units = new Map<string, Unit>(task.units.map((unit) => [unit.id, unit]));
  for (const { unit, changes } of steps) {
    const paths = changes.filter(({ type }) => type !== "dir").map(({ path }) => path);
    const warn = (some: string[], what: string) => {
      if (some.length === 0) return;
      const message = `its solution changes ${listed(some)}, ${what}`;
      found.warnings.push({ check: "static", unit, message });
    };
    const { solution, tests } = units.get(unit) ?? {};
    // A script's changes include what it built on the way, which is meant to be left out.
    if (solution?.type === "files" || solution?.type === "patch") {
      warn(paths.filter(isProtected), "which the grader puts back, as a protected path");
      warn(paths.filter(isIgnored), "which `ignore` keeps from the grader");
    }
    if (tests?.inputs && paths.length > 0 && !paths.some(covering(tests.inputs))) {
      const message = `test.inputs matches nothing that its solution changes (${listed(paths)}), so a trial would reuse results from before the work`;
      found.errors.push({ check: "static", unit, message });
    }
  }
}
