import {
  dollars,
  type RunSummary,
  type RunView,
  type TrialView,
  totalOf,
} from "@loopyard/contract";
import { GUARD_LEGEND, guardOf } from "./guard.ts";
import { colors } from "./output.ts";
import { indent, percent, safeLine, safeText, table } from "./text.ts";

export const MARKS: Record<TrialView["marks"][number], string> = {
  simulated: "a script that replays the reference solution with seeded slips, not a real agent",
  unisolated: "ran on this machine with no container, so the hidden tests were within reach",
  uncalibrated: "the task has no reference solution, so nothing confirmed its tests",
  "cut-short": "the run's budget stopped the agent before its own limits did",
};

const MAX_FAULTS_SHOWN = 10;

export function resultOf(trial: TrialView): string {
  if (trial.fault) return colors.red(`${trial.fault.owner} fault`);
  if (trial.regradeTo) return `${trial.status} (regrade)`;
  if (trial.status !== "scored") return trial.status;
  return trial.resolved ? colors.green("resolved") : "unresolved";
}

export function countsOf({ counts }: RunSummary): string {
  const present = Object.entries(counts).filter(([, n]) => n > 0);
  return present.map(([status, n]) => `${n} ${status}`).join(", ");
}

export function explainMarks(marks: Iterable<keyof typeof MARKS>): string[] {
  return [...new Set(marks)].map((mark) => colors.dim(`${mark}: ${MARKS[mark]}`));
}

function unitsOf({ units }: TrialView): string {
  const states = Object.values(units);
  const complete = states.filter((state) => state === "complete").length;
  return states.length > 0 ? `${complete}/${states.length}` : "-";
}

function regressionsOf({ metrics }: TrialView): string {
  if (!metrics) return "-";
  const all = metrics.allCheckpoints.regressionEvents;
  return `${metrics.regressionEvents}${all === metrics.regressionEvents ? "" : ` (${all})`}`;
}

export const tokensOf = ({ metrics }: TrialView) =>
  metrics?.tokens ? totalOf(metrics.tokens).toLocaleString("en") : "-";

export function costOf({ metrics }: TrialView): string {
  if (!metrics?.tokens) return "-";
  return metrics.costUsd === null ? "no price" : dollars(metrics.costUsd);
}

function describeSpend({ spent, spec: { budgetUsd } }: RunView): string {
  if (spent.tokens === 0) return "";
  const budget = budgetUsd === undefined ? "" : ` of a budget of ${dollars(budgetUsd)}`;
  const cost = spent.costUsd > 0 ? `, ${dollars(spent.costUsd)}${budget}` : "";
  const ending = spent.costUsd >= (budgetUsd ?? Infinity) ? " The budget is used up." : "";
  return `Spent: ${spent.tokens.toLocaleString("en")} tokens${cost}.${ending}`;
}

const rewardOf = ({ metrics }: TrialView) =>
  metrics?.reward === undefined ? "-" : String(Number(metrics.reward.toFixed(4)));

const turnsOf = ({ metrics }: TrialView) =>
  metrics?.scenario ? `${metrics.turnsSurvived}/${metrics.scenario.turns}` : "-";

const hasTurns = (trials: TrialView[]) => trials.some((trial) => trial.metrics?.scenario);

const hasGuard = (trials: TrialView[]) => trials.some((trial) => trial.metrics?.guard);

const notesOf = ({ marks, regradeFailure, voided }: TrialView) =>
  [...marks, regradeFailure && "not regraded", voided && "voided"].filter(Boolean).join(", ");

/** A run may name two versions of a task, and a regrade may reach only some of its trials. */
function mixesVersions(trials: TrialView[]): boolean {
  const versions = new Map(trials.map(({ task, taskVersion }) => [task, taskVersion]));
  return trials.some(({ task, taskVersion }) => versions.get(task) !== taskVersion);
}

function scoreTable(trials: TrialView[], showsIds: boolean): string {
  const varies = (key: "task" | "attempt") => trials.some((each) => each[key] !== trials[0]?.[key]);
  const isMetered = trials.some((trial) => trial.metrics?.tokens);
  const columns: [string, (trial: TrialView) => string, boolean?][] = [
    ["TRIAL", (trial) => safeLine(trial.id), showsIds],
    ["TASK", (trial) => safeLine(trial.task, 40), varies("task")],
    ["VERSION", (trial) => safeLine(trial.taskVersion), mixesVersions(trials)],
    ["AGENT", (trial) => safeLine(trial.agent, 40)],
    ["ATTEMPT", (trial) => String(trial.attempt), varies("attempt")],
    ["RESULT", resultOf],
    ["TURNS", turnsOf, hasTurns(trials)],
    ["UNITS", unitsOf],
    ["TESTS", (trial) => percent(trial.metrics?.testPassRate)],
    ["ALL", (trial) => percent(trial.metrics?.testPassRateAll)],
    ["REWARD", rewardOf, trials.some((trial) => trial.metrics?.reward !== undefined)],
    ["DEPTH", (trial) => percent(trial.metrics?.depth)],
    ["REGRESSIONS", regressionsOf],
    ["ROUNDS", (trial) => String(trial.metrics?.rounds ?? "-")],
    ["GUARD", guardOf, hasGuard(trials)],
    ["TOKENS", tokensOf, isMetered],
    ["COST", costOf, isMetered],
    ["NOTES", notesOf, trials.some(notesOf)],
  ];
  const shown = columns.filter(([, , isShown = true]) => isShown);
  const rows = trials.map((trial) => shown.map(([, cell]) => cell(trial)));
  return table(
    shown.map(([title]) => title),
    rows,
  );
}

/** Each distinct fault once, since a broken task or engine fails many trials in the same words. */
export function describeFaults(trials: TrialView[]): string[] {
  const faults = new Set<string>();
  for (const { fault, task, regradeFailure } of trials) {
    if (regradeFailure) {
      const title = colors.red(
        `regrade abandoned on ${safeLine(task)}, so the earlier score stands:`,
      );
      faults.add(`${title}\n${indent(safeText(regradeFailure).trimEnd())}`);
    }
    if (!fault) continue;
    const title = colors.red(`${fault.owner} fault on ${safeLine(task)}, so no score:`);
    faults.add(`${title}\n${indent(safeText(fault.message).trimEnd())}`);
  }
  const hidden = faults.size - MAX_FAULTS_SHOWN;
  const rest = hidden > 0 ? [`${hidden} more faults are listed by --json.`] : [];
  return [...[...faults].slice(0, MAX_FAULTS_SHOWN), ...rest];
}

function legend(trials: TrialView[]): string[] {
  const lines = [];
  if (trials.some((trial) => trial.metrics)) {
    lines.push("TESTS: pass rate over released tests. ALL: over sealed ones too.");
  }
  if (hasTurns(trials)) lines.push("TURNS: those survived, the first build among them.");
  if (hasGuard(trials)) lines.push(GUARD_LEGEND);
  if (trials.some((trial) => regressionsOf(trial).includes("("))) {
    lines.push("REGRESSIONS: at round ends; in brackets, with mid-round checkpoints too.");
  }
  const marks = explainMarks(trials.flatMap((trial) => trial.marks));
  return [...lines.map((line) => colors.dim(line)), ...marks];
}

/** How a run stands, and on a second line whatever sets it apart. */
export function headline(run: RunSummary, on = ""): string {
  const name = run.name ? ` (${safeLine(run.name)})` : "";
  const facts = [
    run.pauseReason && colors.yellow(`Paused: ${safeLine(run.pauseReason)}`),
    run.submitter && !run.importedAt && `Submitted by ${safeLine(run.submitter)}`,
    run.priority !== 0 && `Priority ${run.priority}`,
    run.importedAt && `Imported ${safeLine(`${run.importedAt} by ${run.submitter ?? "local"}`)}`,
    run.acceptedAt && `Accepted ${safeLine(run.acceptedAt)}`,
  ];
  const title = colors.bold(`Run ${safeLine(run.id)}`);
  return `${title}${name}${on}, ${run.status}: ${countsOf(run)}\n${facts.filter(Boolean).join(". ")}`.trimEnd();
}

/** A run and its table of scores. */
export function describeRun(run: RunView, { showsIds }: { showsIds: boolean }): string {
  const { trials } = run;
  const [task, ...otherTasks] = new Set(trials.map((trial) => trial.task));
  return [
    headline(run, task && otherTasks.length === 0 ? ` on ${safeLine(task)}` : ""),
    scoreTable(trials, showsIds),
    describeSpend(run),
    ...describeFaults(trials),
    legend(trials).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
