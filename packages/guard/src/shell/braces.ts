import type { Budget } from "../limits.ts";
import { PIECE } from "../marks.ts";

const INNERMOST = /\{([^{},]*,[^{}]*|-?\w+\.\.-?\w+(?:\.\.\d+)?)\}/;

/** `a{b,c}` gives `ab` and `ac`. A range is not counted out: one item stands for all. */
export function expandBraces(text: string, budget: Budget): string[] {
  const done = new Set<string>();
  const waiting = [text];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    budget.step();
    budget.spend(next.length);
    const match = next.length > 4096 ? null : INNERMOST.exec(next);
    if (!match) {
      done.add(next);
      continue;
    }
    const [whole, inner = ""] = match;
    const items = inner.includes(",") ? inner.split(",") : [/^[a-z]/i.test(inner) ? "?" : PIECE];
    const [before, after] = [next.slice(0, match.index), next.slice(match.index + whole.length)];
    for (const item of items.reverse()) waiting.push(before + item + after);
  }
  return [...done];
}
