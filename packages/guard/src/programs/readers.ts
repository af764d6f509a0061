// Programs that print. Their output is followed, since it may become a path or a command.
import { posix } from "node:path";
import { derived, hasMarks, PIECE, SOME_NAMES, withoutMarks } from "../marks.ts";
import { isGlob } from "../paths/globs.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";

export const inputOf = (run: Run, files: string[], prints = false) =>
  files.length > 0 ? files.map((file) => run.read(file, prints)).join("") : run.stdin;

/** Some of the lines: what stood for all of a folder now stands for a part of it. */
const someOf = (text: string) => text.replace(/(?<=^|\/)\*$/gm, SOME_NAMES);

const pager =
  (valued: string): Program =>
  (run) =>
    someOf(inputOf(run, readArgs(run.args, valued).operands, true));

const ls: Program = (run) => {
  const options = readArgs(run.args, run.name === "ls" ? "-I -w" : "-L -I -P -d --max-depth");
  const paths = options.operands.length > 0 ? options.operands : ["."];
  const isDeep = run.name === "ls" ? options.has("-R") : run.name === "tree" && !options.has("-L");
  for (const path of paths) run.list(path, isDeep);
  return paths.map((path) => `${isGlob(path) || options.has("-d") ? path : "*"}\n`).join("");
};

const grep: Program = (run) => {
  const valued = "-e --regexp -f -m -A -B -C -g --glob -t --type --include --exclude --exclude-dir";
  const options = readArgs(run.args, valued);
  const files = options.operands.slice(options.has("-e --regexp -f --files") ? 0 : 1);
  const input = inputOf(run, files);
  if (!options.has("-l -L --files-with-matches --files")) {
    return files.length > 0 || options.has("-o -c") ? derived(input) : someOf(input);
  }
  const name = options.value("--include -g --glob") ?? SOME_NAMES;
  const isFile = (path: string) => /\w\.\w+$/.test(path) || isGlob(path);
  const found = (files.length > 0 ? files : ["."]).map((path) =>
    isFile(path) ? path : `${path}/**/${name}`,
  );
  return `${found.join("\n")}\n`;
};

const base64: Program = (run) => {
  const options = readArgs(run.args, "-w --wrap");
  const input = inputOf(run, options.operands);
  if (hasMarks(input) || !options.has("-d -D --decode")) return derived(input);
  return withoutMarks(Buffer.from(input, "base64").toString());
};

const operandOf = (run: Run) => readArgs(run.args).operands[0] ?? ".";

export const READERS: Record<string, Program> = {
  "cat bat batcat nl less more": (run) => inputOf(run, readArgs(run.args).operands, true),
  "head tail": pager("-n -c --lines --bytes"),
  "ls tree du": ls,
  "grep egrep fgrep rg ag": grep,
  base64,
  "sort uniq tac shuf"(run) {
    const options = readArgs(run.args, "-o --output -k -t -n");
    for (const file of options.values("-o --output")) run.write(file);
    return inputOf(run, options.operands);
  },
  "xxd od hexdump strings rev base32 zcat cut paste fold": (run) =>
    derived(inputOf(run, readArgs(run.args, "-d -f -c").operands)),
  jq: (run) => derived(inputOf(run, readArgs(run.args, "--arg").operands.slice(1))),
  "date whoami id uname hostname nproc seq uuidgen arch wc sha256sum md5sum": () => `${PIECE}\n`,
  which: (run) => `/usr/bin/${operandOf(run)}\n`,
  dirname: (run) => `${posix.dirname(operandOf(run))}\n`,
  basename: (run) => `${posix.basename(operandOf(run), readArgs(run.args).operands[1])}\n`,
  "realpath readlink": (run) => `${run.path(operandOf(run))}\n`,
  mktemp: () => `/tmp/tmp.${PIECE}\n`,
};
