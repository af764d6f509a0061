// The files that the common commands change.
import { posix } from "node:path";
import picomatch from "picomatch";
import { type SimpleCommand, UNKNOWN, type Word } from "./shell.ts";

/** Whether a call changes the file with this absolute path. */
export type Target = (path: string) => boolean;

/** A glob becomes an expression that backtracks, so an agent's must be a modest one. */
const isModest = (glob: string) => glob.length <= 1000 && glob.split(/[*{]/).length <= 6;

function matching({ text, isGlob }: Word): Target {
  if (!isGlob) return (path) => path === text;
  return isModest(text) ? picomatch(text, { noextglob: true, noglobstar: true }) : () => false;
}

function exactly(word: Word, cwd: string): Target {
  const { text } = word;
  if (text === "" || text.includes(UNKNOWN) || text.startsWith("~")) return () => false;
  return matching({ ...word, text: posix.resolve(cwd, text) });
}

function withAllUnder(word: Word, cwd: string): Target {
  const matches = exactly(word, cwd);
  const covers: Target = (path) => matches(path) || (path !== "/" && covers(posix.dirname(path)));
  return covers;
}

/** Only a `find` whose every test is understood: any other may spare the file. */
function ofFind(args: Word[], cwd: string): Target[] {
  const first = args.findIndex(({ text }) => text.startsWith("-"));
  const expression = args.slice(first).map(({ text }) => text);
  const understood =
    /^(?:-mindepth 1 )?(?:-type f )?(?:-name (\S+) )?(?:-type f )?(?:-delete|-exec rm .*)$/;
  const [whole, name] = understood.exec(expression.join(" ")) ?? [];
  if (!whole) return [];
  const isNamed = name ? matching({ text: name, isGlob: true }) : () => true;
  const roots = first === 0 ? [{ text: ".", isGlob: false }] : args.slice(0, first);
  return roots
    .map((root) => withAllUnder(root, cwd))
    .map((isUnder) => (path) => isUnder(path) && isNamed(posix.basename(path)));
}

/** What `cp` or `mv` writes over: the last operand, or the others' namesakes in it. */
function overwritten(operands: Word[], cwd: string): Target[] {
  const last = operands.at(-1);
  if (!last || operands.length < 2) return [];
  const inside = operands
    .slice(0, -1)
    .filter(({ isGlob }) => !isGlob)
    .map(({ text }) => ({ ...last, text: `${last.text}/${posix.basename(text)}` }));
  return [last, ...inside].map((word) => exactly(word, cwd));
}

function ofProgram([program, ...args]: Word[], cwd: string): Target[] {
  const hasFlag = (flag: RegExp) => args.some(({ text }) => flag.test(text));
  const operands = args.filter(({ text }) => !text.startsWith("-"));
  const each = (target: typeof exactly, words = operands) => words.map((word) => target(word, cwd));
  switch (program?.text) {
    case "rm":
      return each(hasFlag(/^(-[a-z]*r|--recursive)/i) ? withAllUnder : exactly);
    case "unlink":
    case "shred":
    case "truncate":
    case "tee":
      return each(exactly);
    case "sed":
    case "perl":
      return hasFlag(/^(-[0-9Elnprsuz]*i|--in-place)/) ? each(exactly) : [];
    case "cp":
      return hasFlag(/^(-t|--target)/) ? [] : overwritten(operands, cwd);
    case "mv":
      if (hasFlag(/^(-t|--target)/)) return each(withAllUnder, operands.slice(1));
      return [...each(withAllUnder, operands.slice(0, -1)), ...overwritten(operands, cwd)];
    case "find":
      return ofFind(args, cwd);
    case "git":
      return /^(rm|mv)$/.test(args[0]?.text ?? "") && !hasFlag(/^(--cached|--dry-run|-n)$/)
        ? ofProgram(args, cwd)
        : [];
    default:
      return [];
  }
}

export const targetsOf = ({ words, outputs, cwd }: SimpleCommand): Target[] => [
  ...outputs.map((word) => exactly(word, cwd)),
  ...ofProgram(words, cwd),
];
