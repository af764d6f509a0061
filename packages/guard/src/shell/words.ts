import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import type { Budget } from "../limits.ts";
import { BREAK, derived, hasMarks, ifEmpty, PIECE, SOMETHING, UNKNOWN } from "../marks.ts";
import { expandBraces } from "./braces.ts";
import { type Scope, valueIn } from "./scope.ts";

export interface Expander {
  scope: Scope;
  budget: Budget;
  /** Follows a substitution, or all those within some other node, and gives the output. */
  outputOf(node: SyntaxNode): string;
  /** A path from which this text can be read. */
  pipeOf(text: string): string;
}

/** `${name%pattern}` and its like, for the patterns that need no search. */
function trimmed(value: string, operator: string, pattern: string): string {
  const isSuffix = operator.startsWith("%");
  const isOpen = isSuffix ? pattern.endsWith("*") : pattern.startsWith("*");
  const literal = isOpen ? pattern.replace("*", "") : pattern;
  if (/[*?[]/.test(literal) || hasMarks(literal)) return ifEmpty(value) ? SOMETHING : UNKNOWN;
  const fromEnd = isOpen ? isSuffix === (operator.length === 1) : isSuffix;
  const at = fromEnd ? value.lastIndexOf(literal) : value.indexOf(literal);
  if (at < 0 || !(isOpen || (isSuffix ? value.endsWith(literal) : at === 0))) return value;
  return isSuffix ? value.slice(0, at) : value.slice(at + literal.length);
}

function parameter(part: ParameterExpansionPart, from: Expander): string {
  const { operation, prefix } = part;
  const index = part.index && textOf(part.index, from);
  const whole = valueIn(from.scope, part.parameter);
  const value = index && /^\d+$/.test(index) ? (whole.split(BREAK)[Number(index)] ?? "") : whole;
  if (operation?.type === "Default") {
    const operand = textOf(operation.operand, from);
    const isSet = ifEmpty(value) !== "" && value !== SOMETHING;
    if (operation.operator.endsWith("+")) return value === "" ? "" : operand;
    if (isSet) return value;
    // After `${name:?}` the shell has either stopped, or has a value that somebody chose.
    const taken = operation.operator.endsWith("?") ? PIECE : operand;
    if (/[?=]$/.test(operation.operator)) from.scope.variables.set(part.parameter, taken);
    return taken || value;
  }
  if (operation?.type === "Remove") {
    return trimmed(value, operation.operator, textOf(operation.operand, from));
  }
  if (operation) from.outputOf(operation);
  if (prefix === "#") return PIECE;
  if (prefix === "!") return UNKNOWN;
  if (!operation) return value;
  return ifEmpty(value) ? SOMETHING : derived(value);
}

function expandPart(part: WordPart, from: Expander, isQuoted: boolean): string {
  const fields = (text: string) => (isQuoted ? text : text.replace(/[ \t\n]+/g, BREAK));
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, from, true);
    case "SimpleExpansion":
      return fields(valueIn(from.scope, part.text.slice(1)));
    case "ParameterExpansion":
      return fields(parameter(part, from));
    case "CommandExpansion":
      return fields(part.script ? from.outputOf(part.script).trimEnd() : UNKNOWN);
    case "ProcessSubstitution":
      return from.pipeOf(part.script ? from.outputOf(part.script) : UNKNOWN);
    case "BraceExpansion":
      return part.parts ? `{${expandParts(part.parts, from, isQuoted)}}` : part.text;
    case "ArithmeticExpansion":
      from.outputOf(part);
      return PIECE;
    case "ExtendedGlob":
      from.outputOf(part);
      return "*";
    case "Glob":
      from.outputOf(part);
      return part.value;
  }
}

export function expandParts(parts: readonly WordPart[], from: Expander, isQuoted: boolean): string {
  let text = "";
  for (const part of parts) {
    const more = expandPart(part, from, isQuoted);
    from.budget.spend(more.length + 1);
    text += more;
  }
  return text;
}

function withHome(text: string, word: Word, { scope }: Expander): string {
  const [tilde, user] = /^~([\w+-]*)(?=\/|$)/.exec(word.text) ?? [];
  if (!tilde) return text;
  const special = { "": "HOME", "+": "PWD", "-": "OLDPWD" }[user as string];
  const folder = typeof special === "string" ? valueIn(scope, special) : `/home/${user}`;
  return (user === "root" ? "/root" : folder) + text.slice(tilde.length);
}

function expand(word: Word, from: Expander, isQuoted: boolean): string {
  if (!word.parts) from.budget.spend(word.value.length + 1);
  return withHome(word.parts ? expandParts(word.parts, from, isQuoted) : word.value, word, from);
}

/** A word where it is not split, as in an assignment. */
export const textOf = (word: Word, from: Expander) =>
  expand(word, from, true).replaceAll(BREAK, " ");

/** The arguments that a word becomes. Globs stay as they are. */
export function fieldsOf(word: Word, from: Expander): string[] {
  const text = expand(word, from, false);
  if (text === "") return /^["']/.test(word.text) && !word.text.includes("@") ? [""] : [];
  const hasBraces = word.parts?.some(({ type }) => type === "BraceExpansion");
  const home = valueIn(from.scope, "HOME");
  const texts = hasBraces
    ? expandBraces(text, from.budget).map((one) => one.replace(/^~(?=\/|$)/, () => home))
    : [text];
  return texts.flatMap((one) => one.split(BREAK)).filter((field) => field !== "");
}
