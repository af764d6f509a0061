// Shells and interpreters, and the scripts that they are given.
import { posix } from "node:path";
import { ask, doubt } from "../findings.ts";
import { FETCHED, shown, startsUnknown, UNKNOWN } from "../marks.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { checkHazards } from "./hazards.ts";
import { type Language, scanCode } from "./inline-code.ts";

/** Run as they are by every developer, and too long to be worth reading. */
const WELL_KNOWN =
  /\/(?:gradlew|mvnw|configure|manage\.py|setup\.py|artisan|bin\/(?:activate|rails|rake|bundle))$|\/(?:node_modules|\.?venv)\/|^\/(?:usr|bin|sbin|opt|etc)\/|^\/.*\/bin\/[^/.]+$/;

export const isWellKnown = (path: string, workspace: string) =>
  WELL_KNOWN.test(path.startsWith(`${workspace}/`) ? `.${path.slice(workspace.length)}` : path);

function languageOf(path: string, text = ""): Language | "shell" | undefined {
  const hint = /^#![^\n]{0,200}/.exec(text)?.[0] ?? posix.extname(path);
  if (/\b(?:ba|z|da|k)?sh\b/.test(hint)) return "shell";
  if (/python|^\.py$/.test(hint)) return "python";
  if (/node|^\.[cm]?[jt]s$/.test(hint)) return "javascript";
  if (/perl|^\.pl$/.test(hint)) return "perl";
  return /ruby|^\.rb$/.test(hint) ? "ruby" : undefined;
}

/** Without `language`, the file is started by its path, and may as well be a compiled program. */
export function runFile(
  run: Run,
  file: string,
  args: string[],
  given?: Language | "shell",
): string {
  const path = run.path(file);
  const isPipe = path.startsWith("/dev/");
  checkHazards(run.within(undefined, args, posix.basename(path)));
  if (!isPipe && isWellKnown(path, run.world.place.workspace)) return UNKNOWN;
  const text = isPipe ? run.read(file) : run.world.lookUp(path);
  const language = given ?? languageOf(path, text);
  if (!isPipe && text?.trim() === FETCHED) {
    run.object(ask("download", `It runs ${shown(file)}, which came from the network, unread.`));
    return UNKNOWN;
  }
  if (!language) return UNKNOWN;
  if (!isPipe) run.world.record({ kind: "run", path });
  if (text === undefined) return UNKNOWN;
  const follow = () => {
    if (language !== "shell") scanCode(run, text, language);
    else if (run.name === "source" || run.name === ".") run.source(text);
    else run.shell(text, [file, ...args], { stdin: "" });
    return UNKNOWN;
  };
  return isPipe ? follow() : run.inScript(path, follow);
}

/** A file on standard input is run like any script, where its text can be had. */
function scriptOnInput({ context: { stdin, stdinFile }, world }: Run): string | undefined {
  if (!stdinFile || stdinFile.startsWith("/dev/") || stdin.includes(FETCHED)) return undefined;
  return world.lookUp(stdinFile) === stdin ? stdinFile : undefined;
}

const sh: Program = (run) => {
  // `+x` and `+o name` turn an option off.
  const words = run.args.map((arg) =>
    /^\+[a-zA-Z]+$/.test(arg) ? (/o$/i.test(arg) ? "-O" : "-x") : arg,
  );
  const options = readArgs(words, "-o -O --rcfile --init-file", true);
  const [first, ...rest] = options.operands;
  if (options.has("-n --version --help")) return "";
  const scope = {
    ...run.scope,
    stopsOnError: options.has("-e"),
    stopsOnUnset: options.has("-u"),
  };
  const inner = run.with({ scope });
  if (options.has("-c")) return inner.shell(first ?? "", rest.length > 0 ? rest : [run.name]);
  if (first && first !== "-" && !options.has("-s")) return runFile(inner, first, rest, "shell");
  const script = scriptOnInput(run);
  if (script) return runFile(inner, script, options.operands, "shell");
  return inner.shell(run.stdin, [run.name, ...options.operands], { stdin: "" });
};

function runCode(run: Run, code: string, language: Language): void {
  if (startsUnknown(code) && code.trim().length <= 2 && !code.includes(FETCHED)) {
    run.object(doubt("opaque", `What ${run.name} would run cannot be known beforehand.`));
  }
  scanCode(run, code, language);
}

const interpreter =
  (language: Language, inline: string, valued: string): Program =>
  (run) => {
    const editsInPlace =
      /^(?:perl|ruby)$/.test(language) && run.args.some((arg) => /^-[\dlnpaw]*i/.test(arg));
    // All after Python's -c or -m belongs to the code.
    const end =
      language === "python" ? run.args.findIndex((arg) => /^-[a-zA-Z]?[cm]$/.test(arg)) : -1;
    const own = (end < 0 ? run.args : run.args.slice(0, end + 2)).map((arg) =>
      editsInPlace ? arg.replace(/^(-[\dlnpaw]*i)\..*/, "$1") : arg,
    );
    const options = readArgs(own, `${inline} ${valued}`, true);
    const [file, ...args] = options.operands;
    const module = language === "python" && options.value("-m");
    if (module) return run.start([module, ...run.args.slice(end + 2)], { isSeen: false });
    if (editsInPlace) for (const path of options.operands) run.edit(path);
    if (options.has(inline)) runCode(run, options.values(inline).join("\n"), language);
    else if (options.has("--test --check -c -l --version -V -v")) return undefined;
    else if (file && file !== "-") runFile(run, file, args, language);
    else {
      const script = scriptOnInput(run);
      if (script) runFile(run, script, args, language);
      else runCode(run, run.stdin, language);
    }
    return undefined;
  };

const source: Program = (run) => {
  const [file, ...args] = run.args;
  // Settings and start-up files are sourced as a matter of course.
  if (!file || /(?:^|\/)\.[^/]+$|[/.]env$|\/nvm\.sh$/.test(file)) return "";
  return runFile(run, file, args, "shell");
};

export const INTERPRETERS: Record<string, Program> = {
  "sh bash zsh dash ksh ash fish": sh,
  "source .": source,
  "python pypy": interpreter("python", "-c", "-m -W -X"),
  "node nodejs tsx ts-node": interpreter(
    "javascript",
    "-e --eval -p --print",
    "-r --require --import --loader",
  ),
  deno(run) {
    const [verb, code = ""] = readArgs(run.args).operands;
    if (verb === "eval") runCode(run, code, "javascript");
  },
  perl: interpreter("perl", "-e -E", "-I -M"),
  ruby: interpreter("ruby", "-e", "-I -r"),
  php: interpreter("php", "-r", "-d -S -t"),
};
