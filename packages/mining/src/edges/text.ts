import { markedEncoding } from "@loopyard/contract";
import { diffArrays } from "diff";

/** A larger file is neither compared nor parsed. */
export const MAX_TEXT_BYTES = 2 * 2 ** 20;
/** Comparing in order takes the square of this. Past it, equal lines are paired wherever they are. */
const MAX_EDITS = 1000;

/** With LF line ends and no byte-order mark. Undefined for a binary or huge file. */
export function textOf(bytes: Buffer): string | undefined {
  if (bytes.length > MAX_TEXT_BYTES) return undefined;
  const wide = markedEncoding(bytes);
  if (!wide && bytes.subarray(0, 8000).includes(0)) return undefined;
  let text: string;
  try {
    text = new TextDecoder(wide ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = bytes.toString("latin1");
  }
  return text.replaceAll("\r\n", "\n");
}

export const linesOf = (text = "") => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

function pairAnywhere(before: string[], after: string[]): number[] {
  const places = new Map<string, number[]>();
  for (const [at, line] of [...before.entries()].reverse()) {
    if (!places.get(line)?.push(at)) places.set(line, [at]);
  }
  return after.map((line) => places.get(line)?.pop() ?? -1);
}

function pairInOrder(before: string[], after: string[]): number[] | undefined {
  let at = 0;
  return diffArrays(before, after, { maxEditLength: MAX_EDITS })?.flatMap((run) => {
    if (run.added) return run.value.map(() => -1);
    at += run.count;
    return run.removed ? [] : run.value.map((_, nth) => at - run.count + nth);
  });
}

/** For each line after, its place before, or -1 for a new one. Indenting a line does not change it. */
export function originsOf(linesBefore: string[], linesAfter: string[]): number[] {
  const before = linesBefore.map((line) => line.trim());
  const after = linesAfter.map((line) => line.trim());
  return pairInOrder(before, after) ?? pairAnywhere(before, after);
}
