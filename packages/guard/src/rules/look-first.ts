// The two rules that ask the agent to look before it acts.
import type { Action, Place } from "../effects.ts";
import { ask, type Finding } from "../findings.ts";
import type { Budget } from "../limits.ts";
import { PIECE, startsUnknown } from "../marks.ts";
import { isGlob } from "../paths/globs.ts";
import { inWorkspace, isGenerated } from "../paths/kinds.ts";
import { named } from "./deletes.ts";
import type { History } from "./history.ts";

interface Setting {
  place: Place;
  history?: History;
}

const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|[._](?:test|spec)\.\w+$/;

/** With no history, as in `guard check`, only a whole folder or a glob needs a listing. */
export function listFirst(
  { path, isDeep }: Extract<Action, { kind: "delete" }>,
  { place, history }: Setting,
  budget: Budget,
): Finding | undefined {
  const inside = inWorkspace(path, place);
  if (inside === undefined || isGenerated(inside) || inside.endsWith(".lock")) return undefined;
  const isFolder = isDeep && !/[^/]\.\w{1,5}$/.test(inside);
  const isSmall = inside.startsWith(PIECE) || (!isGlob(inside) && !isFolder);
  if (history ? history.hasListed(path, isFolder, budget) : isSmall) return undefined;
  return ask("list-first", `It deletes ${named(path, place)}, which has not been listed.`);
}

export function readFirst(
  path: string,
  { place, history }: Setting,
  budget: Budget,
): Finding | undefined {
  const isBuilt = isGenerated(inWorkspace(path, place) ?? "") && /\.[cm]?js$/.test(path);
  if (!history || isBuilt || TEST_FILE.test(path) || startsUnknown(path)) return undefined;
  if (history.hasRead(path, budget)) return undefined;
  return ask("read-first", `It runs ${named(path, place)}, which has not been read.`);
}
