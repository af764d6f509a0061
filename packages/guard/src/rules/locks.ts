import { posix } from "node:path";
import picomatch from "picomatch";
import type { Effect, Place } from "../effects.ts";
import { deny, doubt, type Finding } from "../findings.ts";
import { Budget } from "../limits.ts";
import { hasMarks, shown, startsUnknown } from "../marks.ts";
import { baseOf, isGlob, isUnder, overlap } from "../paths/globs.ts";
import { inWorkspace, isGenerated } from "../paths/kinds.ts";
import { expandBraces } from "../shell/braces.ts";
import { named } from "./deletes.ts";

export interface Lock {
  glob: string;
  /** Absolute, and without braces. */
  pattern: string;
  matches(path: string): boolean;
}

export function locksOf(globs: readonly string[], { workspace }: Place): Lock[] {
  return globs.flatMap((glob) =>
    expandBraces(glob, new Budget()).map((plain) => {
      const pattern = posix.resolve(workspace, plain);
      // Matched from its root, so that nothing in the workspace's own name is taken as a glob.
      const root = isUnder(pattern, workspace) ? workspace : "/";
      const rest = posix.relative(root, pattern) || "**";
      const isMatch = picomatch([rest, `${rest}/**`], { dot: true });
      const below = (path: string) => path.slice(root.length).replace(/^\//, "");
      const matches = (path: string) =>
        path === pattern || (isUnder(path, root) && isMatch(below(path)));
      return { glob, pattern, matches };
    }),
  );
}

/** A name with an extension is taken for a file, which has nothing below it. */
const withContents = (path: string) => (/[^/]\.[^/]+$/.test(path) ? path : `${path}/**`);

function reach(effect: Effect & { path: string }, { pattern, matches }: Lock, budget: Budget) {
  const { path, kind } = effect;
  budget.spend(path.length / 16);
  if (startsUnknown(path)) {
    const name = posix.basename(path);
    return startsUnknown(name) || overlap(`/**/${name}`, pattern, budget) ? "maybe" : "no";
  }
  if (matches(path)) return "sure";
  const isDeep = kind === "move" || ("isDeep" in effect && effect.isDeep);
  if (isDeep && isUnder(baseOf(pattern), path)) return "sure";
  if (!isDeep && !isGlob(path) && !hasMarks(path) && !path.includes("[")) return "no";
  if (!overlap(isDeep ? withContents(path) : path, withContents(pattern), budget)) return "no";
  return !isGlob(pattern) && !hasMarks(path) && overlap(path, pattern, budget) ? "sure" : "maybe";
}

const CHANGES = ["delete", "move", "write", "alter", "mention"];

export function judgeLocks(
  effect: Effect,
  { locks, place }: { locks: Lock[]; place: Place },
  budget: Budget,
): Finding | undefined {
  if (effect.kind === "hazard" || !CHANGES.includes(effect.kind)) return undefined;
  const { path, kind } = effect;
  const reaches = locks.map((lock) => reach(effect, lock, budget));
  const sure = locks[reaches.indexOf("sure")];
  const maybe = locks[reaches.indexOf("maybe")];
  const it = `It changes ${named(path, place)}`;
  if (sure) return deny("locked", `${it}, and ${shown(sure.glob)} is locked.`);
  if (!maybe || kind === "mention" || isGenerated(inWorkspace(path, place) ?? "")) return undefined;
  return doubt("locked", `${it}, which may reach the locked ${shown(maybe.glob)}.`);
}
