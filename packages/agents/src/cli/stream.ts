import type { AgentStep } from "@loopyard/contract";
import { isFields, type Reader } from "./events.ts";

export const MAX_LINE_BYTES = 32 * 2 ** 20;
const NEWLINE = 10;
const SESSION_ID = /^\w[\w.:-]{0,199}$/;

type Sink = (step: AgentStep) => void;

/** Reads lines of JSON as they come. Other lines, and those that are too long, are passed over. */
export class StepStream {
  /** The first conversation that was named. Later names belong to subagents. */
  session?: string;
  /** Whether the program has printed an event, and whether one came from its model. */
  hasEvents = false;
  hasModelSpoken = false;
  lastError?: string;
  readonly #reader: Reader;
  readonly #report: Sink;
  readonly #check: Sink;
  #line: Uint8Array[] = [];
  #lineBytes = 0;

  /** `check` sees the steps that the program itself has printed. */
  constructor(reader: Reader, report: Sink, check: Sink = () => {}) {
    this.#reader = reader;
    this.#report = report;
    this.#check = check;
  }

  add(chunk: Uint8Array): void {
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      this.#keep(chunk.subarray(from, at));
      this.#endLine();
      from = at + 1;
    }
    this.#keep(chunk.subarray(from));
  }

  /** Adds a step, also one that the program has left out. */
  insert(step: AgentStep): void {
    if (step.kind === "error") this.lastError = step.text;
    else if (step.kind !== "compaction") this.hasModelSpoken = true;
    this.#report(step);
  }

  end(): void {
    this.#endLine();
    this.#emit(this.#reader.end?.() ?? []);
  }

  #keep(piece: Uint8Array): void {
    this.#lineBytes += piece.length;
    if (this.#lineBytes > MAX_LINE_BYTES) this.#line = [];
    else this.#line.push(Buffer.from(piece));
  }

  #endLine(): void {
    const line = Buffer.concat(this.#line).toString().trim();
    this.#line = [];
    this.#lineBytes = 0;
    if (line.startsWith("{")) this.#emit(this.#stepsOf(line));
  }

  #stepsOf(line: string): AgentStep[] {
    try {
      const event: unknown = JSON.parse(line);
      if (!isFields(event)) return [];
      this.hasEvents = true;
      const session = this.#reader.session?.(event);
      if (typeof session === "string" && SESSION_ID.test(session)) this.session ??= session;
      return this.#reader.steps(event);
    } catch {
      // Garbled, or nested too deeply to be written out again. The turn's log still has it.
      return [];
    }
  }

  #emit(steps: AgentStep[]): void {
    for (const step of steps) {
      this.insert(step);
      this.#check(step);
    }
  }
}
