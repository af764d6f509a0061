import type {
  DeliveryView,
  RunStatus,
  RunSummary,
  RunView,
  TrialStatus,
  TrialView,
} from "@loopyard/contract";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { type BaselineFlags, baselineFor, concludeAgainst } from "../run/baseline.ts";
import { cancelRun } from "../run/cancel-run.ts";
import { type WatchFlags, watchRun } from "../run/watch-run.ts";
import { openService, type Service, type ServiceFlags, serviceWith } from "../service.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, printResult } from "../view/output.ts";
import { countsOf, describeRun, headline } from "../view/scores.ts";
import { count, safeLine, table, toSeconds } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;

function describeRuns(runs: RunSummary[]): string {
  const columns: [string, (run: RunSummary) => string, boolean?][] = [
    ["RUN", (run) => run.id],
    ["CREATED", (run) => toSeconds(run.createdAt)],
    ["STATUS", (run) => run.status + (run.importedAt ? ", imported" : "")],
    ["PRIORITY", (run) => String(run.priority), runs.some((run) => run.priority !== 0)],
    ["SUBMITTER", (run) => run.submitter ?? "-", runs.some((run) => run.submitter)],
    ["TRIALS", countsOf],
    ["NAME", (run) => run.name ?? ""],
  ];
  const shown = columns.filter(([, , isShown = true]) => isShown);
  const rows = runs.map((run) => shown.map(([, cell]) => safeLine(cell(run))));
  return table(
    shown.map(([title]) => title),
    rows,
  );
}

export async function list(flags: Flags & { limit: number; status?: RunStatus }): Promise<void> {
  const items: RunSummary[] = [];
  const { client, isBlank, commandFor } = openService(flags);
  for await (const run of isBlank ? [] : client.runs(flags.status)) {
    if (items.length === flags.limit) {
      note(`Only the newest ${flags.limit} are listed; --limit lists more.`);
      break;
    }
    items.push(run);
  }
  const none = flags.status
    ? `No run is ${flags.status}.`
    : `No runs yet. To get one: ${commandFor("demo")}`;
  printResult(flags, { items }, () => describeRuns(items) || safeLine(none, 5000));
}

async function printRun({ client, commandFor }: Service, firstPage: RunView, flags: Flags) {
  const run = await client.withAllTrials(firstPage);
  printResult(flags, run, () => describeRun(run, { showsIds: true }));
  if (!flags.json) note(`\nFailing tests and the agent's log: ${commandFor("trials show TRIAL")}`);
}

export async function show(id: string, flags: Flags & { status?: TrialStatus }): Promise<void> {
  const service = serviceWith("run", id, flags);
  const run = await service.client.run(id);
  if (!flags.status) return printRun(service, run, flags);
  const trials: TrialView[] = [];
  for await (const trial of service.client.trials(id, flags.status)) trials.push(trial);
  await printRun(service, { ...run, trials, nextCursor: null }, flags);
}

export async function cancel(id: string, flags: Flags): Promise<void> {
  const service = serviceWith("run", id, flags);
  const run = await cancelRun(service.client, id);
  // Thousands of rows that say "cancelled" would bury the one line that matters.
  await (run.nextCursor === null ? printRun : printStanding)(service, run, flags);
}

/** One line for a reader, and the whole run as JSON. */
export async function printStanding({ client }: Service, run: RunView, flags: OutputFlags) {
  printResult(flags, flags.json ? await client.withAllTrials(run) : run, () => headline(run));
}

export async function pause(id: string, flags: Flags & { reason?: string }): Promise<void> {
  const service = serviceWith("run", id, flags);
  const run = await service.client.pauseRun(id, flags.reason);
  await printStanding(service, run, flags);
  const { running } = run.counts;
  if (running > 0) note(`${count(running, "trial")} will stop when the round under way has ended.`);
}

function describeDeliveries(deliveries: DeliveryView[]): string {
  if (deliveries.length === 0) return "No webhook has been queued for this run.";
  const rows = deliveries.map(({ type, origin, status, attempts, nextAttemptAt, lastError }) =>
    [type, origin, status, String(attempts), toSeconds(nextAttemptAt ?? "-"), lastError ?? ""].map(
      (cell) => safeLine(cell),
    ),
  );
  return table(["TYPE", "TO", "STATUS", "ATTEMPTS", "NEXT", "LAST ERROR"], rows);
}

export async function webhooks(id: string, flags: Flags): Promise<void> {
  const items: DeliveryView[] = [];
  const { client } = serviceWith("run", id, flags);
  for await (const delivery of client.deliveries(id)) items.push(delivery);
  printResult(flags, { items }, () => describeDeliveries(items));
}

/** Follows a run that this command did not start, and so does not cancel at a Ctrl-C. */
export async function seeToEnd(
  service: Service,
  first: RunView,
  flags: WatchFlags,
  baseline: RunView | undefined,
): Promise<ExitStatus> {
  const stop = stopSignal();
  const run = await watchRun(service, first, flags, stop);
  if (!stop.aborted) return concludeAgainst(service, run, flags, baseline);
  note(`The run goes on. To stop it: ${service.commandFor(`runs cancel ${run.id}`)}`);
  return EXIT.interrupted;
}

export async function watch(id: string, flags: Flags & WatchFlags & BaselineFlags) {
  const service = serviceWith("run", id, flags);
  const run = await service.client.run(id);
  return seeToEnd(service, run, flags, await baselineFor(service, run, flags));
}
