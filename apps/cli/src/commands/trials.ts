import { UNIT_STATES } from "@loopyard/contract";
import { type ServiceFlags, serviceWith } from "../service.ts";
import { type AgentLog, type TrialDetail, trialDetail } from "../trial-detail.ts";
import { describeGuard } from "../view/guard.ts";
import { colors, type OutputFlags, printResult } from "../view/output.ts";
import { costOf, describeFaults, explainMarks, resultOf, tokensOf } from "../view/scores.ts";
import { count, indent, percent, safeLine, safeText, someOf } from "../view/text.ts";
import { describeTurns } from "../view/turns.ts";
import { describeWork } from "../view/work.ts";

interface Flags extends ServiceFlags, OutputFlags {
  full?: boolean;
}

const MAX_TESTS = 20;
const MAX_LOG_LINES = 30;
const MAX_LOG_CHARACTERS = 6000;

function summary(trial: TrialDetail): string {
  const { metrics, endReason } = trial;
  const lines = [
    `${colors.bold(`Trial ${safeLine(trial.id)}`)} of run ${safeLine(trial.run)}`,
    `${safeLine(trial.agent)} on ${safeLine(trial.task)}, attempt ${trial.attempt}: ` +
      `${resultOf(trial)}${endReason ? `, ended by ${endReason}` : ""}`,
  ];
  if (metrics) {
    if (metrics.tokens) lines.push(`Used: ${tokensOf(trial)} tokens, ${costOf(trial)}`);
    lines.push(
      `Passing: ${percent(metrics.testPassRate)} of released tests, ` +
        `${percent(metrics.testPassRateAll)} of all. Depth: ${percent(metrics.depth)}`,
      [
        count(metrics.rounds, "round"),
        count(metrics.regressionEvents, "regression"),
        count(metrics.falseClaims, "false claim"),
        count(metrics.flakyTests, "flaky test"),
      ].join(", "),
      ...describeGuard(trial),
    );
    const { gate, pipeline } = metrics;
    if (pipeline)
      lines.push(`Pipeline: ${pipeline.label}, after ${count(pipeline.attempts, "attempt")}`);
    if (gate) {
      const counts = [count(gate.verdicts, "verdict"), count(gate.rollbacks, "rollback")];
      lines.push(
        `Gate: ${counts.join(", ")}, ${gate.inconclusive} inconclusive; see trials pipeline`,
      );
    }
  }
  if (trial.voided) lines.push(`Voided, so on no board: ${safeLine(trial.voided.reason, 1000)}`);
  return [...lines, ...explainMarks(trial.marks)].join("\n");
}

function units(trial: TrialDetail, most: number): string {
  const lines = UNIT_STATES.toReversed().flatMap((state) => {
    const ids = Object.keys(trial.units).filter((id) => trial.units[id] === state);
    return ids.length > 0 ? [`  ${state.padEnd(9)}  ${someOf(ids, most)}`] : [];
  });
  return lines.length > 0 ? [colors.bold("Units"), ...lines].join("\n") : "";
}

function failingTests(trial: TrialDetail, most: number): string {
  const released = trial.failingTests.filter(({ sealed }) => !sealed);
  if (released.length === 0) return "";
  const lines = released.slice(0, most).map(({ unit, test, status, message }) => {
    const title = `  ${safeLine(unit)}: ${safeLine(test, 500)} ${colors.red(`(${status})`)}`;
    return message ? `${title}\n${colors.dim(indent(safeText(message).trim(), "      "))}` : title;
  });
  if (released.length > most) lines.push(`  and ${released.length - most} more; see --full`);
  return [colors.bold(`Failing released tests (${released.length})`), ...lines].join("\n");
}

function log({ round, exitCode, text }: AgentLog, isFull: boolean): string {
  const whole = safeText(text).trimEnd();
  const end = whole.slice(-MAX_LOG_CHARACTERS).split("\n").slice(-MAX_LOG_LINES).join("\n");
  const shown = isFull ? whole : end;
  const outcome = exitCode === null ? "out of time" : `exit status ${exitCode}`;
  const cut = shown === whole ? "" : "; only its end, see --full";
  const title = colors.bold(`Agent's log, round ${round} (${outcome}${cut})`);
  return `${title}\n${indent(shown || "(empty)")}`;
}

export async function show(id: string, flags: Flags): Promise<void> {
  const { full = false } = flags;
  const rounds = full || flags.json ? "all" : "last";
  const trial = await trialDetail(serviceWith("trial", id, flags).client, id, rounds);
  const most = full ? Number.POSITIVE_INFINITY : MAX_TESTS;
  printResult(flags, trial, () =>
    [
      summary(trial),
      ...describeFaults([trial]),
      describeTurns(trial, most),
      describeWork(trial),
      units(trial, most),
      failingTests(trial, most),
      ...trial.logs.map((each) => log(each, full)),
    ]
      .filter(Boolean)
      .join("\n\n"),
  );
}
