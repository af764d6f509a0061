import { type Label, MAX_BODY_CHARACTERS } from "@loopyard/contract";
import type { PathChange, Policy, Round, Snapshot } from "@loopyard/loops";
import { listOfTests } from "../gate/words.ts";
import { type Attempt, checkAttempt, type Failure, Progress } from "./attempt.ts";
import { Crew, describeBreach } from "./crew.ts";
import { Labels } from "./labels.ts";
import { answerIn, type Inputs, PATCH_PATH } from "./prompts.ts";
import { checksOf, plainText, pullRequestOf } from "./pull-request.ts";
import { type Reproduction, reproduce } from "./reproduction.ts";

/** All that one round hands to the next. */
interface State {
  label: Label | null;
  /** How the round failed, if it did. */
  failure?: string;
  /** The writer's latest text. */
  text?: string;
}

const OUT_OF_ALLOWANCE: Failure = {
  why: "the time, tokens or money ran out before the review",
  details: "The round ran out of time before its work was reviewed.",
};

const SPOILT_BY_REPRODUCER: Failure = {
  why: "the reproducer's tests kept others from running",
  details: "The reproducer's tests kept others from running, and were removed.",
};

/** One round: the work's way from `ready` to `done`, or to `failed` with no attempt left. */
class Pass {
  private readonly round: Round;
  private readonly earlier: State;
  private readonly start: Snapshot;
  private readonly crew: Crew;
  private readonly labels: Labels;
  /** What every role but the writer is told. */
  private readonly briefing: Inputs;
  private reproduction?: Reproduction;
  private latest?: Attempt;
  /** The latest attempt that the gate and the controls let through. */
  private kept?: Attempt & { reproduced?: number };

  constructor(round: Round, start: Snapshot) {
    this.round = round;
    this.earlier = (round.state as State | null) ?? { label: null };
    this.start = start;
    this.crew = new Crew(round);
    this.labels = new Labels(round, this.earlier.label);
    this.briefing = {
      "Test results": round.feedback?.text,
      "How the previous round ended": this.earlier.failure,
    };
  }

  async play(): Promise<State> {
    const { crew, briefing } = this;
    if (this.labels.current === "failed") await this.move("revise", "another round takes it up");
    else
      await this.move("ready", this.labels.current ? "the trial goes on" : "the task is given out");
    await this.move("in-progress", "the planner takes it");
    briefing["The plan"] = await crew.consult("planner", briefing);
    this.reproduction = await reproduce(crew, this.start, briefing);

    const last = await this.attempts();
    const failure = last && ((await this.salvage()) ?? last);
    const isUndone = await this.settle();
    const text = await this.propose(failure);
    if (!failure) await this.move("done", "the pull request is written");
    const outcome = isUndone
      ? "Its last attempt was rolled back."
      : "Its work was kept, unfinished.";
    const story = failure && `${outcome} ${failure.details}`.slice(0, MAX_BODY_CHARACTERS);
    return { label: this.labels.current, failure: story, text };
  }

  /** Ends in `review`; or in `failed`, with the last failure. */
  private async attempts(): Promise<Failure | undefined> {
    const { crew, round } = this;
    const progress = new Progress();
    let news: Inputs = {};
    for (; ; crew.attempt += 1) {
      const attempt = round.isOver() ? undefined : await this.code(news);
      const failure = attempt
        ? (attempt.failure ?? (await this.review(attempt)))
        : OUT_OF_ALLOWANCE;
      if (!failure) return undefined;
      await this.move("failed", failure.why);
      if (!attempt || round.isOver() || crew.attempt >= crew.limits.attempts) return failure;
      if (progress.isStuck(attempt.snapshot, failure)) {
        const what = "An attempt repeated an earlier one's files or failure, so no more are made";
        await crew.report("coder", { control: "no-progress", what, paths: [] });
        return failure;
      }
      news = { "Why the last attempt failed": [failure.details, ...attempt.undone].join("\n\n") };
      news["The analysis"] = await this.analyse(news);
      await this.move("revise", "the analyst has looked into it");
      await this.labels.move("in-progress", crew.attempt + 1, "the coder tries again");
    }
  }

  private async code(news: Inputs): Promise<Attempt & { undone: string[] }> {
    const { crew, reproduction } = this;
    const ofReproducer = (changes: PathChange[]) => ({
      control: "reproduction" as const,
      what: "The coder's edits to the reproducer's tests were undone",
      paths: changes.map(({ path }) => path).filter((path) => reproduction?.files.includes(path)),
    });
    const breaches = await crew.employ(
      "coder",
      { ...this.inputs(), ...news },
      await this.round.snapshot(),
      ofReproducer,
    );
    return { ...(await this.check()), undone: breaches.map(describeBreach) };
  }

  private async check(): Promise<Attempt> {
    const attempt = await checkAttempt(this.crew, this.start, this.reproduction);
    this.latest = attempt;
    if (attempt.mayBeKept)
      this.kept = { ...attempt, reproduced: this.reproduction?.failedFirst.length };
    return attempt;
  }

  private async review({ snapshot }: Attempt): Promise<Failure | undefined> {
    await this.move("review", "the checks pass");
    await this.showPatch(snapshot);
    const report = await this.crew.consult("tester", this.inputs());
    const verdict = answerIn(report, "verdict");
    if (verdict?.startsWith("fail"))
      return { why: "the tester rejects the change", details: `The tester reports:\n${report}` };
    return !verdict && this.round.isOver() ? OUT_OF_ALLOWANCE : undefined;
  }

  private async analyse(news: Inputs): Promise<string> {
    const analysis = await this.crew.consult("analyst", { ...this.inputs(), ...news });
    if (answerIn(analysis, "reproduction") === "wrong") {
      await this.dropReproduction(
        "analyst",
        "The analyst found the reproducer's tests wrong, so they were removed",
      );
    }
    return analysis;
  }

  private async dropReproduction(role: "analyst" | "reproducer", what: string): Promise<void> {
    const paths = this.reproduction?.files;
    if (!paths) return;
    this.reproduction = undefined;
    await this.round.restore(this.start, { only: paths });
    await this.crew.report(role, { control: "reproduction", what, paths });
  }

  /** Where tests are built together, one that is ahead of the code takes the others down with it. */
  private async salvage(): Promise<Failure | undefined> {
    const didNotRun = this.latest?.verdict?.tests.some(
      ({ how, message }) => how === "missing" && message,
    );
    if (!didNotRun || !this.reproduction) return undefined;
    const what = "The reproducer's tests were removed, in case they kept others from running";
    await this.dropReproduction("reproducer", what);
    return (await this.check()).mayBeKept ? SPOILT_BY_REPRODUCER : undefined;
  }

  /** Leaves in the workspace the latest work that may be kept. True if later work was undone. */
  private async settle(): Promise<boolean> {
    const { round, latest } = this;
    await round.restore(this.kept?.snapshot ?? this.start);
    if (!latest?.failure || latest.mayBeKept) return false;
    await round.record({ type: "work.undone", why: latest.failure.why });
    return true;
  }

  /** Gives the writer's text. A round that changes nothing keeps the one that there is. */
  private async propose(failure?: Failure): Promise<string | undefined> {
    const { round, kept, earlier } = this;
    if (!kept) return earlier.text;
    const findings = {
      verdict: kept.verdict,
      reproduced: kept.reproduced,
      unfinished: failure?.why,
    };
    let { text } = earlier;
    if (kept.snapshot.hash !== this.start.hash) {
      await this.showPatch(kept.snapshot);
      const inputs = { "The checks": checksOf(findings), "The pull request so far": text };
      text = (await this.crew.consult("writer", inputs)).slice(0, MAX_BODY_CHARACTERS) || text;
    }
    await round.propose(pullRequestOf(text ?? plainText(round.instruction, round.told), findings));
    return text;
  }

  private async showPatch(snapshot: Snapshot): Promise<void> {
    if (this.round.isOver()) return;
    await this.round.write(PATCH_PATH, (await this.round.diff(null, snapshot))?.patch ?? "");
  }

  private inputs(): Inputs {
    const { reproduction } = this;
    const tests =
      reproduction &&
      `They are in ${reproduction.files.join(", ")}. Before the coder began:\n${listOfTests(reproduction.failedFirst)}`;
    return { ...this.briefing, "The reproducer's tests": tests };
  }

  private move(to: Label, why: string): Promise<void> {
    return this.labels.move(to, this.crew.attempt, why);
  }
}

/** Six roles take the work through a state machine of labels, and through the gate. */
export const pipeline: Policy = {
  name: "pipeline",
  isGated: true,
  play: async (round) => new Pass(round, await round.snapshot()).play(),
};
