import type { AgentStep, EventBody } from "@loopyard/contract";

/** A longer text keeps its beginning and its end. */
const MAX_STEP_CHARACTERS = 20_000;
const MAX_TURN_CHARACTERS = 16_000_000;
const MAX_PLAN_ITEMS = 1000;

export function shortened(text: string, most = MAX_STEP_CHARACTERS): string {
  if (text.length <= most) return text;
  const half = most / 2;
  const gap = `\n[${text.length - most} characters left out]\n`;
  return text.slice(0, half) + gap + text.slice(-half);
}

/** Stores the steps of one turn as they come, redacted and within bounds. */
export class Transcript {
  private readonly round: number;
  private readonly redact: (text: string) => string;
  private readonly record: (...events: EventBody[]) => Promise<void>;
  private readonly waiting: EventBody[] = [];
  private written = Promise.resolve();
  private room = MAX_TURN_CHARACTERS;

  constructor(round: number, redact: Transcript["redact"], record: Transcript["record"]) {
    this.round = round;
    this.redact = redact;
    this.record = record;
  }

  add(reported: AgentStep): void {
    // Compactions are counted in a metric, so they are kept when there is room for nothing else.
    if (this.room <= 0 && (reported.kind !== "compaction" || this.room < -MAX_TURN_CHARACTERS))
      return;
    const step = this.cleaned(reported);
    const hadRoom = this.room > 0;
    this.room -= JSON.stringify(step).length + 100;
    this.enqueue(step);
    if (hadRoom && this.room <= 0) {
      this.enqueue({
        kind: "error",
        text: "The transcript of this turn is too long to keep more.",
      });
    }
  }

  /** Rejects if a step could not be stored. */
  flush(): Promise<void> {
    return this.written;
  }

  private cleaned(step: AgentStep): AgentStep {
    const kept =
      step.kind === "plan" ? { ...step, items: step.items.slice(0, MAX_PLAN_ITEMS) } : step;
    // Redacted first: a secret that was cut in two would no longer be found.
    return JSON.parse(JSON.stringify(kept), (key, value) =>
      typeof value === "string" && key !== "kind" ? shortened(this.redact(value)) : value,
    );
  }

  private enqueue(step: AgentStep): void {
    if (this.waiting.push({ type: "agent.stepped", round: this.round, step }) > 1) return;
    this.written = this.written.then(() => this.record(...this.waiting.splice(0)));
    this.written.catch(() => undefined);
  }
}
