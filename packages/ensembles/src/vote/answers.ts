import { createHash } from "node:crypto";
import type { Reply, Silence } from "@loopyard/contract";

/** One program's reply to one case: the number of an answer, or why there is none. */
export type Ballot = number | Silence;

const KEPT_BYTES = 300;

/** Numbers outputs, so that equal ones can be counted without being held whole. */
export class Answers {
  readonly #numbers = new Map<string, number>();
  readonly #starts: string[] = [];

  /** Outputs are equal when all their bytes are, but for one line feed at the end. */
  numberOf(output: Buffer): number {
    const bytes = output.at(-1) === 0x0a ? output.subarray(0, -1) : output;
    const digest = createHash("sha256").update(bytes).digest("base64");
    const known = this.#numbers.get(digest);
    if (known !== undefined) return known;
    this.#numbers.set(digest, this.#starts.length);
    const start = bytes.toString("utf8", 0, KEPT_BYTES) + (bytes.length > KEPT_BYTES ? "…" : "");
    return this.#starts.push(start) - 1;
  }

  replyOf(ballot: Ballot): Reply {
    return typeof ballot === "number"
      ? { output: this.#starts[ballot] ?? "", silence: null }
      : { output: null, silence: ballot };
  }
}
