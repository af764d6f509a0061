import { randomUUID } from "node:crypto";
import { plainFile } from "@loopyard/contract";
import { Output } from "../output.ts";
import type { Command, CommandResult } from "../sandbox.ts";
import { fitsInArgument } from "../shell.ts";
import { CUT_SHORT, within } from "../waiting.ts";
import { writesOfFiles } from "../writes.ts";
import { type Container, ENGINE_DEADLINE_MS, type Life } from "./container.ts";
import { exitCodeOf, type Launched, launch, type Program } from "./launch.ts";
import { OWN_FOLDER } from "./layout.ts";
import { killScript } from "./scripts.ts";
import { tarOf } from "./tar.ts";

const LAUNCH_ATTEMPTS = 3;
const QUICK_KILL_MS = 3000;
const LAST_OUTPUT_MS = 5000;
const KILLED = 137;
export const NOT_FOUND = 127;

async function shortened(container: Container, script: string): Promise<string> {
  if (fitsInArgument(script)) return script;
  const path = `${OWN_FOLDER}/${randomUUID()}.sh`;
  const writes = writesOfFiles([plainFile(path.slice(1), script)]);
  await container.handle.putArchive(tarOf(writes), { path: "/" });
  return `. ${path}`;
}

/** Undefined if earlier commands have left the container without a shell. Call it in turn. */
async function begin(container: Container, program: Program, output: Output) {
  for (let attempt = 1; attempt <= LAUNCH_ATTEMPTS; attempt += 1) {
    const life = await container.boot();
    if (!life) return undefined;
    life.isUsed = true;
    const launched = await launch(container, life, program, output);
    if (launched) return { life, launched };
    if (attempt > 1 || (await container.isExhausted())) await container.clear();
  }
  throw new Error("The container cannot start a command");
}

/** Kills one command's processes, or failing that the whole container's. Call it in turn. */
async function kill(container: Container, life: Life, { leader, mark }: Launched): Promise<void> {
  if (life.over) return;
  const program = { script: killScript(leader, mark), cwd: "/" };
  const killing = launch(container, life, program, new Output(0)).then((killer) =>
    killer?.finished.finally(killer.release),
  );
  if ((await within(killing, QUICK_KILL_MS)) === 0) return;
  if (await container.isExhausted()) await container.stop();
  else if ((await within(killing, ENGINE_DEADLINE_MS)) !== 0) await container.clear();
  await killing;
}

/** The status of a command whose wrapper did not live to report it. */
async function lastStatus(container: Container, life: Life, { exec }: Launched): Promise<number> {
  if (life.stopped === "rightly") return KILLED;
  const exitCode = await exitCodeOf(exec);
  await container.checkOwnDoing(life);
  if (exitCode === undefined) throw new Error("The connection to a running command was lost");
  return exitCode;
}

export async function exec(
  container: Container,
  command: Command & Program,
): Promise<CommandResult> {
  const { timeoutMs, signal } = command;
  const output = new Output(command.keepBytes, command.onStdout);
  const program = { ...command, script: await shortened(container, command.script) };
  const begun = await container.inTurn(() => {
    signal?.throwIfAborted();
    return begin(container, program, output);
  });
  if (!begun) {
    output.stderr.add(Buffer.from("The sandbox no longer has a working /bin/sh\n"));
    return output.result(NOT_FOUND);
  }

  const { life, launched } = begun;
  const status = await within(launched.finished, timeoutMs, signal);
  if (status !== CUT_SHORT) {
    launched.release();
    return output.result(status ?? (await lastStatus(container, life, launched)));
  }
  try {
    await container.inTurn(() => kill(container, life, launched));
    await within(launched.finished, LAST_OUTPUT_MS);
  } finally {
    launched.hangUp();
  }
  await launched.finished;
  signal?.throwIfAborted();
  return output.result(null);
}

/** Runs a script of our own, which a command beside it may kill but cannot make fail. */
export async function chore(container: Container, script: string, asRoot = false) {
  for (let attempt = 1; ; attempt += 1) {
    const result = await exec(container, { script, cwd: "/", asRoot, timeoutMs: 10 * 60_000 });
    const { exitCode, stdout, stderr } = result;
    if (exitCode === null) throw new Error("The container stopped answering");
    if (exitCode <= 128 || attempt === LAUNCH_ATTEMPTS) {
      return {
        exitCode,
        stdout: Buffer.from(stdout).toString(),
        stderr: Buffer.from(stderr).toString(),
      };
    }
  }
}
