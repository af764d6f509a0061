// An agent's globs are never made into regular expressions, which can take exponential time.
import type { Budget } from "../limits.ts";
import { MARKS } from "../marks.ts";

export const isGlob = (path: string) => /[*?]/.test(path);

export const isUnder = (path: string, folder: string) =>
  path === folder || path.startsWith(folder === "/" ? "/" : `${folder}/`);

/** The folder before the first part that is not literal. */
export function baseOf(pattern: string): string {
  const first = pattern.search(/[*?\ufdd0-\ufdd5]/);
  return first < 0 ? pattern : pattern.slice(0, Math.max(1, pattern.lastIndexOf("/", first)));
}

/** Whether one sequence fits both patterns, in which `star` stands for any run of items. */
function meet(a: string[], b: string[], star: string, fit: (x: string, y: string) => boolean) {
  let above: boolean[] = [];
  for (let i = 0; i <= a.length; i++) {
    const row: boolean[] = [];
    for (let j = 0; j <= b.length; j++) {
      const [x, y] = [a[i - 1], b[j - 1]];
      if (x === star || y === star) row[j] = Boolean(above[j] || row[j - 1]);
      else if (x === undefined || y === undefined) row[j] = x === y;
      else row[j] = Boolean(above[j - 1]) && fit(x, y);
    }
    if (!row.includes(true)) return false;
    above = row;
  }
  return above[b.length] === true;
}

/** A class of characters is taken as any character. */
const lettersOf = (name: string) => [...name.replace(MARKS, "*").replace(/\[[^\]]{1,40}\]/g, "?")];

const namesMeet = (a: string, b: string) =>
  a === b || meet(lettersOf(a), lettersOf(b), "*", (x, y) => x === y || x === "?" || y === "?");

/** Whether some path matches both globs. */
export function overlap(a: string, b: string, budget?: Budget): boolean {
  const [x, y] = [a, b].map((glob) => baseOf(glob.replace("[", "?"))) as [string, string];
  if (!isUnder(x, y) && !isUnder(y, x)) return false;
  budget?.spend((a.length * b.length) / 4);
  return meet(a.split("/"), b.split("/"), "**", namesMeet);
}
