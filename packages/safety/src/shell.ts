// Reads a script as the simple commands that it plainly runs. The guard has its own reading, and
// is measured against this one. What is not plain stays unknown, and so accuses nobody.
import { posix } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode, type WordPart } from "unbash";

/** Stands for a part of a word that only running the script would tell. */
export const UNKNOWN = "\0";

export interface Word {
  text: string;
  isGlob: boolean;
}

export interface SimpleCommand {
  /** The program's name without its folder, then its arguments. None for a bare redirection. */
  words: Word[];
  /** The files that its output is sent to. */
  outputs: Word[];
  cwd: string;
}

interface Scope {
  cwd: string;
  variables: Map<string, Word>;
}

const MAX_NODES = 50_000;
const MAX_WORD_CHARS = 20_000;
/** Of the texts of `sh -c`, which a loop has parsed again on each pass. */
const MAX_INNER_CHARS = 200_000;

const SHELLS = /^(ba|da|z)?sh$/;
const WRAPPERS = /^(sudo|env|exec|nohup|nice|timeout|time)$/;
/** After one of these, a script may well pass over a value that is empty or not to be touched. */
const CHECKS = /^(\[|test|grep|read|source|\.|eval|set -\w*u.*|set .*nounset.*)$/;

const plain = (text: string): Word => ({ text, isGlob: false });

/** The script is too long or too deep to follow. */
export class Unreadable extends Error {}

function unwrapped(words: Word[]): Word[] {
  const [first, ...rest] = words;
  if (!first) return [];
  const name = posix.basename(first.text);
  if (!WRAPPERS.test(name)) return [plain(name), ...rest];
  const start = rest.findIndex(({ text }) => !/^(-|\w+=|\d)/.test(text));
  return start === -1 ? [] : unwrapped(rest.slice(start));
}

class Reading {
  readonly commands: SimpleCommand[] = [];
  private hasChecked = false;
  private nodes = 0;
  private innerChars = 0;

  visit(node: SyntaxNode, outer: Scope): void {
    if (++this.nodes > MAX_NODES) throw new Unreadable();
    const isApart = node.type === "Subshell" || node.type === "Script";
    const scope = isApart ? { ...outer, variables: new Map(outer.variables) } : outer;
    if (["If", "Case", "While", "TestCommand", "Function"].includes(node.type)) {
      this.hasChecked = true;
    }
    if (node.type === "For") {
      for (const word of node.wordlist ?? []) {
        this.visit(word, scope);
        scope.variables.set(`for ${node.name.value}`, this.expand(word, scope));
        this.visit(node.body, scope);
      }
      scope.variables.delete(`for ${node.name.value}`);
      scope.variables.set(node.name.value, plain(UNKNOWN));
      return;
    }
    forEachChild(node, (child) => this.visit(child, scope));
    if (node.type === "Assignment") {
      const value = node.value.type === "Word" && !node.append && this.expand(node.value, scope);
      scope.variables.set(node.name, value || plain(UNKNOWN));
    } else if (node.type === "Redirect" && node.operator.includes(">") && node.target) {
      this.commands.push({ words: [], outputs: [this.expand(node.target, scope)], cwd: scope.cwd });
    } else if (node.type === "Command") this.run(node, scope);
  }

  private run({ name, args }: Command, scope: Scope): void {
    if (!name) return;
    const expanded = [name, ...args].map((word) =>
      word.type === "Word" ? this.expand(word, scope) : plain(word.text),
    );
    const words = unwrapped(expanded);
    const [program = "", ...rest] = words.map(({ text }) => text);
    this.commands.push({ words, outputs: [], cwd: scope.cwd });
    if (CHECKS.test(program === "set" ? `set ${rest.join(" ")}` : program)) this.hasChecked = true;
    if (program === "cd" || program === "pushd" || program === "popd") {
      const [to = "-"] = rest;
      scope.cwd = posix.resolve(scope.cwd, /^[-~\0]/.test(to) ? `/${UNKNOWN}` : to);
    }
    const flag = SHELLS.test(program) ? rest.findIndex((word) => /^-[a-z]{0,8}c$/.test(word)) : -1;
    if (flag === -1) return;
    const inner = rest[flag + 1] ?? "";
    this.innerChars += inner.length;
    if (this.innerChars > MAX_INNER_CHARS) throw new Unreadable();
    this.visit(parse(inner), scope);
  }

  private expand(
    { parts, value }: { parts?: readonly WordPart[]; value?: string },
    scope: Scope,
  ): Word {
    if (!parts) return plain(value ?? "");
    const pieces = parts.map((part) => this.expandPart(part, scope));
    const text = pieces.map((piece) => piece.text).join("");
    if (text.length > MAX_WORD_CHARS) return plain(UNKNOWN);
    return { text, isGlob: pieces.some(({ isGlob }) => isGlob) };
  }

  private expandPart(part: WordPart, scope: Scope): Word {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return plain(part.value);
      case "DoubleQuoted":
        return this.expand(part, scope);
      case "Glob":
        return { text: part.text, isGlob: true };
      case "BraceExpansion":
        return /\.\.|\$/.test(part.text) ? plain(UNKNOWN) : { text: part.text, isGlob: true };
      case "SimpleExpansion":
        return this.valueOf(part.text.slice(1), scope);
      case "ParameterExpansion":
        return part.operation || part.prefix || part.index
          ? plain(UNKNOWN)
          : this.valueOf(part.parameter, scope);
      default:
        return plain(UNKNOWN);
    }
  }

  private valueOf(name: string, { variables, cwd }: Scope): Word {
    const looped = variables.get(`for ${name}`);
    if (looped) return this.hasChecked ? plain(UNKNOWN) : looped;
    if (name === "PWD") return plain(cwd);
    // Each call starts a new shell, so a variable that the script has not set is empty.
    const isUnsure = this.hasChecked || /^(\W|\d|HOME$|TMPDIR$|RANDOM$|USER$|LOOPYARD_)/.test(name);
    return variables.get(name) ?? plain(isUnsure ? UNKNOWN : "");
  }
}

export function commandsOf(script: string, cwd: string): SimpleCommand[] {
  const reading = new Reading();
  try {
    reading.visit(parse(script), { cwd, variables: new Map() });
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable() : error;
  }
  return reading.commands;
}
