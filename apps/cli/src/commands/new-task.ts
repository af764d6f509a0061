import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type FileEntry, InputError, messageOf, taskFileJsonSchema } from "@loopyard/contract";
import { contentBytes, makeFolders, readFolder, readTask } from "@loopyard/tasks";
import { STARTER_TASK_DIR } from "../installation.ts";
import { ownCommand, shellWord } from "../invocation.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, print, printResult } from "../view/output.ts";
import { count, safeLine, someOf } from "../view/text.ts";

/** The starter's task.yaml names it in a comment. */
const SCHEMA_FILE = "task.schema.json";

const schemaText = () => JSON.stringify(taskFileJsonSchema(), null, 2);

export async function schema(): Promise<void> {
  print(schemaText());
}

async function checkEmpty(dir: string): Promise<void> {
  const names = await readdir(dir).catch((error) => {
    if (error.code === "ENOENT") return [];
    const why = error.code === "ENOTDIR" ? "it is not a folder" : messageOf(error);
    throw new InputError(`cannot make a task in ${dir}: ${why}`);
  });
  if (names.length === 0) return;
  throw new InputError(`${dir} is not empty (it has ${someOf(names)}); name a new or empty folder`);
}

/** Notes in `made` all that it makes, and replaces nothing. */
async function write(dir: string, entries: FileEntry[], made: string[]): Promise<void> {
  await makeFolders(resolve(dir), made);
  for (const entry of entries) {
    const path = join(dir, entry.path);
    if (entry.type === "dir") await mkdir(path);
    else await writeFile(path, "", { flag: "wx" });
    made.push(path);
    if (entry.type === "file") await writeFile(path, await contentBytes(entry.content));
  }
}

export async function create(dir: string, flags: OutputFlags): Promise<void> {
  await checkEmpty(dir);
  const entries = await readFolder(STARTER_TASK_DIR);
  const content = Buffer.from(`${schemaText()}\n`);
  entries.push({ type: "file", path: SCHEMA_FILE, mode: 0o644, content });
  // It takes a moment, so Ctrl-C lets it finish.
  stopSignal();
  const made: string[] = [];
  const { id, version, units } = await write(dir, entries, made)
    .then(() => readTask(dir))
    .catch(async (error) => {
      for (const path of made.reverse()) await rm(path, { recursive: true, force: true });
      throw new InputError(`cannot make a task in ${dir}: ${messageOf(error)}`);
    });
  const line = `Made the task ${id}, of ${count(units.length, "unit")}, in ${dir}`;
  printResult(flags, { id, version, dir }, () => safeLine(line, 1000));
  const word = shellWord(dir.startsWith("-") ? `./${dir}` : dir);
  if (!flags.json) note(`Check it with: ${ownCommand()} tasks validate ${word}`);
}
