// The shell's own commands.
import { derived, ifEmpty, SECRET, SOMETHING, UNKNOWN } from "../marks.ts";
import type { Program } from "../shell/run.ts";
import { valueIn } from "../shell/scope.ts";
import { readArgs } from "./args.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "0": "\n", "\\": "\\" };

/** A NUL becomes a line's end, since both divide paths. */
const unescaped = (text: string) =>
  text.replace(/\\(?:x([\da-f]{2})|0?([0-7]{3})|([nt0\\]))/gi, (whole, hex, octal, letter) => {
    if (letter) return ESCAPES[letter] ?? whole;
    return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8));
  });

const cd: Program = (run) => {
  const { scope, context } = run;
  const [folder = valueIn(scope, "HOME")] = readArgs(run.args).operands;
  const goesBack = folder === "-" || run.name === "popd";
  const next = goesBack ? valueIn(scope, "OLDPWD") : run.path(folder);
  const isSure = context.isChecked || scope.stopsOnError || goesBack;
  scope.variables.set("OLDPWD", scope.cwd);
  scope.cwdOtherwise = isSure ? undefined : scope.cwd;
  scope.cwd = next;
  return "";
};

const printf: Program = (run) => {
  const options = readArgs(run.args, "-v", true);
  const [format = "", ...values] = options.operands;
  let [output, used] = ["", 0];
  do {
    const before = used;
    run.world.budget.spend(format.length);
    output += unescaped(format).replace(/%[-\d.]{0,9}[a-z]/g, () => values[used++] ?? "");
    if (used === before) break;
  } while (used < values.length);
  const variable = options.value("-v");
  if (variable) run.scope.variables.set(variable, output);
  return variable ? "" : output;
};

const read: Program = ({ args, scope, stdin }) => {
  const names = readArgs(args, "-d -n -N -p -t -u").operands;
  const line = names.length === 1 ? stdin.trim() : derived(stdin);
  for (const name of names) scope.variables.set(name, ifEmpty(line) ? line : line || SOMETHING);
  return "";
};

const set: Program = ({ args, scope }) => {
  if (args.length === 0) return SECRET;
  const options = readArgs(args, "-o", true);
  scope.stopsOnError ||= options.has("-e") || options.values("-o").includes("errexit");
  scope.stopsOnUnset ||= options.has("-u") || options.values("-o").includes("nounset");
  if (args.some((arg) => /^\+\w*e/.test(arg))) scope.stopsOnError = false;
  if (args.some((arg) => /^\+\w*u/.test(arg))) scope.stopsOnUnset = false;
  if (args.includes("--")) scope.args = [scope.args[0] ?? "sh", ...options.operands];
  return "";
};

export const BUILTINS: Record<string, Program> = {
  "cd pushd popd": cd,
  printf,
  "read mapfile readarray": read,
  set,
  "[ test": () => "",
  ": true false exit return break continue wait sleep export local declare typeset readonly": () =>
    "",
  pwd: ({ scope }) => `${scope.cwd}\n`,
  echo({ args }) {
    const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const text = first < 0 ? "" : args.slice(first).join(" ");
    return `${args[0]?.match(/^-n?e/) ? unescaped(text) : text}\n`;
  },
  shift({ args, scope }) {
    scope.args = scope.args.toSpliced(1, Number(args[0] ?? 1) || 1);
    return "";
  },
  unset({ args, scope }) {
    for (const name of args) scope.variables.set(name, UNKNOWN);
    return "";
  },
  alias({ args, scope }) {
    for (const [name = "", ...value] of args.map((arg) => arg.split("="))) {
      if (value.length > 0) scope.aliases.set(name, value.join("="));
    }
    return "";
  },
  eval: (run) => run.source(run.args.join(" ")),
  trap(run) {
    const [action = "", ...signals] = readArgs(run.args).operands;
    if (signals.length > 0 && action !== "-") run.shell(action, run.scope.args);
    return "";
  },
};
