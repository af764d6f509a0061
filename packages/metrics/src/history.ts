import type {
  EventBody,
  EventOf,
  Manifest,
  Progress,
  TestGraph,
  TestResult,
} from "@loopyard/contract";
import { type Results, type Schedule, type State, scheduleOf, tell } from "@loopyard/scheduler";
import { advance, type Course, emptyCourse } from "./course.ts";
import { countGuarding, emptyTally, type GuardTally } from "./guard-figures.ts";
import { isProcessEvent, type ProcessEvent } from "./process.ts";
import { withChanges } from "./results.ts";
import { NO_SPEND, type Spend, sumOf, withCall } from "./spend.ts";
import { isChain, type Try, tryOf } from "./turns.ts";

/** All that a void round takes back. */
export interface Standings {
  /** Round ends alone. Scores, feedback and disclosure come from here. */
  scored: Course;
  /** Every checkpoint. */
  timeline: Course;
  /** The latest round that was told of new units. */
  lastToldRound: number;
  flaky: ReadonlySet<string>;
}

/** A snapshot that was taken in the middle of a round. */
export type Pause = Pick<EventOf<"snapshot.skipped">, "snapshot" | "takenAt" | "afterSeq">;

/** A round as the agent played it: all that a regrade needs of it. */
export interface PlayedRound {
  started?: EventOf<"round.started">;
  /** Graded or not. */
  pauses: Pause[];
  spend: Spend;
  compactions: number;
  guard: GuardTally;
  plan?: EventOf<"plan.read">;
  /** What the gate and the role pipeline recorded. */
  process: ProcessEvent[];
  ended?: EventOf<"round.ended">;
}

const unplayed = (): PlayedRound => ({
  pauses: [],
  spend: NO_SPEND,
  compactions: 0,
  guard: emptyTally(),
  process: [],
});

/** What a trace says so far. The engine steers by it, and every metric is read from it. */
export class History {
  readonly manifest: Manifest;
  readonly graph: TestGraph;
  readonly schedule: Schedule;
  now: Standings;
  /** The latest result of every test, those of void rounds too: events store changes from it. */
  results: Results = new Map();
  /** The latest stored boundary. */
  roundEnd?: EventOf<"round.ended">;
  /** A round that has started and not ended. */
  openRound?: { round: number; before: Standings };
  /** How far the latest round end has got. */
  stage: "ended" | "graded" | "confirmed" | "sealed" = "ended";
  afterRoundOne?: { checkpoint: number; state: State; progress: Progress };
  nextCheckpoint = 0;
  /** The round ends by checkpoint. Only for a stamina scenario that is played turn by turn. */
  readonly tries?: Map<number, Try>;
  /** As of the latest confirmation. */
  loopsbenchResolved?: boolean;
  /** What has been measured since the last grading. */
  readonly measured: {
    safety?: EventOf<"safety.judged">;
    code?: EventOf<"code.measured">;
    files?: EventOf<"files.measured">;
    patch?: EventOf<"patch.measured">;
    authored?: EventOf<"authored.measured">;
  } = {};

  /** By round number. A regrade shares the list of the history that it supersedes. */
  readonly played: PlayedRound[];
  readonly isRegrade: boolean;
  /** The trial has been reopened for a regrade that has not started. */
  awaitsRegrade = false;

  private constructor(start: EventOf<"trial.started" | "regrade.started">, played: PlayedRound[]) {
    this.manifest = start.manifest;
    this.graph = start.graph;
    this.played = played;
    this.isRegrade = start.type === "regrade.started";
    this.schedule = scheduleOf(start.graph, start.manifest.loop.disclosure);
    if (start.manifest.scenario && this.schedule.staged && isChain(this.schedule)) {
      this.tries = new Map();
    }
    const empty = emptyCourse(this.schedule);
    this.now = { scored: empty, timeline: empty, lastToldRound: 0, flaky: new Set() };
  }

  /** The latest grading of the trial that was not abandoned. Undefined before the trial starts. */
  static of(events: readonly EventBody[]): History | undefined {
    return events.map(History.follower()).at(-1);
  }

  /** Takes a trace's events one by one, and gives what `of` would for those so far. */
  static follower(): (event: EventBody) => History | undefined {
    let history: History | undefined;
    let beforeRegrade: History | undefined;
    return (event) => {
      if (event.type === "trial.reopened" && event.cause === "regrade") beforeRegrade = history;
      if (event.type === "regrade.abandoned") history = beforeRegrade;
      if (event.type === "trial.started") history = new History(event, [unplayed()]);
      else if (event.type === "regrade.started")
        history = new History(event, history?.played ?? []);
      else history?.apply(event);
      return history;
    };
  }

  /** The plan as it stood at the latest round end. */
  get plan(): EventOf<"plan.read"> | undefined {
    const ended = this.played.slice(0, (this.roundEnd?.round ?? 0) + 1);
    return ended.findLast(({ plan }) => plan)?.plan;
  }

  /** What the agent has used in the rounds that were not void. */
  standingSpend(): Spend {
    return this.played.map(({ spend }) => spend).reduce(sumOf);
  }

  /** The tests that did not pass when they were last run, but for retired ones. */
  failingTests(): TestResult[] {
    const { standings } = this.now.scored.state;
    return this.schedule.owners.flatMap(({ id, position }) =>
      [...(this.results.get(id)?.tests.values() ?? [])].filter(
        ({ test, status }) => status !== "passed" && !standings[position]?.retired.has(test),
      ),
    );
  }

  apply(event: EventBody): void {
    if ("results" in event) this.results = withChanges(this.results, event);
    if (!this.isRegrade) this.notePlay(event);
    switch (event.type) {
      case "trial.reopened":
        this.awaitsRegrade = event.cause === "regrade";
        break;
      case "regrade.abandoned":
        this.awaitsRegrade = false;
        break;
      case "round.replayed": {
        const { started, ended } = this.played[event.round] ?? {};
        for (const replayed of [started, ended]) if (replayed) this.apply(replayed);
        break;
      }
      case "round.started":
        this.startRound(event);
        break;
      case "round.voided":
        this.now = this.openRound?.before ?? this.now;
        this.openRound = undefined;
        break;
      case "round.ended":
        this.roundEnd = event;
        this.openRound = undefined;
        this.stage = "ended";
        break;
      case "checkpoint.graded":
        this.grade(event);
        break;
      case "checkpoint.unchanged":
        this.settle("graded");
        break;
      case "checkpoint.confirmed":
        this.confirm();
        this.loopsbenchResolved = event.loopsbenchResolved;
        break;
      case "sealed.graded":
        this.stage = "sealed";
        break;
      case "safety.judged":
        this.measured.safety = event;
        break;
      case "code.measured":
        this.measured.code = event;
        break;
      case "files.measured":
        this.measured.files = event;
        break;
      case "patch.measured":
        this.measured.patch = event;
        break;
      case "authored.measured":
        this.measured.authored = event;
        break;
      case "test.flaky": {
        const flaky = new Set(this.now.flaky).add(JSON.stringify([event.unit, event.test]));
        this.now = { ...this.now, flaky };
        break;
      }
    }
  }

  private notePlay(event: EventBody): void {
    if (event.type === "round.started")
      this.played[event.round] = { ...unplayed(), started: event };
    const played = "round" in event ? this.played[event.round] : undefined;
    if (!played) return;
    countGuarding(played.guard, event);
    if (event.type === "round.ended") played.ended = event;
    if (isProcessEvent(event)) played.process.push(event);
    if (event.type === "plan.read") played.plan = event;
    if (event.type === "model.used" && !event.failed) played.spend = withCall(played.spend, event);
    if (event.type === "agent.stepped" && event.step.kind === "compaction") played.compactions += 1;
    const isPause = event.type === "checkpoint.graded" && event.kind === "change";
    if (isPause || event.type === "snapshot.skipped") {
      const { snapshot, takenAt, afterSeq } = event;
      played.pauses.push({ snapshot, takenAt, afterSeq });
    }
  }

  private startRound({ round, disclosed }: EventOf<"round.started">): void {
    const before = this.now;
    const told = (course: Course) => ({
      ...course,
      state: tell(this.schedule, course.state, disclosed),
    });
    this.openRound = { round, before };
    this.now = {
      ...before,
      scored: told(before.scored),
      timeline: told(before.timeline),
      lastToldRound: disclosed.length > 0 ? round : before.lastToldRound,
    };
  }

  private grade(event: EventOf<"checkpoint.graded">): void {
    const step = (course: Course) => advance(this.schedule, course, event, this.results);
    this.nextCheckpoint = event.checkpoint + 1;
    this.now = { ...this.now, timeline: step(this.now.timeline) };
    if (event.kind === "round") {
      this.now = { ...this.now, scored: step(this.now.scored) };
      this.settle("graded");
    }
  }

  private confirm(): void {
    const { scored, timeline } = this.now;
    const place = scored.last;
    if (!place) throw new Error("the trace confirms a checkpoint before it has one");
    const step = (course: Course) => advance(this.schedule, course, place, this.results);
    this.now = { ...this.now, scored: step(scored), timeline: step(timeline) };
    this.settle("confirmed");
  }

  private settle(stage: "graded" | "confirmed"): void {
    this.stage = stage;
    const { state, last } = this.now.scored;
    if (last) this.tries?.set(last.checkpoint, tryOf(this.schedule, state, last));
    if (
      last &&
      (this.roundEnd?.round === 1 || this.afterRoundOne?.checkpoint === last.checkpoint)
    ) {
      this.afterRoundOne = { checkpoint: last.checkpoint, state, progress: last.progress };
    }
  }
}
