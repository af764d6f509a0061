import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError, SUITE_PREFIX, type SuiteSummary, type TaskRef } from "@loopyard/contract";
import { eachOfBundle, openBundle, type Refused } from "../bundles.ts";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { bundledIds, inTask } from "../find-task.ts";
import { BUNDLED_TASKS_DIR } from "../installation.ts";
import { openService, type ServiceFlags } from "../service.ts";
import { pinned, prepareUpload, uploadTask } from "../upload.ts";
import { note, type OutputFlags, print, printResult } from "../view/output.ts";
import { count, safeLine } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags & { suite?: string; sha256?: string };

const asSuiteName = (name: string) =>
  name
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[_.-]+/, "")
    .slice(0, 100) || "tasks";

export async function add(words: string[], flags: Flags): Promise<ExitStatus> {
  const bundled = await bundledIds();
  const paths = words.map((word) =>
    bundled.includes(word) && !existsSync(word) ? join(BUNDLED_TASKS_DIR, word) : word,
  );
  const [first = "", ...others] = paths;
  const isOneFile =
    others.length === 0 && !statSync(first, { throwIfNoEntry: false })?.isDirectory();
  if (flags.sha256 && !isOneFile) throw new InputError("--sha256 goes with one archive");
  const { client, commandFor } = openService(flags);
  // Nothing is stored until each archive is whole, and each folder that was named is sound.
  const sources = [];
  for (const path of paths) {
    const bundle = await openBundle(path, flags.sha256);
    sources.push(bundle ?? (await inTask(path, () => prepareUpload(path))));
  }

  const [items, refused, suites]: [TaskRef[], Refused[], SuiteSummary[]] = [[], [], []];
  const say = flags.json ? note : print;
  function stored(task: TaskRef): TaskRef {
    items.push(task);
    say(safeLine(`Stored ${pinned(task)}`, 400));
    return task;
  }
  async function saveSuite(name: string, tasks: TaskRef[]): Promise<void> {
    if (tasks.length === 0) return;
    const suite = await client.suites.save({ name, tasks: tasks.map(pinned) });
    suites.push(suite);
    say(`The suite ${name}@${suite.version} has ${count(suite.taskCount, "task")}.`);
    note(`Run it with: ${commandFor(`run ${SUITE_PREFIX}${name} --agent KIND`)}`);
  }
  for (const source of sources) {
    if (typeof source === "function") {
      stored(await source(client));
      continue;
    }
    const added = await eachOfBundle(source, async (dir) => stored(await uploadTask(client, dir)));
    refused.push(...added.refused);
    if (!flags.suite && source.members.length > 1)
      await saveSuite(asSuiteName(source.name), added.results);
  }
  if (flags.suite) await saveSuite(flags.suite, items);
  if (flags.json) printResult(flags, { items, suites, refused }, () => "");
  if (refused.length === 0) return EXIT.done;
  note(`Stored ${count(items.length, "task")}, and left out ${refused.length}.`);
  return EXIT.badInput;
}
