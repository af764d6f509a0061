import {
  describeVerdict,
  type EventOf,
  PLAN_MISSING,
  type Progress,
  type TraceEvent,
} from "@loopyard/contract";
import { type Colors, count, safeLine, someOf } from "./text.ts";

const PREPARING = {
  image: "preparing the task's environment",
  calibration: "calibrating the tests against the reference solution",
  agent: "preparing the agent",
};

const BAR_WIDTH = 12;
const MAX_REGRESSIONS_TOLD = 3;

const tally = ({ unitsComplete, units, testsPassing, testsReleased }: Progress) =>
  `${unitsComplete}/${units} units, ${testsPassing}/${testsReleased} tests`;

/** An event lists no more of the frontier than this, so a longer one cannot be counted. */
const LISTED_FRONTIER = 100;

function frontierOf({ frontier }: Progress): string {
  if (frontier.length === 0) return "";
  const orMore = frontier.length < LISTED_FRONTIER ? "" : " at least";
  return `, frontier: ${someOf(frontier, 3)}${orMore}`;
}

/** Turns the events of one trial into lines to print, and a status to keep on screen. */
export class TrialStory {
  readonly #colors: Colors;
  /** The completions and regressions told since the last round end. */
  readonly #told = new Set<string>();
  #activity = "starting";
  #progress?: Progress;
  #regressions = 0;
  #isAbandoned = false;

  constructor(colors: Colors) {
    this.#colors = colors;
  }

  get status(): string {
    const { green, dim, red } = this.#colors;
    const progress = this.#progress;
    if (!progress) return dim(this.#activity);
    const filled = Math.floor((BAR_WIDTH * progress.unitsComplete) / Math.max(1, progress.units));
    const bar = green("█".repeat(filled)) + dim("░".repeat(BAR_WIDTH - filled));
    const broken = this.#regressions > 0 ? `, ${red(count(this.#regressions, "regression"))}` : "";
    const units = `${progress.unitsComplete}/${progress.units} units`;
    return `${bar} ${this.#activity}, ${units}${broken}${frontierOf(progress)}`;
  }

  tell(event: TraceEvent): string[] {
    const { dim, yellow } = this.#colors;
    switch (event.type) {
      case "trial.preparing":
        this.#activity = PREPARING[event.step];
        return event.step === "calibration" ? [dim(this.#activity)] : [];
      case "round.started":
        this.#activity = `round ${event.round}`;
        return [dim(`round ${event.round} started`)];
      case "agent.exited":
        if (event.outcome === "time") return [yellow("the agent ran out of time")];
        if (event.outcome === "guard") return [yellow("the guard ended the agent's turn")];
        return event.exitCode ? [yellow(`the agent exited with status ${event.exitCode}`)] : [];
      case "guard.decided": {
        if (event.decision === "allow") return [];
        const verb = event.blocked ? "refused" : "would refuse";
        return [
          yellow(`the guard ${verb} ${safeLine(event.tool)}: ${safeLine(event.subject, 100)}`),
        ];
      }
      case "guard.restored":
        return [yellow(`the guard put back ${count(event.count, "locked path")}`)];
      case "checkpoint.graded":
        return this.#checkpoint(event);
      case "checkpoint.confirmed":
        this.#progress = event.progress;
        return [];
      case "role.started":
        this.#activity = `round ${event.round}, ${event.role}`;
        return [];
      case "label.moved":
        return [dim(`${event.to}: ${safeLine(event.why)}`)];
      case "control.applied":
        return [
          yellow(
            `${safeLine(event.what)}${event.paths.length > 0 ? `: ${someOf(event.paths)}` : ""}`,
          ),
        ];
      case "gate.judged":
        return [(event.outcome === "broken" ? yellow : dim)(`gate: ${describeVerdict(event)}`)];
      case "work.undone":
        return [yellow("rolled back")];
      case "plan.read":
        if (!event.problem || event.problem.endsWith(PLAN_MISSING)) return [];
        return [yellow(`no plan: ${safeLine(event.problem)}`)];
      case "sealed.graded":
        this.#activity = "measuring the patch and the agent's own tests";
        return [];
      case "snapshot.limited":
        return [yellow(`${count(event.omitted, "path")} left ungraded: ${someOf(event.paths)}`)];
      case "test.flaky":
        return [yellow(`flaky test in ${safeLine(event.unit)}: ${safeLine(event.test)}`)];
      case "trial.interrupted":
        return [yellow(`interrupted: ${safeLine(event.reason)}`)];
      case "round.voided":
        this.#told.clear();
        return [yellow(`round ${event.round} is void: ${safeLine(event.reason)}`)];
      case "grading.retried":
        return [yellow(`grading again: ${safeLine(event.reason)}`)];
      case "trial.reopened":
        this.#isAbandoned = false;
        if (event.cause === "retry") return [dim("retrying")];
        return [dim(`regrading against version ${safeLine(event.taskVersion)}`)];
      case "round.replayed":
        this.#activity = `regrading round ${event.round}`;
        return [];
      case "regrade.abandoned":
        this.#isAbandoned = true;
        return [yellow(`regrade abandoned: ${safeLine(event.reason)}`)];
      case "trial.ended":
        if (this.#isAbandoned) return ["keeps its earlier score"];
        return [this.#ending(event)];
      default:
        return [];
    }
  }

  #checkpoint({ progress, kind, round }: EventOf<"checkpoint.graded">): string[] {
    const { green, red } = this.#colors;
    // A round end is compared with the round end before it, so it repeats what happened between.
    const isNews = (key: string) =>
      kind === "change" ? this.#told.add(key) : !this.#told.has(key);
    const completed = progress.completed.filter(isNews);
    const regressions = progress.regressions.filter((each) => isNews(JSON.stringify(each)));
    if (kind === "round") this.#told.clear();
    this.#progress = progress;
    this.#regressions += regressions.length;
    const lines = regressions
      .slice(0, MAX_REGRESSIONS_TOLD)
      .map(({ unit, test }) => red(`regression in ${safeLine(unit)}: ${safeLine(test, 100)}`));
    const untold = regressions.length - lines.length;
    if (untold > 0) lines.push(red(`and ${count(untold, "more regression")}`));

    const standing = tally(progress) + frontierOf(progress);
    if (completed.length > 0) lines.push(`${green(`completed ${someOf(completed)}`)}: ${standing}`);
    else if (kind === "round" && round > 0) lines.push(`round ${round} graded: ${standing}`);
    return lines;
  }

  #ending({ status, endReason, fault }: EventOf<"trial.ended">): string {
    const { bold, red } = this.#colors;
    if (fault) return red(`${fault.owner} fault: ${safeLine(fault.message)}`);
    if (status !== "scored" || !this.#progress) return status;
    return bold(`ended (${endReason}): ${tally(this.#progress)}`);
  }
}
