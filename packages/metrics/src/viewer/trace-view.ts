import type { EventOf, Timeline, TraceEvent } from "@loopyard/contract";
import { at, hasTests } from "@loopyard/scheduler";
import type { Course } from "../course.ts";
import { History } from "../history.ts";
import { isProcessEvent, processOf } from "../process.ts";
import { Clock } from "./clock.ts";
import { cellsOf, type Frame, newsOf, rowsOf, weightOf } from "./frames.ts";

/** Most of a trace's bytes. A view needs no more of these than their place. */
export const BULK_TYPES = ["agent.stepped", "model.used"] as const;
export type BulkEvent = { seq: number; type: (typeof BULK_TYPES)[number] };

const isBulk = (event: TraceEvent | BulkEvent): event is BulkEvent =>
  BULK_TYPES.some((type) => type === event.type);

type Grading = Extract<TraceEvent, { type: "checkpoint.graded" | "checkpoint.confirmed" }>;
type Graded = NonNullable<Course["last"]>;

/** A trace as its page shows it. It decides nothing: it records what `History` makes of each event. */
export class TraceView {
  lastSeq = 0;
  readonly clock = new Clock();
  /** Roughly how many bytes it holds. */
  weight = 1000;
  readonly #follow = History.follower();
  #history: History | undefined;
  /** When the history takes a round or a regrade back, its earlier checkpoint finds its frame here. */
  readonly #frames = new WeakMap<Graded, Frame>();

  /** Events must come in order. One that throws is not passed over. */
  add(event: TraceEvent | BulkEvent): void {
    if (!isBulk(event)) this.#apply(event);
    this.clock.count(event);
    this.weight += 8;
    this.lastSeq = event.seq;
  }

  /** The agent's last plan, as the trace has it. */
  get plan(): EventOf<"plan.read"> | undefined {
    return this.#history?.plan;
  }

  /** What the gate and the role pipeline did. Each event is one that was given to `add`. */
  get process() {
    return processOf(this.#history);
  }

  /** A pause's number also finds the round end that took its place. */
  frame(checkpoint: number): Frame | undefined {
    return this.#course().findLast(
      ({ firstNumber, summary }) => firstNumber <= checkpoint && checkpoint <= summary.checkpoint,
    );
  }

  /** An owner's place in the timeline's units, or -1. */
  rowOf(unit: string): number {
    return this.#history ? rowsOf(this.#history.schedule).findIndex(({ id }) => id === unit) : -1;
  }

  /** `read` is `this.plan`, or what the reader may see of it. */
  timeline(read = this.plan): Timeline {
    const { schedule, now, roundEnd } = this.#history ?? {};
    const unread = roundEnd?.round ? "the trace records no plan" : "no round has ended";
    const units =
      schedule && now
        ? rowsOf(schedule).map((owner) => ({
            id: owner.id,
            needs: owner.needs.map((need) => at(schedule.owners, need).id),
            layer: owner.layer,
            tested: hasTests(owner, at(now.timeline.state.standings, owner.position)),
          }))
        : [];
    return {
      lastSeq: this.lastSeq,
      units,
      checkpoints: this.#course().map(({ summary }) => summary),
      entries: this.clock.entries.length,
      plan: read?.plan ?? null,
      planProblem: read ? read.problem : unread,
      claims: roundEnd?.claims.filter((id) => schedule?.byId.has(id)) ?? [],
    };
  }

  #course(): Frame[] {
    const last = this.#history?.now.timeline.last;
    const frames: Frame[] = [];
    for (let frame = last && this.#frames.get(last); frame; frame = frame.earlier) {
      frames.push(frame);
    }
    return frames.reverse();
  }

  #apply(event: TraceEvent): void {
    const before = this.#history?.now.timeline.last;
    this.#history = this.#follow(event);
    this.clock.follow(event, this.#history);
    if ("graph" in event || "boundary" in event || "results" in event || isProcessEvent(event)) {
      this.weight += 2 * JSON.stringify(event).length;
    }
    if (event.type === "checkpoint.graded" || event.type === "checkpoint.confirmed") {
      this.#addFrame(event, before);
    }
  }

  #addFrame(event: Grading, before: Graded | undefined): void {
    const { schedule, now } = this.#history ?? {};
    const last = now?.timeline.last;
    if (!schedule || !last) return;
    const latest = before && this.#frames.get(before);
    const replaced = last.from === before?.from ? latest : undefined;
    const earlier = replaced ? replaced.earlier : latest;
    // A confirmation changes results, and not when or why the snapshot was taken.
    const place =
      event.type === "checkpoint.graded"
        ? { ...event, ...this.clock.momentOf(event) }
        : latest?.summary;
    if (!place) return;
    const { round, kind } = place;
    const isOutOfOrder = earlier && earlier.summary.entries > place.entries;
    const { at, entries } = isOutOfOrder ? earlier.summary : place;

    const { checkpoint, snapshot, progress } = last;
    const { unitsComplete, testsPassing, testsReleased } = progress;
    const cells = cellsOf(schedule, now.timeline.state.standings, last, earlier);
    const summary = {
      ...{ checkpoint, round, kind, at, entries },
      ...newsOf(cells, earlier),
      ...{ unitsComplete, testsPassing, testsReleased },
    };
    const firstNumber = replaced?.firstNumber ?? checkpoint;
    const frame = { summary, firstNumber, snapshot, log: event.log, cells, earlier };
    this.#frames.set(last, frame);
    this.weight += weightOf(frame);
  }
}
