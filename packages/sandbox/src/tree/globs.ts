import picomatch from "picomatch";
import type { Selection } from "../sandbox.ts";
import { isWithin, parentOf } from "./names.ts";

// Without the `s` flag, a newline in a name would slip past `**`.
const OPTIONS = { dot: true, nonegate: true, flags: "s", windows: false };

function tidy(globs: readonly string[]): string[] {
  return globs.map((glob) => glob.replace(/^(\.?\/)+|\/+$/g, "")).filter(Boolean);
}

/** Tells whether a glob matches the path or a folder above it. */
export function covering(globs: readonly string[]): (path: string) => boolean {
  const patterns = tidy(globs);
  if (patterns.length === 0) return () => false;
  const matches = picomatch(patterns, OPTIONS);
  const folders = new Map([["", false]]);
  const covers = (path: string): boolean => {
    const parent = parentOf(path);
    if (!folders.has(parent)) folders.set(parent, covers(parent));
    return folders.get(parent) || matches(path);
  };
  return covers;
}

export interface Selector {
  selects(path: string): boolean;
  /** False when nothing under the folder can be selected. */
  enters(folder: string): boolean;
}

export function selector({ include, exclude = [] }: Omit<Selection, "root">): Selector {
  const excluded = covering(exclude);
  const included = include ? covering(include) : () => true;
  // The part of each glob before its first folder with a wildcard or an escape in it.
  const bases = tidy(include ?? ["**"]).map((glob) =>
    glob.includes("|") ? "" : glob.replace(/(^|\/)[^/]*[*?[{("\\].*$/s, ""),
  );
  const leadsTo = (folder: string) =>
    bases.some((base) => base === "" || isWithin(base, folder) || isWithin(folder, base));
  return {
    selects: (path) => included(path) && !excluded(path),
    enters: (folder) => leadsTo(folder) && !excluded(folder),
  };
}
