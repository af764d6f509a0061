import type { EventOf, TraceEvent, TranscriptEntry } from "@loopyard/contract";
import type { History } from "../history.ts";
import { isEntry, stepOf } from "./notes.ts";

/** A time, and how many entries the transcript had by then. */
export interface Moment {
  at: string;
  entries: number;
}

/** Numbers a trace's transcript, without keeping its text, and places snapshots on it. */
export class Clock {
  /** The `seq` of each entry. */
  readonly entries: number[] = [];
  /** The stretches of the trace between a round's start and its voiding. */
  readonly #voids: { from: number; to: number }[] = [];
  #roundStart = 0;
  readonly #roundEnds = new Map<number, Moment>();
  /** By round and snapshot, for events that do not say when their snapshot was taken. */
  readonly #pauses = new Map<string, Moment>();

  count(event: Pick<TraceEvent, "type" | "seq">): void {
    if (isEntry(event)) this.entries.push(event.seq);
  }

  follow(event: TraceEvent, history: History | undefined): void {
    const now = { at: event.at, entries: this.entries.length };
    if (event.type === "round.started") this.#roundStart = event.seq;
    if (event.type === "round.voided") this.#voids.push({ from: this.#roundStart, to: event.seq });
    if (event.type === "round.ended") this.#roundEnds.set(event.round, now);
    if ("snapshot" in event && !history?.isRegrade) {
      const isAtEnd = !history?.openRound && history?.roundEnd?.round === event.round;
      const end = isAtEnd ? this.#roundEnds.get(event.round) : undefined;
      this.#pauses.set(`${event.round} ${event.snapshot}`, end ?? now);
    }
  }

  /** When a checkpoint's snapshot was taken. A regrade's are placed where the agent made them. */
  momentOf(event: EventOf<"checkpoint.graded"> & { at: string }): Moment {
    const { takenAt, afterSeq, round, snapshot, kind, at } = event;
    if (takenAt && afterSeq !== undefined) {
      return { at: takenAt, entries: this.entries.findLastIndex((seq) => seq <= afterSeq) + 1 };
    }
    const pause = kind === "change" ? this.#pauses.get(`${round} ${snapshot}`) : undefined;
    return pause ?? this.#roundEnds.get(round) ?? { at, entries: this.entries.length };
  }

  /** `event` is the one that `entries[index]` names. */
  entryOf(index: number, event: TraceEvent): TranscriptEntry {
    const { seq, at } = event;
    const round = "round" in event ? event.round : null;
    const isVoid = round !== null && this.#voids.some(({ from, to }) => from <= seq && seq < to);
    return { index, at, round, void: isVoid, step: stepOf(event) };
  }
}
