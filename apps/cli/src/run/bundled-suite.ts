// The bundled tasks are suites, which a run stores when it first needs them.
import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  ApiError,
  type Client,
  SUITE_PREFIX,
  type SuiteView,
  type TaskRef,
} from "@loopyard/contract";
import { bundledIds, bundledTask } from "../find-task.ts";
import { BUNDLED_TASKS_DIR } from "../installation.ts";
import { pinned, uploadTask } from "../upload.ts";
import { note } from "../view/output.ts";

/** In a plan, a suite that is still to be stored. Any other has its `@N`. */
export const isUnstored = (suite: string) => !suite.includes("@");

/** A description outlasts a change of the list, so it says which list it was written for. */
function descriptionOf(tasks: readonly TaskRef[]): string {
  const digest = createHash("sha256").update(tasks.map(pinned).sort().join("\n")).digest("hex");
  return `The tasks bundled with Loopyard (${digest.slice(0, 12)})`;
}

/** The bundled tasks, unless the stored suite has them already or is somebody's own list. */
export async function tasksToStore(name: string, stored: SuiteView | undefined) {
  if (stored && stored.description !== descriptionOf(stored.tasks)) return undefined;
  const tasks = [];
  for (const id of await bundledIds(name)) {
    const task = await bundledTask(id);
    if (task) tasks.push({ id, version: task.view.version });
  }
  if (tasks.length === 0 || stored?.description === descriptionOf(tasks)) return undefined;
  return tasks.map((task) => ({ ...task, suite: SUITE_PREFIX + name }));
}

/** Stores the tasks and the suite, and gives the name that pins it. Cut short by `stop`. */
export async function storeBundledSuite(client: Client, suite: string, stop?: AbortSignal) {
  const name = suite.slice(SUITE_PREFIX.length);
  try {
    const tasks = [];
    for (const id of await bundledIds(name)) {
      if (stop?.aborted) return suite;
      tasks.push(await uploadTask(client, join(BUNDLED_TASKS_DIR, id)));
    }
    const list = { tasks: tasks.map(pinned), description: descriptionOf(tasks) };
    const { version } = await client.suites.save({ name, ...list });
    note(`Stored the bundled tasks as ${suite}@${version}.`);
    return `${suite}@${version}`;
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem.status !== 403) throw error;
    const { version } = await client.suites.get(name).catch(() => Promise.reject(error));
    const stored = `${suite}@${version}`;
    note(`Using the stored ${stored}, as this token may not update it to the bundled tasks.`);
    return stored;
  }
}
