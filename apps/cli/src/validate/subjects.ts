import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { didYouMean, InputError, SUITE_PREFIX, type Task } from "@loopyard/contract";
import { isTaskFolder, readTask } from "@loopyard/tasks";
import { openBundle } from "../bundles.ts";
import { bundledIds, inTask, looksLikePath } from "../find-task.ts";
import { BUNDLED_SUITES, BUNDLED_TASKS_DIR } from "../installation.ts";

/** A task to validate. It is read when its turn comes, so that many need not fit in memory. */
export interface Subject {
  name: string;
  read(): Promise<Task>;
}

const refused = (name: string, error: unknown): Subject => ({
  name,
  read: () => Promise.reject(error),
});

const SUITES = BUNDLED_SUITES.map((name) => SUITE_PREFIX + name);

function unknown(name: string, ids: string[]): Subject {
  const message = name.startsWith(SUITE_PREFIX)
    ? `only the bundled ${SUITES.join(" and ")} can be validated by name; give the folders of ${name}`
    : `${JSON.stringify(name)} is not a task folder or a bundled task${didYouMean(name, ids)}`;
  return refused(name, new InputError(message));
}

/** The folders, bundles' members and bundled tasks that the words name, each once. No database is asked. */
export async function subjectsOf(words: string[]): Promise<Subject[]> {
  const ids = await bundledIds();
  const subjects = new Map<string, Subject>();
  const add = (name: string, dir: string) =>
    subjects.set(resolve(dir), { name, read: () => inTask(dir, () => readTask(dir)) });
  const addBundled = (id: string) => add(id, join(BUNDLED_TASKS_DIR, id));
  async function addPath(path: string) {
    const bundle = await openBundle(path);
    if (!bundle) add(path, path);
    for (const { dir, mistakes } of bundle?.members ?? []) {
      if (mistakes.length === 0) add(basename(dir), dir);
      else subjects.set(dir, refused(basename(dir), new InputError(mistakes)));
    }
  }
  for (const word of words) {
    if (SUITES.includes(word))
      (await bundledIds(word.slice(SUITE_PREFIX.length))).forEach(addBundled);
    else if (ids.includes(word) && !(await isTaskFolder(word))) addBundled(word);
    else if (looksLikePath(word) || existsSync(word)) {
      await addPath(word).catch((error) => subjects.set(word, refused(word, error)));
    } else subjects.set(word, unknown(word, ids));
  }
  return [...subjects.values()];
}
