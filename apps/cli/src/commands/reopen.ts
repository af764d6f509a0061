// The commands that set a run going again: `runs resume`, `runs retry` and `runs regrade`.
import { InputError, type RunView, type SandboxKind } from "@loopyard/contract";
import { dockerProblem, sandboxChoice } from "@loopyard/sandbox";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { type BaselineFlags, baselineFor } from "../run/baseline.ts";
import { handOver } from "../run/hand-over.ts";
import { planTasks, storeTasks } from "../run/plan-tasks.ts";
import type { WatchFlags } from "../run/watch-run.ts";
import { type Service, type ServiceFlags, serviceWith } from "../service.ts";
import { note } from "../view/output.ts";
import { printStanding, seeToEnd } from "./runs.ts";

interface Flags extends ServiceFlags, WatchFlags, BaselineFlags {
  sandbox?: SandboxKind;
  detach?: boolean;
}

type Headers = Record<string, string>;

/** Hands over this command's sandbox settings and keys, since wrong ones may be why the run stopped. */
async function placeRun(service: Service, run: RunView, asked?: SandboxKind): Promise<Headers> {
  if (service.server) {
    if (asked !== "local") return {};
    throw new InputError("--sandbox local cannot be used with a server: its workers choose");
  }
  const kind = asked ?? run.sandbox ?? (run.importedAt ? run.trials[0]?.manifest?.sandbox : null);
  // Tests that came from another installation run unisolated only on request.
  if (kind === "local" && !asked && !run.sandbox) {
    throw new InputError("this run was played with no isolation; pass --sandbox local to go on so");
  }
  if (!kind) {
    note("This run waits for `loopyard serve` or a worker. --sandbox plays it here instead.");
    return {};
  }
  const choice = sandboxChoice(kind, process.env);
  const problem = kind === "docker" ? await dockerProblem(choice) : undefined;
  if (problem !== undefined) throw new InputError(problem);
  note(`Going on in the ${kind} sandbox.`);
  return handOver(service, { ...choice, grants: run.grants });
}

async function reopen(
  id: string,
  flags: Flags,
  change: (service: Service, before: RunView) => Promise<RunView>,
): Promise<ExitStatus> {
  const service = serviceWith("run", id, flags);
  const before = await service.client.run(id);
  const baseline = await baselineFor(service, before, flags);
  const run = await change(service, before);
  if (!flags.detach) return seeToEnd(service, run, flags, baseline);
  await printStanding(service, run, flags);
  note(`Follow it with: ${service.commandFor(`runs watch ${run.id}`)}`);
  return EXIT.done;
}

export async function resume(id: string, flags: Flags): Promise<void> {
  const service = serviceWith("run", id, flags);
  const before = await service.client.run(id);
  const isOurs = before.status === "paused" && before.sandbox !== null;
  const run = await service.client.resumeRun(id, isOurs ? await placeRun(service, before) : {});
  await printStanding(service, run, flags);
  note(`Follow it with: ${service.commandFor(`runs watch ${run.id}`)}`);
}

export function retry(id: string, flags: Flags): Promise<ExitStatus> {
  return reopen(id, flags, async (service, run) => {
    const hasErrors = run.counts.errored > 0;
    if (!hasErrors) note("No trial of this run has errored.");
    return service.client.retryRun(
      id,
      hasErrors ? await placeRun(service, run, flags.sandbox) : {},
    );
  });
}

export function regrade(id: string, words: string[], flags: Flags): Promise<ExitStatus> {
  return reopen(id, flags, async (service, run) => {
    const plan = await planTasks(service, words);
    const headers = await placeRun(service, run, flags.sandbox);
    const tasks = words.length > 0 ? await storeTasks(service, plan) : undefined;
    return service.client.regradeRun(id, tasks, headers);
  });
}
