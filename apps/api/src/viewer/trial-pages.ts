import {
  type EventBody,
  type Page,
  type PipelineView,
  pipelineViewSchema,
  processStepSchema,
  type SnapshotDiff,
  type Timeline,
  type TranscriptEntry,
  type UnitTests,
} from "@loopyard/contract";
import { type Frame, type TraceView, testsAt } from "@loopyard/metrics";
import {
  type Caller,
  type Exposure,
  eventsAt,
  exposureOf,
  findTrial,
  type Store,
  traceHead,
} from "@loopyard/store";
import { FOR_AUTHORS, veilEvent } from "../access/veil.ts";
import { lookUp } from "../params.ts";
import { notFound } from "../problems.ts";
import { baseCache } from "./bases.ts";
import { diffSnapshots, noDiff } from "./snapshot-diff.ts";
import { readKeptJson } from "./stored.ts";
import { Views } from "./views.ts";

export const MAX_ENTRIES = 200;
const MAX_STEPS = 500;
const STEP_TYPES = new Set<string>(processStepSchema.options.map(({ shape }) => shape.type.value));

interface Parts {
  store: Store;
  id: string;
  view: TraceView;
  exposure: Exposure | undefined;
  baseOf: ReturnType<typeof baseCache>;
}

/** One trial, as one reader may see it. */
export class TrialPage {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  timeline(): Timeline {
    const { view } = this.#parts;
    return view.timeline(view.plan && this.#veiled(view.plan));
  }

  async transcript(from: number, limit: number): Promise<Page<TranscriptEntry>> {
    const { store, id, view } = this.#parts;
    const { clock } = view;
    const events = await eventsAt(store, id, clock.entries.slice(from, from + limit));
    const items = events.map((event, n) => clock.entryOf(from + n, this.#veiled(event)));
    const next = from + items.length;
    return { items, nextCursor: next < clock.entries.length ? String(next) : null };
  }

  async tests(checkpoint: number, unit: string): Promise<UnitTests> {
    const { store, view, exposure } = this.#parts;
    const frame = this.#frame(checkpoint);
    const row = view.rowOf(unit);
    const cell = frame.cells[row] ?? notFound("unit", unit, " in this trial");
    const { tests, total } = testsAt(frame, row);
    if (exposure) {
      const bare = tests.map(({ message: _, ...test }) => test);
      return { tests: bare, total, log: null, withheld: true };
    }
    const hasFailed = cell.results && cell.state !== "complete";
    const logs = hasFailed && frame.log ? await readKeptJson(store, frame.log) : {};
    const log = logs ? Object(logs)[unit] : "This output is no longer stored.";
    return { tests, total, log: typeof log === "string" ? log : null, withheld: false };
  }

  async diff(from: number, to: number): Promise<SnapshotDiff> {
    const { store, id, exposure, baseOf } = this.#parts;
    const snapshots = { from: this.#frame(from).snapshot, to: this.#frame(to).snapshot };
    if (exposure?.solution) {
      return noDiff(`Withheld: this agent writes the reference solution, which ${FOR_AUTHORS}.`);
    }
    if (exposure?.messages) {
      return noDiff(`Withheld: its files may quote hidden tests, which ${FOR_AUTHORS}.`);
    }
    return diffSnapshots(store, snapshots, async () => {
      const { task, taskVersion } = await lookUp("trial", id, () => findTrial(store, id));
      return baseOf({ id: task, version: taskVersion });
    });
  }

  pipeline(): PipelineView {
    const { view, exposure } = this.#parts;
    const { events, proposal } = view.process;
    const steps = events.filter(({ type }) => STEP_TYPES.has(type));
    return pipelineViewSchema.parse({
      steps: steps.slice(-MAX_STEPS).map((event) => this.#veiled(event)),
      omitted: Math.max(0, steps.length - MAX_STEPS),
      pullRequest: proposal ? this.#veiled(proposal) : null,
      withheld: Boolean(exposure?.solution || exposure?.messages),
    });
  }

  #frame(checkpoint: number): Frame {
    const frame = this.#parts.view.frame(checkpoint);
    return frame ?? notFound("checkpoint", String(checkpoint), " in this trial's timeline");
  }

  #veiled<Event extends EventBody>(event: Event): Event {
    const { exposure } = this.#parts;
    return exposure ? veilEvent(event, exposure) : event;
  }
}

export type OpenTrial = (id: string, caller: Caller) => Promise<TrialPage>;

/** What it keeps between requests is never veiled, so all readers share it. */
export function trialPages(store: Store): OpenTrial {
  const [views, baseOf] = [new Views(store), baseCache(store)];
  return async (id, caller) => {
    const { lastSeq } = await lookUp("trial", id, () => traceHead(store, id));
    const exposure = await exposureOf(store, caller, id);
    return new TrialPage({ store, id, exposure, baseOf, view: await views.upTo(id, lastSeq) });
  };
}
