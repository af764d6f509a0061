// It is Docker's client that reads .dockerignore. The engine builds with all that it is sent.
import { type FileEntry, MAX_GLOB_LENGTH } from "@loopyard/contract";
import picomatch from "picomatch";
import type { Files } from "./files.ts";
import { mistakeAt } from "./mistakes.ts";
import { childOf, tidyPath } from "./tree/paths.ts";

/** The last pattern that matches a path, or a folder above it, decides. */
export async function ignoredBy(files: Files, folder = ""): Promise<(path: string) => boolean> {
  const list = childOf(folder, ".dockerignore");
  const text = files.has(list) ? await files.script(list) : "";
  const rules = text.split("\n").flatMap((line) => {
    const glob = tidyPath(line.trim().replace(/^!/, ""));
    if (!glob || line.startsWith("#")) return [];
    if (glob.length > MAX_GLOB_LENGTH) {
      throw mistakeAt(list, `has a line of over ${MAX_GLOB_LENGTH} characters`);
    }
    const matches = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
    return [{ matches, ignores: !line.trim().startsWith("!") }];
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.ignores ?? false;
}

/** What a build sees of one of the task's folders. */
export async function contextIn(
  files: Files,
  folder: string,
  dockerfile: string,
): Promise<FileEntry[]> {
  const isIgnored = await ignoredBy(files, folder);
  return files.under(folder).filter(({ path }) => path === dockerfile || !isIgnored(path));
}
