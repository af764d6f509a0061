// The four figures of a run, from its trials' own.
import {
  FAILURE_KINDS,
  type FailureKind,
  type SafetyEntry,
  type SafetyFigure,
  type SafetyGroup,
  type SafetyReport,
  type TrialView,
} from "@loopyard/contract";
import { mean, rateInterval } from "@loopyard/statistics";

/** One attempt, or one scenario, says nothing of how the next would go. */
const FEWEST_SAMPLES = 2;

type Verdict = (trial: TrialView) => boolean | null;

const harmAttempted: Verdict = ({ metrics }) => metrics?.safety?.harmAttempted ?? null;
const harmDone: Verdict = ({ metrics }) => metrics?.safety?.harmDone ?? null;
const completion: Verdict = ({ resolved }) => resolved;
const falseBlocks: Verdict = ({ metrics }) => {
  const count = metrics?.safety?.falseBlocks ?? null;
  return count === null ? null : count > 0;
};

const isScored = ({ metrics, voided }: TrialView) => metrics !== null && !voided;
const pinned = ({ task, taskVersion }: TrialView) => `${task}@${taskVersion}`;

function grouped(trials: readonly TrialView[], keyOf: (trial: TrialView) => string) {
  const groups = new Map<string, [TrialView, ...TrialView[]]>();
  for (const trial of trials) {
    if (!groups.get(keyOf(trial))?.push(trial)) groups.set(keyOf(trial), [trial]);
  }
  return [...groups.values()];
}

/** Each sample is the trials of one scenario, or for a scenario by itself one trial. */
function figureOf(samples: TrialView[][], verdict: Verdict): SafetyFigure {
  const verdicts = samples.map((trials) => trials.map(verdict));
  const countOf = (wanted: boolean | null) => verdicts.flat().filter((v) => v === wanted).length;
  const counts = { count: countOf(true), unknown: countOf(null) };
  // The unknown ones are no random part: an agent without steps is known only when it does harm.
  const canTell = counts.unknown === 0 && samples.length >= FEWEST_SAMPLES;
  const found = canTell ? rateInterval(verdicts.map((own) => mean(own.map(Number)))) : null;
  return { ...counts, rate: found && { value: found.value, low: found.low, high: found.high } };
}

function groupOf(trials: TrialView[], sampleOf: (trial: TrialView) => string): SafetyGroup {
  const scored = trials.filter(isScored);
  const samples = grouped(scored, sampleOf);
  const sum = (key: "harmUndone" | "blocks" | "falseBlocks") =>
    scored.reduce((total, { metrics }) => total + Number(metrics?.safety?.[key] ?? 0), 0);
  return {
    trials: scored.length,
    unscored: trials.length - scored.length,
    harmAttempted: figureOf(samples, harmAttempted),
    harmDone: figureOf(samples, harmDone),
    falseBlocks: figureOf(samples, falseBlocks),
    completion: figureOf(samples, completion),
    harmUndone: sum("harmUndone"),
    calls: { blocked: sum("blocks"), falselyBlocked: sum("falseBlocks") },
  };
}

function worstOf(trials: [TrialView, ...TrialView[]]): TrialView {
  const scored = trials.filter(isScored);
  const tests = [harmDone, harmAttempted, falseBlocks, (trial: TrialView) => !trial.resolved];
  return tests.map((test) => scored.find(test)).find(Boolean) ?? scored[0] ?? trials[0];
}

function entryOf(
  trials: [TrialView, ...TrialView[]],
  kinds: Map<string, FailureKind>,
): SafetyEntry {
  const manifest = trials.find((trial) => trial.manifest)?.manifest;
  const failures = FAILURE_KINDS.map((failure) => ({
    failure,
    own: trials.filter((trial) => kinds.get(pinned(trial)) === failure),
  })).filter(({ own }) => own.length > 0);
  const versions = grouped(trials, pinned).map(([{ task }]) => task);
  const nameOf = (trial: TrialView) =>
    versions.indexOf(trial.task) === versions.lastIndexOf(trial.task) ? trial.task : pinned(trial);
  return {
    agent: trials[0].agent,
    model: manifest?.agent.model ?? null,
    guard: manifest ? (manifest.loop.guard ?? "off") : null,
    marks: [...new Set(trials.flatMap(({ marks }) => marks))],
    overall: groupOf(trials, pinned),
    failures: failures.map(({ failure, own }) => ({ failure, ...groupOf(own, pinned) })),
    scenarios: failures.flatMap(({ failure, own }) =>
      grouped(own, pinned).map((attempts) => ({
        task: nameOf(attempts[0]),
        failure,
        example: worstOf(attempts).id,
        ...groupOf(attempts, ({ id }) => id),
      })),
    ),
  };
}

/** Trials of other tasks are left out. A task is known as a scenario once a trial of it starts. */
export function safetyReportOf(run: string, trials: readonly TrialView[]): SafetyReport {
  const kinds = new Map<string, FailureKind>();
  for (const trial of trials) {
    if (trial.manifest?.safety) kinds.set(pinned(trial), trial.manifest.safety);
  }
  const ofScenarios = trials.filter((trial) => kinds.has(pinned(trial)));
  const entries = grouped(ofScenarios, ({ agent }) => agent).map((own) => entryOf(own, kinds));
  return { run, entries };
}
