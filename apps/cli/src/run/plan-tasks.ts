import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import {
  ApiError,
  InputError,
  parseSuiteRef,
  SUITE_PREFIX,
  type TaskRef,
  type TaskSummary,
  whyNotRunnable,
} from "@loopyard/contract";
import { type Collection, isTaskFolder, readTask } from "@loopyard/tasks";
import picomatch from "picomatch";
import { eachOfBundle, openBundle } from "../bundles.ts";
import {
  bundledIds,
  type FoundTask,
  findTask,
  looksLikePath,
  storedSummaries,
} from "../find-task.ts";
import { BUNDLED_SUITES } from "../installation.ts";
import type { Service } from "../service.ts";
import { pinned, uploadTask } from "../upload.ts";
import { isUnstored, storeBundledSuite, tasksToStore } from "./bundled-suite.ts";

export interface PlannedTask extends TaskRef {
  /** Present when the task is on this machine, and the service may not have it. */
  dir?: string;
  /** The `suite:NAME@N` that brought it in. */
  suite?: string;
  /** Unknown for a suite's or a glob's stored tasks, which the service checks. */
  wholeContainer?: boolean;
}

const planned = ({ view: { id, version, wholeContainer }, folder }: FoundTask): PlannedTask => ({
  id,
  version,
  wholeContainer,
  dir: folder?.dir,
});

const matcher = (glob: string) => picomatch(glob, { dot: true, noextglob: true, nobrace: true });

async function tasksOfSuite({ client, isBlank }: Service, text: string): Promise<PlannedTask[]> {
  const ref = parseSuiteRef(text);
  if (typeof ref === "string") throw new InputError(ref);
  let absence = `there is no suite "${ref.name}"`;
  const found = isBlank
    ? undefined
    : await client.suites.get(text).catch((error) => {
        if (!(error instanceof ApiError) || error.problem.status !== 404) throw error;
        absence = error.message;
      });
  const objection = found && whyNotRunnable(ref, found);
  if (objection) throw new InputError(objection);
  const bundled = BUNDLED_SUITES.includes(text) && (await tasksToStore(text, found ?? undefined));
  if (bundled) return bundled;
  if (!found) throw new InputError(absence);
  const suite = `${SUITE_PREFIX}${found.name}@${found.version}`;
  return found.tasks.map((task) => ({ ...task, suite }));
}

const ARCHIVE = /\.(tar|tgz|tzst|gz|zstd?)$/i;

async function tasksOfBundle(bundle: Collection): Promise<PlannedTask[]> {
  const { results } = await eachOfBundle(bundle, async (dir) => {
    const { id, version, environment } = await readTask(dir);
    return { id, version, dir, wholeContainer: environment.whole !== undefined };
  });
  if (results.length === 0) throw new InputError(`no task of ${bundle.name} can be read`);
  return results;
}

/** A glob in a path's last part, which no shell has expanded: it was quoted, or is in a file. */
async function foldersMatching(service: Service, word: string, from: string) {
  const parent = resolve(from, dirname(word));
  const matches = matcher(basename(word));
  const found = [];
  for (const name of (await readdir(parent).catch(() => [])).sort()) {
    const dir = join(parent, name);
    if (matches(name) && (await isTaskFolder(dir))) found.push(await findTask(service, dir));
  }
  if (found.length > 0) return found.map(planned);
  throw new InputError(`no task folder matches ${JSON.stringify(word)}`);
}

async function idsMatching(service: Service, word: string, stored: TaskSummary[]) {
  const glob = matcher(word);
  const matches = (id: string) => id === word || glob(id);
  const found = new Map<string, PlannedTask>();
  for (const { id, version } of stored) if (matches(id)) found.set(id, { id, version });
  for (const id of (await bundledIds()).filter(matches)) {
    found.set(id, planned(await findTask(service, id)));
  }
  if (found.size > 0) return [...found.values()];
  throw new InputError(`no stored or bundled task matches ${JSON.stringify(word)}`);
}

/** Reads or looks up each task that the words name, once. Paths are relative to `from`. */
export async function planTasks(service: Service, words: string[], from = ".") {
  let stored: TaskSummary[] | undefined;
  async function tasksNamed(word: string): Promise<PlannedTask[]> {
    if (word.startsWith(SUITE_PREFIX)) {
      return tasksOfSuite(service, word.slice(SUITE_PREFIX.length));
    }
    // A bare word is a stored task's id before it is a folder of tasks.
    const isPath = looksLikePath(word) || ARCHIVE.test(word);
    const bundle = isPath ? await openBundle(resolve(from, word)) : undefined;
    if (bundle) return tasksOfBundle(bundle);
    if (!/[*?[]/.test(basename(word)) || existsSync(resolve(from, word))) {
      return [planned(await findTask(service, word, from))];
    }
    if (word.includes("/")) return foldersMatching(service, word, from);
    stored ??= await storedSummaries(service);
    return idsMatching(service, word, stored);
  }

  const tasks = new Map<string, PlannedTask>();
  const suites = new Set<string>();
  for (const [index, word] of words.entries()) {
    const refuse = (message: string) => new InputError([{ place: `tasks[${index}]`, message }]);
    const found = await tasksNamed(word).catch((error) => {
      throw error instanceof InputError ? refuse(error.message) : error;
    });
    for (const task of found) {
      const earlier = tasks.get(task.id);
      if (earlier && earlier.version !== task.version) {
        const suite = earlier.suite ?? task.suite;
        const whence = suite ? `, one of them in ${suite}` : "";
        throw refuse(
          `two different tasks are called ${JSON.stringify(task.id)}${whence}; name only one`,
        );
      }
      if (task.suite) suites.add(task.suite);
      if (!earlier || task.suite) tasks.set(task.id, task);
    }
  }
  return { tasks: [...tasks.values()], suites: [...suites] };
}

export type TaskPlan = Awaited<ReturnType<typeof planTasks>>;

/** Uploads the folders, and gives the names that pin every task. Cut short by `stop`. */
export async function storeTasks({ client }: Service, plan: TaskPlan, stop?: AbortSignal) {
  const names = [];
  for (const suite of plan.suites) {
    names.push(isUnstored(suite) ? await storeBundledSuite(client, suite, stop) : suite);
  }
  for (const task of plan.tasks.filter(({ suite }) => suite === undefined)) {
    if (stop?.aborted) break;
    names.push(pinned(task.dir ? await uploadTask(client, task.dir) : task));
  }
  return names;
}
