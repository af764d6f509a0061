import { dollars, InputError, type RunView, relocated, type SandboxKind } from "@loopyard/contract";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { openService, type Service, type ServiceFlags } from "../service.ts";
import { stopSignal } from "../signals.ts";
import { note, print, printResult } from "../view/output.ts";
import { count, safeLine, someOf } from "../view/text.ts";
import { type BaselineFlags, concludeAgainst, loadBaseline } from "./baseline.ts";
import { cancelRun } from "./cancel-run.ts";
import { chooseSandbox } from "./choose-sandbox.ts";
import { type Plan, planRun, submitRun } from "./plan.ts";
import { asInputError } from "./plan-spending.ts";
import { preflight } from "./preflight.ts";
import type { RunRequest } from "./request.ts";
import { concludeRun, type WatchFlags, watchRun } from "./watch-run.ts";

export interface PlayFlags extends ServiceFlags, WatchFlags, BaselineFlags {
  sandbox?: SandboxKind;
  grant?: string[];
  detach?: boolean;
  dryRun?: boolean;
}

function describePlan({ tasks, suites, agents, trials, settings }: Plan): string {
  const who = someOf(agents.map(({ name }) => name));
  const what = someOf([...suites, ...tasks.filter(({ suite }) => !suite).map(({ id }) => id)]);
  const times = settings.attempts > 1 ? `, ${settings.attempts} attempts each` : "";
  return `${count(trials, "trial")}: ${who} on ${what}${times}`;
}

function describeCost({ agents, estimate: { greatestCostUsd } }: Plan): string {
  if (agents.every(({ models }) => models.length === 0)) return "";
  return greatestCostUsd === null
    ? "\nNothing bounds its cost: set --cost-limit or --budget."
    : `\nGreatest cost: ${dollars(greatestCostUsd)}, and the calls that cross a limit.`;
}

function printDryRun(plan: Plan, flags: PlayFlags): ExitStatus {
  const summary = {
    trials: plan.trials,
    tasks: plan.tasks.map(({ id, version }) => ({ id, version })),
    suites: plan.suites,
    agents: plan.agents.map(({ name }) => name),
    attempts: plan.settings.attempts,
    ...plan.estimate,
    ...(plan.warnings.length > 0 && { warnings: plan.warnings }),
  };
  printResult(
    flags,
    summary,
    () => `Would run ${describePlan(plan)}. Nothing was stored.${describeCost(plan)}`,
  );
  return EXIT.done;
}

async function play(
  service: Service,
  plan: Plan,
  flags: PlayFlags,
  baseline?: RunView,
): Promise<ExitStatus> {
  const sandbox = service.server ? undefined : await chooseSandbox(plan, flags.sandbox);
  const where = sandbox ? `in the ${sandbox.kind} sandbox` : `at ${service.server}`;
  const say = flags.json || flags.detach ? note : print;
  const stop = stopSignal();
  say(`Starting ${describePlan(plan)}, ${where}`);

  // Said at once while the service starts, but not over the live view, which would erase it.
  const acknowledge = () => note("\nCancelling. Press Ctrl-C again to stop waiting.");
  stop.addEventListener("abort", acknowledge);
  let run = await submitRun(service, plan, sandbox && { ...sandbox, grants: flags.grant }, stop);
  stop.removeEventListener("abort", acknowledge);
  if (run && flags.detach && !stop.aborted) {
    const { id } = run;
    printResult(flags, flags.json && (await service.client.withAllTrials(run)), () => safeLine(id));
    note(`Follow it with: ${service.commandFor(`runs watch ${id}`)}`);
    return EXIT.done;
  }
  if (run && !stop.aborted) {
    say(`Run ${safeLine(run.id)}`);
    run = await watchRun(service, run, flags, stop);
    if (!stop.aborted) return concludeAgainst(service, run, flags, baseline);
    acknowledge();
  }
  if (run) await concludeRun(service, await cancelRun(service.client, run.id), flags);
  await service.dismiss();
  return EXIT.interrupted;
}

/** Checks a request, submits it and sees the run to its end. */
export async function playRun(request: RunRequest, flags: PlayFlags): Promise<ExitStatus> {
  if (flags.server && flags.sandbox === "local") {
    throw new InputError(
      `--sandbox local cannot be used with the server at ${flags.server}: ` +
        "its workers choose their own sandbox",
    );
  }
  if (flags.server && flags.grant) {
    throw new InputError(
      `--grant cannot be used with the server at ${flags.server}: ` +
        `an admin grants there, with \`loopyard grants add TASK ${flags.grant.join(" ")}\``,
    );
  }
  const service = openService(flags);
  await preflight(service, request.spec);
  const plan = await planRun(service, request);
  for (const warning of plan.warnings) note(`warning: ${warning}`);
  const candidate = {
    agents: plan.agents.map(({ name }) => name),
    tasks: plan.tasks.map(({ id }) => id),
  };
  const { failIfWorseThan: id } = flags;
  const baseline = id === undefined ? undefined : await loadBaseline(service, id, candidate);
  if (flags.dryRun) return printDryRun(plan, flags);
  return play(service, plan, flags, baseline).catch((error) => {
    // A server knows a matrix only as its entries, which are not in the user's file.
    const isOfMatrix = request.spec.agents.some(({ levels }) => levels);
    throw isOfMatrix ? relocated(asInputError(error), request.locate) : error;
  });
}
