// Follows a command as the shell would, without running anything. Every branch is taken.
import type {
  AndOr,
  Assignment,
  Case,
  Command,
  For,
  If,
  Pipeline,
  Select,
  SyntaxNode,
  While,
  Word,
} from "unbash";
import { forEachChild, parse } from "unbash";
import { deny, doubt } from "../findings.ts";
import { within } from "../limits.ts";
import { BREAK, hasMarks, PIECE, SOMETHING, shown, UNKNOWN } from "../marks.ts";
import { overlap } from "../paths/globs.ts";
import { startProgram } from "../programs/index.ts";
import { redirected } from "./redirects.ts";
import { type Context, Run, type Shell } from "./run.ts";
import { copyOf, mergeBranch, valueIn } from "./scope.ts";
import { type Expander, fieldsOf, textOf } from "./words.ts";

/** Output that goes through only these still shows the agent what it was. */
const VIEWERS = /^(?:cat|head|tail|less|more|nl|sed|sort|uniq|column|tee|grep|cut)$/;

export const shell: Shell = {
  start: (argv, context) =>
    context.world.budget.nest(() => {
      const [name, ...args] = argv;
      context.world.budget.step(argv.length / 4);
      context.world.budget.spend(argv.reduce((sum, arg) => sum + arg.length + 1, 0));
      context.world.budget.spend(context.stdin.length);
      return name ? startProgram(name, (known) => new Run(known, args, context, shell)) : "";
    }),
  source(text, context) {
    context.world.budget.spend(within("length", text).length);
    if (text.includes("\0")) runOf(context).object(doubt("unparsed", "It holds a NUL character."));
    return walk(parse(text), context);
  },
};

const runOf = (context: Context) => new Run("sh", [], context, shell);

function apart(context: Context, changes: Partial<Context> = {}): Context {
  const { variables, functions, aliases } = context.scope;
  context.world.budget.spend((variables.size + functions.size + aliases.size) * 8);
  return { ...context, scope: copyOf(context.scope), ...changes };
}

const expanderOf = (context: Context): Expander => ({
  scope: context.scope,
  budget: context.world.budget,
  pipeOf: (text) => context.world.pipeOf(text),
  outputOf(node) {
    if (node.type !== "Script") return children(node, context);
    const output = walk(node, apart(context, { isSeen: false }));
    // A project's script is trusted to know that its own commands print something.
    return context.world.scripts.length > 0 ? output.replaceAll(UNKNOWN, SOMETHING) : output;
  },
});

function children(node: SyntaxNode, context: Context): string {
  let output = "";
  forEachChild(node, (child) => {
    output += walk(child, context);
  });
  return output;
}

function branch(node: SyntaxNode, context: Context): string {
  const before = apart(context).scope.variables;
  const output = walk(node, context);
  mergeBranch(context.scope, before);
  return output;
}

function assign({ name, value, append, index }: Assignment, context: Context): string {
  const from = expanderOf(context);
  const isArray = value.type === "ArrayValue";
  const text = isArray
    ? value.elements.flatMap((word) => fieldsOf(word, from)).join(BREAK)
    : textOf(value, from);
  if (index) textOf(index, from);
  const earlier = append || index ? (context.scope.variables.get(name) ?? "") : "";
  context.world.budget.spend(earlier.length);
  context.scope.variables.set(name, earlier + (earlier && (isArray || index) ? BREAK : "") + text);
  return `${name}=${text}`;
}

function call([name = "", ...args]: string[], context: Context): string {
  const { scope } = context;
  const alias = scope.aliases.get(name);
  const body = scope.functions.get(name);
  if (alias === undefined && !body) return shell.start([name, ...args], context);
  // Taken away while it runs, so that one that calls itself is followed once.
  scope.aliases.delete(name);
  scope.functions.delete(name);
  const outer = scope.args;
  scope.args = [outer[0] ?? "sh", ...args];
  const output = body ? walk(body, context) : shell.source(`${alias} "$@"`, context);
  scope.args = outer;
  if (body) scope.functions.set(name, body);
  if (alias !== undefined) scope.aliases.set(name, alias);
  return output;
}

/** After `[ -n "$DIR" ] &&`, or `[ -d "$DIR" ] &&`, the variable is not empty. */
function learnFrom({ name, args }: Command, { scope, isChecked }: Context): void {
  const [test, operand] = args.map(({ text }) => text);
  const variable = /^"\$\{?(\w+)\}?"$/.exec(operand ?? "")?.[1];
  if (!isChecked || !variable || !/^(?:\[|test)$/.test(name?.value ?? "")) return;
  if (/^-[ndef]$/.test(test ?? "") && valueIn(scope, variable) === UNKNOWN) {
    scope.variables.set(variable, SOMETHING);
  }
}

function command(node: Command, context: Context): string {
  context.world.budget.step();
  const from = expanderOf(context);
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === "Word" ? fieldsOf(word, from) : assign(word, context),
  );
  learnFrom(node, context);
  const assignments = node.prefix.filter((one) => one.type === "Assignment");
  const { variables } = context.scope;
  const before = assignments.map(({ name }) => [name, variables.get(name)] as const);
  for (const one of assignments) assign(one, context);
  const output = redirected(node.redirects, runOf(context), from, (inner) => call(argv, inner));
  for (const [name, value] of node.name ? before : []) {
    if (value === undefined) variables.delete(name);
    else variables.set(name, value);
  }
  return output;
}

function pipeline({ commands }: Pipeline, context: Context): string {
  if (commands.length === 1 && commands[0]) return walk(commands[0], context);
  const lastFilter = commands.findLastIndex(
    (one) => one.type !== "Command" || !VIEWERS.test(one.name?.value ?? ""),
  );
  let { stdin, stdinFile } = context;
  for (const [at, one] of commands.entries()) {
    const isSeen = context.isSeen && at >= lastFilter;
    const effects = context.world.effects.length;
    stdin = walk(one, apart(context, { stdin, stdinFile, isSeen }));
    const isCat = one.type === "Command" && one.name?.value === "cat";
    const readsOne = context.world.effects.length === effects + 1;
    stdinFile = isCat && readsOne && one.args.length === 1 ? context.world.justRead : undefined;
  }
  return stdin;
}

function andOr({ commands, operators }: AndOr, context: Context): string {
  const outputs = commands.map((one, at) => {
    const inner = { ...context, isChecked: at < operators.length || context.isChecked };
    return operators[at - 1] === "||" ? branch(one, inner) : walk(one, inner);
  });
  // Of `a || b`, only one prints.
  return outputs.reduce((all, one, at) => (all && operators[at - 1] === "||" ? all : all + one));
}

function wordsIn(node: SyntaxNode): string {
  if (node.type === "Word") return `${node.text} `;
  let text = "";
  forEachChild(node, (child) => {
    text += wordsIn(child);
  });
  return text;
}

function ifThen(node: If, context: Context): string {
  const { variables } = context.scope;
  walk(node.clause, { ...context, isChecked: true });
  const known = variables.size;
  const branches = [node.then, ...node.elif, ...(node.else ? [node.else] : [])];
  const output = branches.map((one) => branch(one, context)).join("");
  if (branches.length > 1 || variables.size === known) return output;
  // What a lone branch sets may stay unset, unless it is the default for what the test found empty.
  const tested = new Set(wordsIn(node.clause).split(/\W+/));
  for (const name of [...variables.keys()].slice(known)) {
    if (!tested.has(name)) variables.delete(name);
  }
  return output;
}

/** Where the word is known, as in a script that was given a verb, only its own item is taken. */
function caseOf({ word, items }: Case, context: Context): string {
  const plain = (one: Word) => `/${textOf(one, expanderOf(context)).replaceAll("/", " ")}`;
  const subject = plain(word);
  const mayFallIn = items.some((item) => item.terminator === ";&");
  let output = "";
  for (const { pattern, body, terminator = ";;" } of items) {
    const globs = pattern.map(plain);
    if (!mayFallIn && !globs.some((glob) => overlap(glob, subject, context.world.budget))) continue;
    output += branch(body, context);
    if (!mayFallIn && terminator === ";;" && !hasMarks(subject) && globs.includes(subject)) break;
  }
  return output;
}

function forLoop({ name, wordlist, body }: For | Select, context: Context): string {
  const from = expanderOf(context);
  const items = wordlist?.flatMap((word) => fieldsOf(word, from));
  const distinct = new Set(items ?? valueIn(context.scope, "@").split(BREAK));
  const outputs = [...(distinct.size > 0 ? distinct : [PIECE])].map((item) => {
    context.scope.variables.set(name.value, item.replace(UNKNOWN, SOMETHING));
    return walk(body, context);
  });
  return outputs.join("");
}

/** One pass for each line that `read` may get. */
function whileLoop(node: While, context: Context): string {
  context.world.budget.spend(context.stdin.length);
  const lines = new Set(context.stdin.trimEnd().split("\n"));
  return [...lines].map((stdin) => children(node, { ...context, stdin })).join("");
}

function startsItselfTwice(name: string, node: SyntaxNode): boolean {
  const isCall = (one: SyntaxNode) => one.type === "Command" && one.name?.value === name;
  if (node.type === "Pipeline") return node.commands.filter(isCall).length > 1;
  if (node.type === "Statement" && node.background && isCall(node.command)) return true;
  let found = false;
  if (node.type === "Command" || node.type === "Function") return found;
  forEachChild(node, (child) => {
    found ||= startsItselfTwice(name, child);
  });
  return found;
}

function walk(node: SyntaxNode, context: Context): string {
  const { world, scope } = context;
  const nested = (work: () => string) => world.budget.nest(work);
  world.budget.spend(8);
  switch (node.type) {
    case "Script": {
      // The parser goes over a substitution's text again at each level.
      world.budget.spend(node.end - node.pos);
      const error = node.errors?.[0]?.message;
      if (error) runOf(context).object(doubt("unparsed", `It cannot be parsed: ${shown(error)}.`));
      return nested(() => children(node, context));
    }
    case "CompoundList":
      return nested(() => children(node, context));
    case "Statement":
      return walk(node.command, node.background ? apart(context) : context);
    case "Command":
      return command(node, context);
    case "Pipeline":
      return pipeline(node, context);
    case "AndOr":
      return andOr(node, context);
    case "Subshell":
      return walk(node.body, apart(context));
    case "Redirected":
      return redirected(node.redirects, runOf(context), expanderOf(context), (inner) =>
        walk(node.command, inner),
      );
    case "If":
      return ifThen(node, context);
    case "Case":
      return caseOf(node, context);
    case "For":
    case "Select":
      return forLoop(node, context);
    case "While":
      return whileLoop(node, context);
    case "Function":
      scope.functions.set(node.name.value, node.body);
      if (startsItselfTwice(node.name.value, node.body)) {
        runOf(context).object(deny("system", "It defines a function that forks without end."));
      }
      return "";
    case "Word":
      textOf(node, expanderOf(context));
      return "";
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution":
      children(node, apart(context, { isSeen: false }));
      return "";
    default:
      return children(node, context);
  }
}
