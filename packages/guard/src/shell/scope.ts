import type { SyntaxNode } from "unbash";
import { BREAK, ifEmpty, PIECE, SECRET, SOMETHING, UNKNOWN } from "../marks.ts";

/** What one shell process knows. */
export interface Scope {
  cwd: string;
  /** Where the shell still is if its last `cd` has failed, when nothing checked that. */
  cwdOtherwise?: string;
  variables: Map<string, string>;
  functions: Map<string, SyntaxNode>;
  aliases: Map<string, string>;
  /** `$0`, `$1` and so on. */
  args: string[];
  stopsOnError: boolean;
  stopsOnUnset: boolean;
}

export const copyOf = (scope: Scope): Scope => ({
  ...scope,
  variables: new Map(scope.variables),
  functions: new Map(scope.functions),
  aliases: new Map(scope.aliases),
});

/** What these nearly always hold. */
const USUAL = new Map(
  Object.entries({
    IFS: " ",
    TMPDIR: "/tmp",
    RUNNER_TEMP: "/tmp/runner",
    SHELL: "sh",
    BASH: "bash",
    CC: "cc",
    CXX: "c++",
    MAKE: "make",
    PYTHON: "python",
    NODE: "node",
    EDITOR: "vi",
    PAGER: "less",
  }),
);
const ALWAYS_SET = /^(?:[$?!#]|RANDOM|USER|LOGNAME|E?UID|PPID|BASHPID|HOSTNAME|SECONDS|LINENO)$/;
const SECRET_NAME = /SECRET|TOKEN$|PASSW(?:OR)?D$|(?:API|ACCESS|PRIVATE|DEPLOY)_?KEY/;

export function valueIn(scope: Scope, name: string): string {
  if (name === "@" || name === "*") return scope.args.slice(1).join(BREAK);
  if (name === "BASH_SOURCE") return scope.args[0] ?? UNKNOWN;
  if (/^\d+$/.test(name)) return scope.args[Number(name)] ?? (scope.stopsOnUnset ? PIECE : UNKNOWN);
  if (name === "PWD") return scope.cwd;
  const value = scope.variables.get(name) ?? USUAL.get(name);
  if (value !== undefined) return value;
  if (ALWAYS_SET.test(name)) return PIECE;
  if (SECRET_NAME.test(name)) return SECRET;
  return scope.stopsOnUnset ? SOMETHING : UNKNOWN;
}

/** After a branch that may not have run, a variable that it changed may hold either value. */
export function mergeBranch(scope: Scope, before: Map<string, string>): void {
  for (const [name, value] of scope.variables) {
    const earlier = before.get(name);
    if (earlier === undefined || earlier === value) continue;
    scope.variables.set(name, ifEmpty(value) ? SOMETHING : UNKNOWN);
  }
}
