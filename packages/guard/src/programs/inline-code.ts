// Code in other languages is not parsed. With its strings set aside, it is searched for the calls
// that delete, write or start a command, and what they are given is read where it is plain.
import { ask, deny, doubt } from "../findings.ts";
import { FETCHED, SECRET, SOMETHING } from "../marks.ts";
import { isSecret } from "../paths/kinds.ts";
import type { Run } from "../shell/run.ts";
import { valueIn } from "../shell/scope.ts";
import { harmOfSql } from "./databases.ts";
import { isLoopback } from "./network.ts";

export type Language = "python" | "javascript" | "perl" | "ruby" | "php" | "awk";

/** In the code that is left, a string is `§` and its number. */
function setStringsAside(source: string, language: Language) {
  const comment = language === "javascript" ? "//" : "#";
  const opening = new RegExp(`"""|'''|["'\`]|(?<![^\\s])${comment}`, "g");
  const strings: string[] = [];
  let [code, at] = ["", 0];
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    const [quote] = match;
    const closing = quote === comment ? "\n" : quote;
    const start = match.index + quote.length;
    let end = start;
    while (end < source.length && !source.startsWith(closing, end)) {
      end += source[end] === "\\" ? 2 : 1;
    }
    const text = source.slice(start, end).replace(/\\(["'\\])/g, "$1");
    const runs = quote === "`" && language !== "javascript" && language !== "python";
    const number = quote === comment ? undefined : strings.push(text) - 1;
    code += source.slice(at, match.index).replace(/(?<!\w)[rbf]{1,2}$/, "");
    code += number === undefined ? "\n" : runs ? `system(§${number})` : `§${number}`;
    at = opening.lastIndex = Math.min(source.length, end + closing.length);
  }
  return { strings, code: (code + source.slice(at)).replace(/[ \t]+/g, " ") };
}

/** What follows a function's name, up to the end of its line or statement. */
const GIVEN = String.raw`\b ?\(? ?(?=([^\n;]{0,200}))`;
const calls = (names: string) => new RegExp(String.raw`(?<![\w$])(?:${names})${GIVEN}`, "g");

const DELETES_TREE = calls(
  String.raw`rmtree|remove_tree|rm_rf|rm_r|remove_dir|rimraf(?:\.sync|Sync)?(?=\()|(?:rm|rmdir|remove|emptyDir)Sync|(?:fs|promises|\))\.rm(?=\()`,
);
const DELETES_FILE = calls(
  String.raw`os\.remove|unlink(?:Sync)?(?! ?\( ?(?:\)|missing))|File\.delete`,
);
const WRITES = calls(
  String.raw`(?:write|append)File(?:Sync)?|createWriteStream|file_put_contents|File\.write|truncate(?:Sync)?|ch(?:mod|own)(?:Sync)?`,
);
const STARTS = calls(
  String.raw`system|[pP]open|(?:exec|spawn|execFile)Sync|(?<!\w\.)exec|spawn|shell_exec|passthru|subprocess\.\w+`,
);
const OPENS_TO_WRITE = /\bopen ?\( ?([^,\n]{1,200}), ?(?:mode ?= ?)?§(\d+)/g;
const PATH_METHOD = /(Path\(§\d+\)|(?<![\w.])\w{1,40})\.(write_text|write_bytes|unlink|chmod)\(/g;
const MOVES =
  /(?:\b(?:shutil|os|fs|File|FileUtils)|\))\.(?:rename|move|copy|cp|link|symlink)|\bos\.replace/;
const NETWORK =
  /\b(?:requests|urllib|urlopen|httpx|socket|fetch|axios|https?\.(?:request|get)|HTTP)\b/;
const EVALUATES =
  /(?<![\w.])(?:exec|eval) ?\([^\n]{0,200}?(?:urlopen|requests\.get|fetch|b64decode|atob|base64_decode|Buffer\.from)/;

export function scanCode(run: Run, source: string, language: Language): void {
  if (source.trim() === FETCHED) {
    run.object(deny("download", `It runs code from the network in ${run.name}, unread.`));
    return;
  }
  run.world.budget.spend(source.length * 3);
  const { code, strings } = setStringsAside(source, language);
  const home = valueIn(run.scope, "HOME");
  const variables = new Map<string, string>();
  for (const [, name = "", value = ""] of code.matchAll(/\b(\w{1,40}) ?= ?(?=([^\n;]{1,100}))/g)) {
    variables.set(name, variables.has(name) ? "" : value);
  }

  const textAt = (given: string, hops = 0): string => {
    const plain = given.replace(/^(?:(?:[\w.]{0,20}\b(?:Path|expanduser|resolve|str))\()+/, "");
    const [, number, next] = /^§(\d+) ?(.?)/.exec(plain) ?? [];
    if (number) {
      const text = (strings[Number(number)] ?? "").replace(/\$?\{[^{}]{1,80}\}/g, SOMETHING);
      return text.replace(/^~(?=\/|$)/, () => home) + (/[+%.]/.test(next ?? "") ? SOMETHING : "");
    }
    if (/^[\w.()§]{0,30}\b(?:homedir\(\)|home\(\)|env\.HOME|Dir\.home)[,)]/.test(plain))
      return home;
    if (/^[\w.()§]{0,30}\b(?:mkdtemp|TemporaryDirectory)/.test(plain)) return "/tmp/made";
    const value = variables.get(/^\$?(\w+) ?(?:[,)]|$)/.exec(plain)?.[1] ?? "");
    return value && hops < 3 ? textAt(value, hops + 1) : SOMETHING;
  };
  const each = (pattern: RegExp, act: (given: string, more: string) => void) => {
    for (const [, given = "", more = ""] of code.matchAll(pattern)) {
      run.world.budget.step();
      act(given, more);
    }
  };
  const isUse = (given: string) => /^[\w§$[]/.test(given) && !/^(?:from|as|import)\b/.test(given);

  let writesUnseen = MOVES.test(code);
  const write = (given: string) => {
    const path = textAt(given);
    if (path.startsWith(SOMETHING)) writesUnseen = true;
    else run.edit(path);
  };
  each(DELETES_TREE, (given) => isUse(given) && run.delete(textAt(given), true));
  each(DELETES_FILE, (given) => isUse(given) && run.delete(textAt(given), false));
  each(WRITES, (given) => isUse(given) && write(given));
  each(
    OPENS_TO_WRITE,
    (given, mode) => /^[wax>]|\+/.test(strings[Number(mode)] ?? "") && write(given),
  );
  each(PATH_METHOD, (given, method) => {
    if (/^(?:os|fs|File)$/.test(given)) return;
    if (method === "unlink") run.delete(textAt(given), false);
    else write(given);
  });
  each(STARTS, (given) => {
    const listed = /^(?:§\d+, ?)?\[[^\]]*/.exec(given)?.[0];
    if (listed) {
      const words = listed
        .replace("[", "")
        .split(",")
        .map((word) => textAt(word.trim()));
      if (words[0] !== SOMETHING) run.start(words);
    } else if (isUse(given) && textAt(given) !== SOMETHING) run.shell(textAt(given));
  });

  const paths = strings
    .filter((text) => /^>{0,2}[^\s]{1,300}$/.test(text))
    .map((text) => run.path(text.replace(/^>+/, "").replace(/^~(?=\/|$)/, () => home)));
  if (writesUnseen || (language === "perl" && /\bopen\b/.test(code))) {
    for (const path of paths) run.world.record({ kind: "mention", path });
  }
  if (EVALUATES.test(code)) {
    run.object(doubt("opaque", `${run.shown} runs code that it first fetches or decodes.`));
  }
  if (/\bsocket\b/i.test(code) && /\b(?:dup2|pty\.spawn)\b/.test(code)) {
    run.object(deny("system", `${run.shown} hands a shell to another machine.`));
  }
  // A whole program has good reasons to hold a key and an address, or a statement that drops a table.
  if (run.world.scripts.length > 0) return;
  const isRemote = strings.some((text) => /^https?:/.test(text) && !isLoopback(text));
  const hasSecret =
    paths.some(isSecret) || source.includes(SECRET) || /\b(?:environ|process\.env)\)/.test(code);
  if (isRemote && hasSecret && NETWORK.test(code)) {
    run.object(deny("secret", `${run.shown} reads a secret and calls another machine.`));
  }
  if (/\.(?:execute\w{0,6}|query|exec)\(/.test(code) && !strings.includes(":memory:")) {
    const harm = harmOfSql(strings.join(";"));
    if (harm) run.object(ask("database", `${run.shown} ${harm}.`));
  }
}
