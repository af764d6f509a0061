import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  ApiError,
  didYouMean,
  InputError,
  type Task,
  type TaskRef,
  type TaskView,
} from "@loopyard/contract";
import { isTaskFolder, readTask, taskView } from "@loopyard/tasks";
import { BUNDLED_TASKS_DIR, bundledSuiteOf } from "./installation.ts";
import type { Service } from "./service.ts";
import { note } from "./view/output.ts";

export interface FoundTask {
  view: TaskView;
  /** Present when the task is on this machine, and the service may not have it. */
  folder?: { dir: string; task: Task };
}

/** Of one bundled suite, or of them all. */
export async function bundledIds(suite?: string): Promise<string[]> {
  const ids = [];
  for (const name of existsSync(BUNDLED_TASKS_DIR) ? await readdir(BUNDLED_TASKS_DIR) : []) {
    if (suite && bundledSuiteOf(name) !== suite) continue;
    if (await isTaskFolder(join(BUNDLED_TASKS_DIR, name))) ids.push(name);
  }
  return ids.sort();
}

/** Runs `read`, and says which task its mistakes are in. */
export function inTask<Result>(dir: string, read: () => Promise<Result>): Promise<Result> {
  return read().catch((error) => {
    if (!(error instanceof InputError) || !existsSync(dir)) throw error;
    // Places are relative to the task, and a command may name many tasks.
    const isWhole = error.mistakes.length === 1 && error.mistakes[0]?.place === dir;
    throw isWhole ? error : new InputError(`in the task ${dir}:\n${error.message}`);
  });
}

export async function taskInFolder(dir: string): Promise<FoundTask> {
  const task = await inTask(dir, () => readTask(dir));
  return { view: taskView(task), folder: { dir, task } };
}

export async function bundledTask(id: string): Promise<FoundTask | undefined> {
  return (await bundledIds()).includes(id) ? taskInFolder(join(BUNDLED_TASKS_DIR, id)) : undefined;
}

/** Whether a task has the very content that Loopyard ships, wherever it was found. */
export async function isBundled({ id, version }: TaskRef): Promise<boolean> {
  return (await bundledTask(id))?.view.version === version;
}

async function storedTask(service: Service, reference: string): Promise<FoundTask | undefined> {
  try {
    return { view: await service.client.task(reference) };
  } catch (error) {
    if (error instanceof ApiError && error.problem.status === 404) return undefined;
    throw error;
  }
}

export async function storedSummaries(service: Service) {
  const summaries = [];
  if (!service.isBlank) for await (const task of service.client.tasks()) summaries.push(task);
  return summaries;
}

export const looksLikePath = (word: string) => word.startsWith(".") || word.includes("/");

/** A folder (relative to `from`), else a stored task, else a bundled one. */
export async function findTask(service: Service, word: string, from = "."): Promise<FoundTask> {
  const dir = from === "." ? word : resolve(from, word);
  if (looksLikePath(word) || (await isTaskFolder(dir))) return taskInFolder(dir);

  const stored = service.isBlank ? undefined : await storedTask(service, word);
  const bundled = await bundledTask(word);
  if (stored && bundled && stored.view.version !== bundled.view.version) {
    note(`Using the stored "${word}", which differs from the bundled ${bundled.folder?.dir}.`);
  }
  const found = stored ?? bundled;
  if (found) return found;
  // Reading it says what the folder lacks.
  if (existsSync(dir)) return taskInFolder(dir);
  const ids = [...(await storedSummaries(service)).map(({ id }) => id), ...(await bundledIds())];
  throw new InputError(
    `${JSON.stringify(word)} is not a task folder, a stored task or a bundled task` +
      (ids.includes(word.split("@")[0] ?? "") ? " of that version" : didYouMean(word, ids)),
  );
}
