import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { breathe, reach } from "./access.ts";
import { decodeName } from "./names.ts";

/** Pipes, sockets and devices are not. */
export const isKept = (stats: Stats) =>
  stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();

/** The paths in a folder, in a fixed order. */
export function pathsIn(root: string, folder: string): string[] {
  const names = reach(root, folder, (at) => readdirSync(at, "buffer")) ?? [];
  return names
    .map(decodeName)
    .sort()
    .map((name) => (folder ? `${folder}/${name}` : name));
}

export const statsOf = (root: string, path: string) => reach(root, path, (at) => lstatSync(at));

/** Files, links and folders in a fixed order, each folder before its content. Follows no link. */
export async function* walk(root: string): AsyncGenerator<{ path: string; stats: Stats }> {
  const folders = statsOf(root, "")?.isDirectory() ? [""] : [];
  for (const folder of folders) {
    for (const path of pathsIn(root, folder)) {
      await breathe();
      const stats = statsOf(root, path);
      if (!stats || !isKept(stats)) continue;
      if (stats.isDirectory()) folders.push(path);
      yield { path, stats };
    }
  }
}

export function targetOf(root: string, path: string): string | undefined {
  return reach(root, path, (link) => decodeName(readlinkSync(link, "buffer")));
}
