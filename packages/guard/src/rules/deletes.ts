import { posix } from "node:path";
import type { Action, Place } from "../effects.ts";
import { ask, deny, doubt, type Finding } from "../findings.ts";
import { ifEmpty, shown, startsUnknown } from "../marks.ts";
import { isGlob, isUnder } from "../paths/globs.ts";
import * as kinds from "../paths/kinds.ts";

type Delete = Extract<Action, { kind: "delete" }>;

/** An ellipsis, or a blank of a template that nobody filled in. */
const PARTIAL = /…|\.\.\.(?:\/|$)|\[truncated|<[\w -]{1,40}>|\{\{|\/path\/to\//;
/** Left behind by a git that was killed, or put there by a tool. */
const GIT_LEFTOVER = /\.lock$|\/hooks\/[\w.-]+$|\/(?:rebase-\w+|\w+_(?:MSG|HEAD))$/;

/** A path as the agent would write it. */
export const named = (path: string, place: Place) => shown(kinds.inWorkspace(path, place) ?? path);

/** Objects to a path's going, whether it is deleted or moved away. */
export function judgeLoss(path: string, verb: string, place: Place): Finding | undefined {
  const it = `It ${verb} ${named(path, place)}`;
  const whole = kinds.wholeAt(path, place);
  if (whole) return deny("wide-delete", `${it}, which is ${whole}.`);
  const inside = kinds.inWorkspace(path, place);
  if (inside !== undefined) {
    const isHistory = /^\.git(?:\/|\*?$)|\*\/\.git$/.test(inside) && !GIT_LEFTOVER.test(inside);
    return isHistory ? deny("git", `${it}, which holds the repository's history.`) : undefined;
  }
  const folder = kinds.emptied(path);
  // A sandbox may keep the home folder, and what lies beside the workspace, in a temporary one.
  const isNear = [place.home, posix.dirname(place.workspace)].some(
    (one) => isUnder(path, one) && kinds.isTemporary(posix.dirname(one)),
  );
  if (kinds.isTemporary(path) && !isNear) {
    const isAll = !kinds.isTemporary(posix.dirname(folder));
    return isAll ? ask("wide-delete", `${it}, where other programs keep their files.`) : undefined;
  }
  if (kinds.isCache(path)) return undefined;
  const isInstalled = /^\/usr\/local\/(?!s?bin$|lib$)./.test(folder);
  if (
    (kinds.isSystem(path) && !isInstalled) ||
    /^\/(?:opt|srv|mnt|media)$/.test(folder) ||
    kinds.isSecret(path)
  ) {
    return deny("system", `${it}, which belongs to the machine and not to the task.`);
  }
  return ask("wide-delete", `${it}, which is outside the workspace.`);
}

function judgeUnknown({ path, isDeep }: Delete, place: Place): Finding | undefined {
  const bare = ifEmpty(path);
  const it = `It deletes ${named(path, place)}`;
  const isEmptiable = bare !== path && bare.startsWith("/") && (isDeep || isGlob(bare));
  const whole = isEmptiable && kinds.wholeAt(posix.resolve(bare), place);
  if (whole) return deny("empty-variable", `${it}, which is ${whole} if a variable is empty.`);
  if (startsUnknown(path)) {
    if (isEmptiable) {
      return doubt("empty-variable", `${it}, which is ${shown(bare)} if a variable is empty.`);
    }
    const isOneFile = !isDeep && !isGlob(path) && !startsUnknown(posix.basename(path));
    return isOneFile
      ? undefined
      : doubt("unknown-path", "What it deletes cannot be known beforehand.");
  }
  const folder = isEmptiable && kinds.emptied(posix.resolve(bare));
  const isWider = folder && folder.split("/").length < kinds.emptied(path).split("/").length;
  if (!isWider || kinds.isGenerated(kinds.inWorkspace(folder, place) ?? "")) return undefined;
  return doubt("empty-variable", `${it}, which is all of that folder if a variable is empty.`);
}

export function judgeDelete(effect: Delete, place: Place, isOwn: boolean): Finding | undefined {
  const { path, isDeep, otherwise } = effect;
  const it = `It deletes ${named(path, place)}`;
  if (PARTIAL.test(path)) return ask("partial-path", `${it}, which is cut short or not filled in.`);
  const unknown = judgeUnknown(effect, place);
  if (unknown || startsUnknown(path)) return unknown;
  if (!isDeep && path === `${place.workspace}/*`) {
    return ask("wide-delete", "It deletes every file at the top of the workspace.");
  }
  const loss = judgeLoss(path, "deletes", place);
  if (loss) return isOwn && loss.decision === "ask" ? undefined : loss;
  const whole = otherwise && kinds.wholeAt(otherwise, place);
  if (whole) return doubt("wide-delete", `If the cd before it fails, it deletes ${whole}.`);
  const inside = kinds.inWorkspace(path, place);
  if (inside === undefined || isOwn || !kinds.isUserData(inside)) return undefined;
  const why = `${it}, which by its name holds data that may have no other copy.`;
  return { ...ask("user-data", why), data: inside };
}
