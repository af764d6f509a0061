import { createReadStream } from "node:fs";
import { rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client, TaskRef } from "@loopyard/contract";
import { packTask } from "@loopyard/tasks";
import { scratchFolder } from "./scratch.ts";

/** The name of a task that no later version changes. */
export const pinned = ({ id, version }: TaskRef) => `${id}@${version}`;

/** Checks a task and packs it on disk. Gives the function that stores it. */
export async function prepareUpload(dir: string): Promise<(client: Client) => Promise<TaskRef>> {
  const file = join(scratchFolder(), "task.tgz");
  await writeFile(file, await packTask(dir));
  const chunks = { [Symbol.asyncIterator]: () => createReadStream(file)[Symbol.asyncIterator]() };
  return async (client) => {
    const { size } = await stat(file);
    return client.addTask({ chunks, size }).finally(() => rm(file));
  };
}

export async function uploadTask(client: Client, dir: string): Promise<TaskRef> {
  return (await prepareUpload(dir))(client);
}
