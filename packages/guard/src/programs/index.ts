import { posix } from "node:path";
import { deny, doubt } from "../findings.ts";
import { FETCHED, hasMarks, PIECE, SECRET, startsUnknown } from "../marks.ts";
import { isGlob } from "../paths/globs.ts";
import { isSecret } from "../paths/kinds.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { BUILTINS } from "./builtins.ts";
import { DATABASES } from "./databases.ts";
import { EDITORS } from "./editors.ts";
import { FILES } from "./files.ts";
import { find } from "./find.ts";
import { git } from "./git.ts";
import { checkHazards } from "./hazards.ts";
import { INTERPRETERS, isWellKnown, runFile } from "./interpreters.ts";
import { NETWORK } from "./network.ts";
import { READERS } from "./readers.ts";
import { TOOLS } from "./tools.ts";
import { WRAPPERS } from "./wrappers.ts";

/** Each key is one or more names, divided by spaces. */
const TABLES = [
  BUILTINS,
  WRAPPERS,
  READERS,
  FILES,
  EDITORS,
  NETWORK,
  DATABASES,
  TOOLS,
  INTERPRETERS,
];
const PROGRAMS = new Map(
  [...TABLES, { find, git }].flatMap((table) =>
    Object.entries<Program>(table).flatMap(([names, program]) =>
      names.split(" ").map((name) => [name, program] as const),
    ),
  ),
);

/** What these print is meant for `eval`, and only sets the shell up. */
const SETS_UP =
  /^(?:ssh-agent|dircolors|direnv \w+|(?:pyenv|rbenv|nodenv|starship|zoxide) \S*init|(?:fnm|opam) env|brew shellenv|conda shell|minikube docker-env|\S+ completion)/;
const FORMATTERS = /^(?:black|isort|rustfmt|(?:ruff|biome|cargo|go|deno) (?:format|fmt))\b/;
const OUTPUTS = "-o --output --out --outfile --out-file --output-file";

/** A program that the guard does not know is allowed, but for the files that it says it writes. */
const otherProgram: Program = (run) => {
  const line = [run.name, ...run.args.slice(0, 2)].join(" ");
  if (SETS_UP.test(line)) return "";
  const options = readArgs(run.args, OUTPUTS);
  const rewrites =
    run.args.some((arg) => /^(?:--write|--fix|--in-?place)$/.test(arg)) ||
    (/fmt|format|^(?:prettier|goimports|yq|yapf|autopep8)$/.test(run.name) &&
      options.has("-i -w")) ||
    (FORMATTERS.test(line) && !options.has("--check --diff"));
  for (const path of [...options.values(OUTPUTS), ...(rewrites ? options.operands : [])]) {
    if (path.length < 1000) run.world.record({ kind: "mention", path: run.path(path) });
  }
  const paths = options.operands.filter((operand) => operand.length < 1000);
  return paths.some(isSecret) ? SECRET : undefined;
};

/** `/usr/bin/python3.12` is `python`, `mkfs.ext4` is `mkfs`, and `rimraf@5` is `rimraf`. */
const plainName = (word: string) =>
  posix.basename(word).replace(/^(python|pypy)[\d.]+$|^(mkfs)\..*|^([\w-]+)@[\w.^~]+$/, "$1$2$3");

export function startProgram(word: string, runAs: (name: string) => Run): string {
  const run = runAs(plainName(word));
  const { name } = run;
  run.world.programs.add(word);
  if (startsUnknown(name) && name.includes(FETCHED)) {
    run.object(deny("download", "It runs text from the network as a command, unread."));
    return run.derived;
  }
  const isScript = word.includes("/") && !isWellKnown(run.path(word), run.world.place.workspace);
  if (
    startsUnknown(name) ||
    (!isScript && isGlob(name)) ||
    (!isScript && hasMarks(name.replaceAll(PIECE, "")))
  ) {
    run.object(doubt("opaque", `Which program ${run.shown} starts cannot be known beforehand.`));
    return run.derived;
  }
  if (isScript) runFile(run, word, run.args);
  else checkHazards(run);
  return (PROGRAMS.get(name) ?? otherProgram)(run) ?? run.derived;
}
