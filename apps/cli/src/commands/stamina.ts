import { mkdtemp, rm, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "@loopyard/contract";
import { generateSuite, generateTask, openPaidModel, type TaskOptions } from "@loopyard/stamina";
import { MAX_SEED, PRESETS } from "@loopyard/stamina/settings";
import { decodeText } from "@loopyard/tasks";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import { ownCommand, shellWord } from "../invocation.ts";
import { readInput } from "../read-input.ts";
import { scratchFolder } from "../scratch.ts";
import type { ServiceFlags } from "../service.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, printResult } from "../view/output.ts";
import { count, safeLine } from "../view/text.ts";

const MAX_FILE_BYTES = 64 * 2 ** 20;

interface Flags extends OutputFlags {
  seed: number;
  preset: keyof typeof PRESETS;
  turns?: number;
  changesPerTurn: number;
  image?: string;
  dockerfile?: string;
  language?: string;
  model?: string;
  budget?: number;
  replay?: string;
  startTimeout: string;
}

const textOf = async (path: string) => decodeText(await readInput(path, MAX_FILE_BYTES), path);

async function optionsOf(flags: Flags): Promise<TaskOptions> {
  const { seed, changesPerTurn, language, startTimeout, image } = flags;
  const turns = flags.turns ?? PRESETS[flags.preset].turns;
  const dockerfile = flags.dockerfile ? await textOf(flags.dockerfile) : image && `FROM ${image}\n`;
  const replay = flags.replay
    ? { path: flags.replay, text: await textOf(flags.replay) }
    : undefined;
  return { seed, turns, changesPerTurn, language, startTimeout, dockerfile, replay };
}

type Work<Result> = (options: TaskOptions) => Promise<Result>;

/** Says what the model cost, and if the work fails, where the changes that were paid for are. */
async function withModel<Result>(
  name: string,
  budgetUsd: number | undefined,
  options: TaskOptions,
  work: Work<Result>,
) {
  const { signal } = options;
  const { ask, spent, close } = openPaidModel(process.env, name, { budgetUsd, signal });
  const journal = await mkdtemp(join(tmpdir(), "loopyard-stamina-"));
  note(`Asking ${name} for the changes, once or more for each turn…`);
  try {
    const result = await work({ ...options, model: { name, ask, journal } });
    await rm(journal, { recursive: true });
    return result;
  } catch (error) {
    await rmdir(journal).catch(() =>
      note(
        `The changes so far are in ${journal}. To go on from a file there, give it to stamina generate as --replay, with its seed.`,
      ),
    );
    throw error;
  } finally {
    await close();
    const { calls, costUsd } = spent();
    const price = costUsd === null ? "an unknown amount" : `$${costUsd.toFixed(2)}`;
    if (calls > 0) note(`${count(calls, "call")} of ${name} cost ${price}.`);
  }
}

/** Ctrl-C lets the work take back what it has written, and then gives undefined. */
async function unlessStopped<Result>(flags: Flags, work: Work<Result>) {
  const options = { ...(await optionsOf(flags)), signal: stopSignal() };
  const { model, budget } = flags;
  return (model ? withModel(model, budget, options, work) : work(options)).catch((error) => {
    if (!options.signal.aborted) throw error;
    note("Stopped. No task was written.");
  });
}

export async function generate(flags: Flags & { out: string }): Promise<ExitStatus> {
  const { out } = flags;
  const task = await unlessStopped(flags, (options) => generateTask(out, options));
  if (!task) return EXIT.interrupted;
  const size = `a first build, ${count(task.turns, "turn")} and ${count(task.tests, "test")}`;
  printResult(flags, task, () => safeLine(`Made the task ${task.id}, of ${size}, in ${out}`, 1000));
  const word = shellWord(/^\.{0,2}\//.test(out) ? out : `./${out}`);
  if (!flags.json) note(`Run it with: ${ownCommand()} run ${word} --agent KIND`);
  return EXIT.done;
}

export async function suite(
  flags: Flags & ServiceFlags & { name?: string; scenarios?: number; out?: string },
): Promise<ExitStatus> {
  const { preset, scenarios = PRESETS[preset].scenarios } = flags;
  if (flags.seed + scenarios - 1 > MAX_SEED) {
    throw new InputError(`the last scenario's seed would be over ${MAX_SEED}`);
  }
  const out = flags.out ?? join(scratchFolder(), "tasks");
  const tasks = await unlessStopped(flags, (options) => {
    note(`Making ${count(scenarios, "scenario")} of ${count(options.turns, "turn")}…`);
    return generateSuite(out, scenarios, options);
  });
  if (!tasks) return EXIT.interrupted;
  const name = flags.name ?? (preset === "full" ? "stamina" : `stamina-${preset}`);
  const { create } = await import("./suites.ts");
  await create(
    name,
    tasks.map(({ dir }) => resolve(dir)),
    flags,
  );
  return EXIT.done;
}
