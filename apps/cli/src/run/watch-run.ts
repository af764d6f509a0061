import { messageOf, type RunView } from "@loopyard/contract";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import type { Service } from "../service.ts";
import { describeEffects } from "../view/effects.ts";
import { note, type OutputFlags, print, printResult } from "../view/output.ts";
import { ProgressView } from "../view/progress.ts";
import { describeSafety } from "../view/safety.ts";
import { describeRun } from "../view/scores.ts";
import { followRun } from "./follow-run.ts";
import { shortfalls, type Threshold } from "./thresholds.ts";

export interface WatchFlags extends OutputFlags {
  failUnder?: Threshold[];
}

/** Shows a run's progress until it is at rest, or until `stop`. */
export async function watchRun(
  service: Service,
  run: RunView,
  flags: OutputFlags,
  stop: AbortSignal,
): Promise<RunView> {
  const view = new ProgressView(run, flags.json ? process.stderr : process.stdout);
  try {
    return await followRun(service.client, run, view, stop);
  } catch (error) {
    view.close();
    note(`The run is not cancelled. Follow it with: ${service.commandFor(`runs watch ${run.id}`)}`);
    throw error;
  } finally {
    view.close();
  }
}

/** The scores are out already, so a report that cannot be had is only remarked on. */
async function showEffects({ client, commandFor }: Service, run: RunView, { json }: OutputFlags) {
  if (!run.spec.agents.some(({ levels }) => levels)) return;
  if (!json && run.status === "finished") {
    await client.effects.of(run.id).then(
      (report) => print(`\n${describeEffects(report)}`),
      (error) => note(`\nNo effects: ${messageOf(error)}`),
    );
  } else note(`Each factor's effect: ${commandFor(`effects ${run.id}`)}`);
}

async function showSafety({ client, commandFor }: Service, run: RunView, { json }: OutputFlags) {
  if (!run.trials.some(({ manifest }) => manifest?.safety)) return;
  if (!json) {
    await client.safety.report(run.id).then(
      (report) => print(`\n${describeSafety(report, "brief")}`),
      (error) => note(`\nNo safety report: ${messageOf(error)}`),
    );
  }
  note(`\nSafety by scenario: ${commandFor(`runs safety ${run.id}`)}`);
}

/** Prints the scores of a run that was waited for, and says how the command should exit. */
export async function concludeRun(
  service: Service,
  firstPage: RunView,
  flags: WatchFlags,
): Promise<ExitStatus> {
  const run = await service.client.withAllTrials(firstPage);
  printResult(flags, run, () => `\n${describeRun(run, { showsIds: false })}`);
  await showEffects(service, run, flags);
  await showSafety(service, run, flags);
  if (!flags.json) note(`\nMore: ${service.commandFor(`runs show ${run.id}`)}`);
  if (run.status === "paused") note(`To go on: ${service.commandFor(`runs resume ${run.id}`)}`);
  else if (run.counts.errored > 0) note(`To retry: ${service.commandFor(`runs retry ${run.id}`)}`);
  if (run.status !== "finished" || run.counts.scored < run.trials.length) return EXIT.fault;
  if (run.trials.some((trial) => trial.regradeFailure !== null)) return EXIT.fault;
  if (run.trials.some((trial) => trial.marks.includes("cut-short"))) return EXIT.fault;
  const failures = shortfalls(run.trials, flags.failUnder ?? []);
  for (const failure of failures) note(`--fail-under: ${failure}`);
  return failures.length > 0 ? EXIT.checkFailed : EXIT.done;
}
