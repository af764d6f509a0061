import type { Label } from "@loopyard/contract";
import type { Moves } from "@loopyard/loops";

/** A round after `done` opens the work again. */
const NEXT: Record<Label, readonly Label[]> = {
  ready: ["in-progress"],
  "in-progress": ["review", "failed"],
  review: ["done", "failed"],
  done: ["ready"],
  failed: ["revise"],
  revise: ["in-progress"],
};

/** The work's one label. It changes only by a legal move, and each move is in the trace. */
export class Labels {
  private readonly trace: Pick<Moves, "record">;
  private label: Label | null;

  constructor(trace: Pick<Moves, "record">, label: Label | null) {
    this.trace = trace;
    this.label = label;
  }

  get current(): Label | null {
    return this.label;
  }

  async move(to: Label, attempt: number, why: string): Promise<void> {
    const from = this.label;
    if (!(from ? NEXT[from].includes(to) : to === "ready")) {
      throw new Error(`the label cannot move from ${from} to ${to}`);
    }
    this.label = to;
    await this.trace.record({ type: "label.moved", from, to, attempt, why });
  }
}
