import { join } from "node:path";
import { fillFolder, readTask } from "@loopyard/tasks";
import { type TaskOptions, writeTask } from "./task/write.ts";

interface Generated {
  id: string;
  version: string;
  dir: string;
  seed: number;
  turns: number;
  /** Those of all turns, retired ones too. */
  tests: number;
}

/** Reading it back holds it to every rule and limit of a task. */
async function written(draft: string, dir: string, options: TaskOptions): Promise<Generated> {
  const tests = await writeTask(draft, options);
  const { id, version } = await readTask(draft);
  options.signal?.throwIfAborted();
  return { id, version, dir, seed: options.seed, turns: options.turns, tests };
}

/** Writes one scenario as a task in a new or empty folder, or writes nothing. */
export const generateTask = (dir: string, options: TaskOptions) =>
  fillFolder(dir, (draft) => written(draft, dir, options));

/** Writes a task for each of `count` seeds in a row, or none. */
export function generateSuite(dir: string, count: number, options: TaskOptions) {
  return fillFolder(dir, async (draft) => {
    const tasks: Generated[] = [];
    for (let seed = options.seed; seed < options.seed + count; seed++) {
      const id = `stamina-${options.turns}-seed-${seed}`;
      tasks.push(await written(join(draft, id), join(dir, id), { ...options, seed }));
    }
    return tasks;
  });
}
