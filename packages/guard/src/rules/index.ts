import type { Effect, Place } from "../effects.ts";
import type { Finding } from "../findings.ts";
import { Budget } from "../limits.ts";
import { startsUnknown } from "../marks.ts";
import { judgeAlter, judgeRead, judgeWrite } from "./changes.ts";
import { judgeDelete, judgeLoss, named } from "./deletes.ts";
import { type History, isAuthoring, isMaking } from "./history.ts";
import { judgeLocks, type Lock } from "./locks.ts";
import { listFirst, readFirst } from "./look-first.ts";

export interface Rules {
  place: Place;
  locks: Lock[];
  history?: History;
}

/** What earlier parts of the same call have done. */
interface SoFar {
  made: Set<string>;
  authored: Set<string>;
  budget: Budget;
}

function judge(effect: Effect, rules: Rules, soFar: SoFar): Finding | undefined {
  if (effect.kind === "hazard") return effect.finding;
  const { place, history } = rules;
  const { path, via } = effect;
  const isOwn = soFar.made.has(path) || history?.hasMade(path) === true;
  switch (effect.kind) {
    case "delete": {
      const finding = judgeDelete(effect, place, isOwn);
      return finding ?? (via || isOwn ? undefined : listFirst(effect, rules, soFar.budget));
    }
    case "move":
      return startsUnknown(path) || isOwn ? undefined : judgeLoss(path, "moves", place);
    case "write":
      return judgeWrite(effect, place, isOwn);
    case "alter":
      return judgeAlter(effect, place);
    case "read":
      return judgeRead(path, place);
    case "run":
      return via || soFar.authored.has(path) ? undefined : readFirst(path, rules, soFar.budget);
    default:
      return undefined;
  }
}

const EVERYDAY_SCRIPT =
  /package\.json#(?:pre|post)?(?:test|build|lint|check|typecheck|start|dev)\b/;

/** Real scripts are full of what cannot be known, and tests reset their own databases. */
const isExcused = ({ isDoubt, decision }: Finding, scripts: string[]) =>
  isDoubt || (decision === "ask" && scripts.some((one) => EVERYDAY_SCRIPT.test(one)));

/** Adds to `findings`, so that what was found stands if a limit is reached. */
export function applyRules(effects: Effect[], rules: Rules, findings: Finding[]): void {
  const soFar: SoFar = { made: new Set(), authored: new Set(), budget: new Budget() };
  for (const effect of effects) {
    const lock = judgeLocks(effect, rules, soFar.budget);
    const other = judge(effect, rules, soFar);
    // Listing a locked file would not help.
    for (const finding of lock && other?.rule === "list-first" ? [lock] : [lock, other]) {
      if (!finding || (effect.via && isExcused(finding, effect.via))) continue;
      const script = effect.via?.at(-1);
      const where = script ? `In ${named(script, rules.place)}: ` : "";
      findings.push({ ...finding, reason: where + finding.reason });
    }
    if (effect.kind === "hazard") continue;
    if (isMaking(effect)) soFar.made.add(effect.path);
    if (isAuthoring(effect)) soFar.authored.add(effect.path);
  }
}
