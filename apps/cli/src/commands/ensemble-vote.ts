import { access, constants, stat, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import {
  type Ensemble,
  type EnsembleQuery,
  InputError,
  type SandboxChoice,
  type SandboxKind,
  type Vote,
} from "@loopyard/contract";
import { type Count, canJudge, countVotes, type Driver, poll } from "@loopyard/ensembles/vote";
import { dockerProblem, sandboxChoice } from "@loopyard/sandbox";
import { readFolder } from "@loopyard/tasks";
import { withSandboxes } from "@loopyard/validation";
import { type InputFlags, inputsOf } from "../ensemble/inputs.ts";
import { fetchEnsemble } from "../ensemble/members.ts";
import { fetchPrograms, fetchTask } from "../ensemble/programs.ts";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { SCRIPTED } from "../run/choose-sandbox.ts";
import { openService, type ServiceFlags } from "../service.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, printResult } from "../view/output.ts";
import { safeLine } from "../view/text.ts";
import { describeVote } from "../view/vote.ts";

interface Flags extends ServiceFlags, OutputFlags, EnsembleQuery, InputFlags {
  command: string;
  driverDir?: string;
  setup?: string;
  lines?: boolean;
  caseTimeout: number;
  outputLimit: number;
  giveUpAfter: number;
  reference: boolean;
  saveFailures?: string;
  saveCases?: string;
  publish?: boolean;
  concurrency?: number;
  sandbox?: SandboxKind;
  grant?: string[];
}

const PROGRESS_MS = 10_000;

async function driverOf(flags: Flags): Promise<Driver> {
  const { command, driverDir, setup, lines = false, giveUpAfter } = flags;
  if (driverDir && !(await stat(driverDir).catch(() => undefined))?.isDirectory()) {
    throw new InputError([{ place: driverDir, message: "is not a folder" }]);
  }
  const files = driverDir ? await readFolder(driverDir) : [];
  const limits = { timeoutMs: flags.caseTimeout, outputBytes: flags.outputLimit };
  return { command, files, setup, lines, giveUpAfter, ...limits };
}

/** Before the work, so that none of it is lost to a mistyped path. */
async function checkWritable(file: string): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  const isDenied = await access(found ? file : dirname(file), constants.W_OK).catch(() => true);
  if (!isDenied && !found?.isDirectory()) return;
  throw new InputError([{ place: file, message: "is not a file that can be written" }]);
}

/** As for a run, nobody's code runs unisolated unless `--sandbox local` says so. */
async function sandboxFor(isOurCode: boolean, asked?: SandboxKind): Promise<SandboxChoice> {
  const choice = sandboxChoice(asked ?? "docker", process.env);
  const problem = choice.kind === "docker" ? await dockerProblem(choice) : undefined;
  if (problem === undefined) return choice;
  if (asked === undefined && isOurCode) {
    note("Docker is not available, so this bundled task runs in the local sandbox.");
    return sandboxChoice("local", process.env);
  }
  throw new InputError(
    `${problem}\nStart Docker, or pass --sandbox local to run the trials' programs ` +
      "directly on this machine, as you and with no isolation.",
  );
}

function progressOf(cases: number) {
  const finished = new Set<string>();
  let saidAt = performance.now();
  return (name: string, done: number) => {
    if (finished.has(name) || (done < cases && performance.now() - saidAt < PROGRESS_MS)) return;
    if (done === cases) finished.add(name);
    saidAt = performance.now();
    note(`${safeLine(name)}: ${done === cases ? "done" : `${done} of ${cases} cases`}`);
  };
}

async function save({ saveFailures, saveCases }: Flags, count: Count): Promise<void> {
  if (saveFailures && count.failureSets) {
    const { cases, versions } = count.failureSets;
    const failures = Object.fromEntries(versions.map((one) => [one.name, [...one.failures]]));
    await writeFile(saveFailures, `${JSON.stringify({ cases, failures })}\n`);
  }
  function* lines() {
    for (let at = 0; at < count.cases; at++) yield `${JSON.stringify(count.caseAt(at))}\n`;
  }
  if (saveCases) await writeFile(saveCases, lines());
}

function resultOf(
  { task, taskVersion, leftOut, members }: Ensemble,
  how: Pick<Vote, "sandbox" | "command" | "seed">,
  { failureSets, caseAt, ...count }: Count,
): Vote {
  const withTrials = members.flatMap(({ id, run, marks }, at) => {
    const member = count.members[at];
    return member ? { id, run, marks, ...member } : [];
  });
  return { task, taskVersion, ...how, ...count, members: withTrials, leftOut };
}

export async function vote(flags: Flags): Promise<ExitStatus> {
  const driver = await driverOf(flags);
  for (const file of [flags.saveFailures, flags.saveCases]) if (file) await checkWritable(file);
  const service = openService(flags);
  const ensemble = await fetchEnsemble(service, flags);
  const { inputs, seed } = await inputsOf(flags);
  const { task, isBundled, dispose } = await fetchTask(service.client, ensemble);
  const signal = stopSignal();
  try {
    if (task.environment.whole) {
      throw new InputError(
        `${task.id} is graded on its whole container, which a vote cannot restore`,
      );
    }
    const isJudged = flags.reference && canJudge(task);
    if (flags.saveFailures && !isJudged) {
      const why = flags.reference ? `${task.id} has none` : "--no-reference leaves it out";
      throw new InputError(`--save-failures needs the task's reference, and ${why}`);
    }
    const { members, finishesByScript } = ensemble;
    // What a server says of its agents is not enough to run their files unasked.
    const isOurCode =
      isBundled &&
      !service.server &&
      members.every(({ agentKind }) => SCRIPTED.includes(agentKind));
    const choice = await sandboxFor(isOurCode, flags.sandbox);
    signal.addEventListener("abort", () => note("\nRemoving the sandboxes."));
    note(`Running ${members.length} programs on ${inputs.length} cases.`);
    const returns = await withSandboxes(choice, signal, async (means) => {
      await fetchPrograms(service.client, ensemble, means.blobs, signal);
      return poll({
        ...{ ...means, task, inputs, driver, candidates: members },
        ...{ grants: flags.grant, variables: process.env },
        reference: isJudged ? { finishesByScript } : undefined,
        atOnce: flags.concurrency ?? availableParallelism(),
        onProgress: progressOf(inputs.length),
      });
    });
    const names = members.map(({ name }) => name);
    const count = countVotes(names, inputs, returns);
    const result = resultOf(
      ensemble,
      { sandbox: choice.kind, command: driver.command, seed },
      count,
    );
    printResult(flags, result, () => describeVote(result));
    await save(flags, count);
    if (flags.publish) {
      const { id } = await service.client.ensembles.publish(result);
      note(`Published as the vote ${id}, which the web app lists on these trials' ensemble page.`);
    }
    return EXIT.done;
  } catch (error) {
    if (signal.aborted) return EXIT.interrupted;
    throw error;
  } finally {
    await dispose?.();
  }
}
