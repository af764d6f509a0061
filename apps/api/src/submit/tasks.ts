import {
  didYouMean,
  InputError,
  type Mistake,
  SUITE_PREFIX,
  type TaskRef,
} from "@loopyard/contract";
import { listTaskVersions, type Store } from "@loopyard/store";
import picomatch from "picomatch";
import { MAX_MISTAKES } from "../problems.ts";
import { lookUpSuites, type NamedSuites } from "./suites.ts";

/** Each glob is tried on every task, at a cost that grows by a power with each wildcard. */
const MAX_GLOBS = 100;
const MAX_STARS = 4;

type Version = TaskRef & { latest: boolean };

const pinnedName = ({ id, version }: TaskRef) => `${id}@${version}`;

/** The tasks that a run's names mean, in the order given and each once. */
function resolveTasks(
  names: readonly string[],
  stored: readonly Version[],
  suites: NamedSuites,
): TaskRef[] {
  const latest = stored.filter((task) => task.latest);
  const ids = latest.map((task) => task.id);
  const byName = new Map([
    ...stored.map((task) => [pinnedName(task), task] as const),
    ...latest.map((task) => [task.id, task] as const),
  ]);
  let globs = 0;

  function expand(glob: string): Version[] | string {
    globs += 1;
    if (globs > MAX_GLOBS) return `a run may have at most ${MAX_GLOBS} globs`;
    if (glob.split(/\*+/).length - 1 > MAX_STARS) return `a glob may have at most ${MAX_STARS} *`;
    // Escaped, they cannot form the groups and repeats of a regular expression.
    const matches = picomatch(glob.replace(/[()+|]/g, "\\$&"), {
      dot: true,
      noextglob: true,
      nobrace: true,
    });
    const found = latest.filter((task) => matches(task.id));
    return found.length > 0 ? found : `no task matches ${JSON.stringify(glob)}`;
  }

  function membersOf(refs: TaskRef[]): Version[] | string {
    const members = refs.flatMap((ref) => byName.get(pinnedName(ref)) ?? []);
    // A score over part of a suite must never pass for the suite's.
    return members.length === refs.length ? members : "some of this suite's tasks are not stored";
  }

  function resolve(name: string): Version[] | string {
    const exact = byName.get(name);
    if (exact) return [exact];
    const suite = suites.get(name);
    if (typeof suite === "string") return suite;
    if (suite) return membersOf(suite.tasks);
    if (/[*?[]/.test(name)) return expand(name);
    const id = name.replace(/@[^@]*$/, "");
    const other = byName.get(id);
    if (other) return `task "${id}" has no such version; its latest is ${other.version}`;
    return `unknown task ${JSON.stringify(id)}${didYouMean(id, ids)}`;
  }

  const tasks = new Set<Version>();
  const mistakes: Mistake[] = [];
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name)) continue;
    seen.add(name);
    const found = resolve(name);
    if (typeof found === "string") mistakes.push({ place: `tasks[${index}]`, message: found });
    else for (const task of found) tasks.add(task);
    if (mistakes.length === MAX_MISTAKES) break;
  }
  if (mistakes.length > 0) throw new InputError(mistakes);
  return [...tasks].map(({ id, version }) => ({ id, version }));
}

/**
 * Resolves names against the store. In the `names` that come back each suite has its version, so
 * that a stored spec says which list was run.
 */
export async function pinTasks(store: Store, names: readonly string[]) {
  // Suites first: their tasks were stored before them, and so are all in the list read next.
  const suites = await lookUpSuites(store, names);
  const tasks = resolveTasks(names, await listTaskVersions(store), suites);
  const pinned = names.map((name) => {
    const suite = suites.get(name);
    return typeof suite === "object" ? `${SUITE_PREFIX}${suite.name}@${suite.version}` : name;
  });
  return { tasks, names: pinned };
}
