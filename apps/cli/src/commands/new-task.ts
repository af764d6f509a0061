import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Task, taskFileJsonSchema } from "@loopyard/contract";
import { contentBytes, fillFolder, readFolder, readTask } from "@loopyard/tasks";
import { STARTER_TASK_DIR } from "../installation.ts";
import { ownCommand, shellWord } from "../invocation.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, print, printResult } from "../view/output.ts";
import { count, safeLine } from "../view/text.ts";

/** The starter's task.yaml names it in a comment. */
const SCHEMA_FILE = "task.schema.json";

const schemaText = () => JSON.stringify(taskFileJsonSchema(), null, 2);

export async function schema(): Promise<void> {
  print(schemaText());
}

async function writeStarter(dir: string): Promise<Task> {
  for (const entry of await readFolder(STARTER_TASK_DIR)) {
    const path = join(dir, entry.path);
    if (entry.type === "dir") await mkdir(path);
    if (entry.type === "file") await writeFile(path, await contentBytes(entry.content));
  }
  await writeFile(join(dir, SCHEMA_FILE), `${schemaText()}\n`);
  return readTask(dir);
}

export async function create(dir: string, flags: OutputFlags): Promise<void> {
  // It takes a moment, so Ctrl-C lets it finish.
  stopSignal();
  const { id, version, units } = await fillFolder(dir, writeStarter);
  const line = `Made the task ${id}, of ${count(units.length, "unit")}, in ${dir}`;
  printResult(flags, { id, version, dir }, () => safeLine(line, 1000));
  const word = shellWord(dir.startsWith("-") ? `./${dir}` : dir);
  if (!flags.json) note(`Check it with: ${ownCommand()} tasks validate ${word}`);
}
