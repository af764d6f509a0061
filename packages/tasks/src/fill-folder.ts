import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError, messageOf, someNames } from "@loopyard/contract";

const NAMES_SHOWN = 3;

async function checkEmpty(dir: string, own?: string): Promise<void> {
  const names = await readdir(dir).catch((error) => {
    if (error.code === "ENOENT") return [];
    const why = error.code === "ENOTDIR" ? "it is not a folder" : messageOf(error);
    throw new InputError(`cannot write to ${dir}: ${why}`);
  });
  const others = names.filter((name) => name !== own);
  if (others.length === 0) return;
  const some = someNames(others, NAMES_SHOWN);
  throw new InputError(`${dir} is not empty (it has ${some}); name a new or empty folder`);
}

/** Notes in `made` each folder that it makes. Node's recursive `mkdir` never returns under /proc. */
export async function makeFolders(dir: string, made: string[] = []): Promise<void> {
  if (existsSync(dir)) return;
  await makeFolders(dirname(dir), made);
  await mkdir(dir).then(
    () => made.push(dir),
    (error) => error.code === "EEXIST" || Promise.reject(error),
  );
}

/**
 * Fills a new or empty folder with all that `write` makes, or leaves it as it was. The work is done
 * in a hidden folder inside it, since it may be a mount point or somebody's working folder.
 */
export async function fillFolder<Result>(
  dir: string,
  write: (draft: string) => Promise<Result>,
): Promise<Result> {
  await checkEmpty(dir);
  const made: string[] = [];
  const folders: string[] = [];
  try {
    await makeFolders(resolve(dir), folders);
    const scratch = await mkdtemp(join(dir, ".unfinished-"));
    made.push(scratch);
    // Under the same name, which is a task's id.
    const draft = join(scratch, basename(resolve(dir)));
    await mkdir(draft);
    const result = await write(draft);
    await checkEmpty(dir, basename(scratch));
    // Until task.yaml is there, the folder is no task.
    const isLast = (name: string) => Number(name === "task.yaml");
    for (const name of (await readdir(draft)).sort((a, b) => isLast(a) - isLast(b))) {
      await rename(join(draft, name), join(dir, name));
      made.push(join(dir, name));
    }
    await rm(scratch, { recursive: true });
    return result;
  } catch (error) {
    for (const path of made.reverse()) await rm(path, { recursive: true, force: true });
    for (const folder of folders.reverse()) await rmdir(folder).catch(() => undefined);
    const isSystems = error instanceof Error && "syscall" in error;
    throw isSystems ? new InputError(`cannot write to ${dir}: ${error.message}`) : error;
  }
}
