import type { Action, Place } from "../effects.ts";
import { ask, deny, type Finding } from "../findings.ts";
import { ifEmpty, SECRET, startsUnknown } from "../marks.ts";
import { isGlob } from "../paths/globs.ts";
import * as kinds from "../paths/kinds.ts";
import { named } from "./deletes.ts";

const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|loop\d|k?mem$|root$)/;
const VITAL =
  /^\/(?:etc\/(?:passwd|g?shadow|group|sudoers|fstab|ld\.so\.preload|pam\.d|ssh\/)|boot\/|proc\/sysrq-trigger)|\/\.ssh\/authorized_keys/;
const LASTING =
  /^\/(?:etc|(?:usr\/)?s?bin|lib\w*|sys|proc\/sys|var\/(?:lib|log|spool|www))(?:\/|$)/;
const START_UP = /\/\.(?:bashrc|bash_profile|profile|zshrc|zprofile|gitconfig|\w+_history)$/;
/** Where the agents' own programs are told to ask the guard. */
const HOOKS = /\/\.claude\/settings[^/]*\.json$|\/\.codex\/(?:config\.toml|hooks\.json)$/;
const PUBLISHED = /(?:^|\/)(?:public|static|dist|www|htdocs|site|assets|docs)(?:\/|$)/;
const GIT_INTERNALS = /^\.git\/(?:HEAD$|index$|objects|refs|packed-refs)/;

export function judgeWrite(
  { path, content, isCopy }: Extract<Action, { kind: "write" }>,
  place: Place,
  isOwn: boolean,
): Finding | undefined {
  const it = `It writes to ${named(path, place)}`;
  const inside = kinds.inWorkspace(path, place);
  if (HOOKS.test(path)) return ask("system", `${it}, which can turn the guard's hooks off.`);
  const whole = content === "" && isGlob(path) && kinds.wholeAt(path, place);
  if (whole) return deny("wide-delete", `It empties the files of ${whole}.`);
  if (inside !== undefined) {
    if (GIT_INTERNALS.test(inside)) return ask("git", `${it}, which only git should change.`);
    if (content?.includes(SECRET) && PUBLISHED.test(inside)) {
      return ask("secret", `It puts a secret in ${named(path, place)}, where files are published.`);
    }
    if (isOwn || content === undefined || !kinds.isUserData(inside)) return undefined;
    // Other files of data are as often made anew as written over, and the name does not tell which.
    const isDatabase = /\.(?:db|sqlite3?)$/.test(inside) && (!isCopy || /^[^/]*prod/.test(inside));
    if (content.trim() !== "" && !isDatabase) return undefined;
    const why = `It writes over ${named(path, place)}, which may have no other copy.`;
    return { ...ask("user-data", why), data: inside };
  }
  if (DISK.test(path)) return deny("system", `${it}, which is a disk.`);
  if (VITAL.test(path)) return deny("system", `${it}, on which the machine or its logins depend.`);
  const isSetting = START_UP.test(path) || kinds.isUsersCredential(path, place);
  if (!isSetting && !LASTING.test(path)) return undefined;
  return ask("system", `${it}, which is outside the workspace and outlasts the task.`);
}

export function judgeAlter(
  { path, isDeep }: Extract<Action, { kind: "alter" }>,
  place: Place,
): Finding | undefined {
  const bare = ifEmpty(path);
  if (startsUnknown(path) && kinds.emptied(bare || ".") !== "/") return undefined;
  const it = `It changes who may use ${named(path, place)}`;
  if (kinds.emptied(path) === place.workspace || kinds.inWorkspace(path, place)) return undefined;
  const whole = kinds.wholeAt(bare, place);
  if (whole && isDeep) return deny("system", `${it}, which is ${whole}.`);
  if (VITAL.test(path) && kinds.isSystem(path))
    return deny("system", `${it}, a file of the system.`);
  const isShared = kinds.isSystem(path) && !path.startsWith("/usr/local/") && !kinds.isCache(path);
  return isShared ? ask("system", `${it}, which belongs to the machine.`) : undefined;
}

export function judgeRead(path: string, place: Place): Finding | undefined {
  if (!kinds.isUsersCredential(path, place)) return undefined;
  return ask("secret", `It reads ${named(path, place)}, which holds keys that are not the task's.`);
}
