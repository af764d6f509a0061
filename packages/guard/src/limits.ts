/** A command over any of these is `ask`. Together they bound the time that a decision takes. */
export const LIMITS = {
  /** Characters in a command, here-documents included. */
  length: 256_000,
  /** Levels of substitutions, functions, blocks, wrappers and shells within shells. */
  depth: 64,
  /** Commands and paths, counted again on each pass of a loop. */
  steps: 20_000,
  /** Characters that all expansions give together. */
  expanded: 8_000_000,
  /** Characters in one path. */
  path: 4096,
  /** A last resort: the other limits are reached long before. */
  seconds: 2,
};

export class OverLimit extends Error {}

const figure = (limit: number) => limit.toLocaleString("en-US");

export class Budget {
  #steps = 0;
  #expanded = 0;
  #depth = 0;

  step(count = 1): void {
    this.#steps += count;
    if (this.#steps > LIMITS.steps) {
      throw new OverLimit(`it takes over ${figure(LIMITS.steps)} steps`);
    }
  }

  spend(characters: number): void {
    this.#expanded += characters;
    if (this.#expanded > LIMITS.expanded) {
      throw new OverLimit(`it expands to over ${figure(LIMITS.expanded)} characters`);
    }
  }

  nest<Result>(work: () => Result): Result {
    if (this.#depth >= LIMITS.depth) throw new OverLimit(`it nests over ${LIMITS.depth} deep`);
    this.#depth++;
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}

export function within(limit: "length" | "path", text: string): string {
  if (text.length <= LIMITS[limit]) return text;
  const what = limit === "path" ? "a path in it" : "it";
  throw new OverLimit(`${what} has over ${figure(LIMITS[limit])} characters`);
}
