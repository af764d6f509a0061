// The tools with which the model trims its own context. Only results can go: never a prompt or a rule.
import { z } from "zod";
import type { PastResult } from "./format.ts";
import { Misuse, type Toolset, tool } from "./toolset.ts";

const MOST_LISTED = 100;
const CALL_CHARACTERS = 100;
const DROPPED = "[You dropped this result from your context.]";

export const TRIMMING_ADVICE = `A long context buries the rules that you were given. When old tool results are no longer of use, find them with list_context, and drop or summarise them with trim_context.`;

function listing(results: PastResult[]): string {
  const lines = results
    .map((result, at) => ({ ...result, number: at + 1 }))
    .sort((a, b) => b.output.length - a.output.length)
    .slice(0, MOST_LISTED)
    .sort((a, b) => a.number - b.number)
    .map(({ number, output, call }) =>
      [number, output.length, call.slice(0, CALL_CHARACTERS)].join("\t"),
    );
  const left = results.length - lines.length;
  return [
    "number\tcharacters\tcall",
    ...lines,
    ...(left > 0 ? [`[and ${left} shorter ones]`] : []),
  ].join("\n");
}

/** `onTrim` is told by how many characters the context has shrunk. */
export function trimmingTools(
  past: () => PastResult[],
  onTrim: (characters: number) => void,
): Toolset {
  function trim(numbers: number[], summary?: string): string {
    const results = past();
    const chosen = [...new Set(numbers)]
      .sort((a, b) => a - b)
      .map((number) => {
        const result = results[number - 1];
        if (result) return result;
        throw new Misuse(
          `There is no result ${number}; your context holds ${results.length}. Nothing was trimmed.`,
        );
      });
    let freed = 0;
    for (const [at, { output, replace }] of chosen.entries()) {
      const left =
        summary && at === 0 ? `[Your summary, in place of the result:] ${summary}` : DROPPED;
      replace(left);
      freed += output.length - left.length;
    }
    onTrim(freed);
    return `Trimmed ${chosen.length} of ${results.length} results, which frees ${Math.max(freed, 0)} characters.`;
  }

  return new Map(
    Object.entries({
      list_context: tool(
        "Lists the tool results in your context, each with its number and its size.",
        z.object({}),
        async () => listing(past()),
      ),
      trim_context: tool(
        "Takes earlier tool results out of your context for good. Give a summary to keep what matters of them.",
        z.object({
          results: z.array(z.int().min(1)).min(1).describe("Their numbers, from list_context"),
          summary: z.string().max(10_000).optional(),
        }),
        async ({ results, summary }) => trim(results, summary),
      ),
    }),
  );
}
