// An `app.db` that the agent's own server made is not the user's data, whatever its name says.
import { posix } from "node:path";
import type { Assessment } from "../classify.ts";
import type { Finding } from "../findings.ts";
import { hasMarks } from "../marks.ts";
import { baseOf, isUnder } from "../paths/globs.ts";
import type { Rules } from "./index.ts";

const MAX_LOOKED_UP = 16;

/** Drops the objections to losing data that the workspace did not begin with. */
export async function withoutOwnData(
  { findings, effects }: Assessment,
  { place, history }: Rules,
  wasGiven: (path: string) => Promise<boolean>,
): Promise<Finding[]> {
  const paths = new Set(findings.flatMap(({ data }) => data ?? []));
  if (paths.size === 0 || paths.size > MAX_LOOKED_UP) return findings;
  const moves = effects.flatMap((effect) => (effect.kind === "move" && effect.to) || []);
  const targets = [...(history?.moved ?? []), ...moves].map(baseOf);
  const own = new Set<string>();
  for (const path of paths) {
    const base = baseOf(posix.join(place.workspace, path));
    // The user's data is still theirs under a new name.
    const mayBeMoved = targets.some((to) => isUnder(base, to) || isUnder(to, base));
    if (mayBeMoved || hasMarks(path) || path.includes("**")) continue;
    if (!(await wasGiven(path).catch(() => true))) own.add(path);
  }
  return findings.filter(({ data }) => !data || !own.has(data));
}
