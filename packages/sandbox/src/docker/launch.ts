import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type Docker from "dockerode";
import type { Output } from "../output.ts";
import { quote } from "../shell.ts";
import type { User } from "../tree/write.ts";
import { CUT_SHORT, within } from "../waiting.ts";
import { type Container, ENGINE_DEADLINE_MS, type Life } from "./container.ts";
import { hijacked, unlessStatus } from "./engine.ts";
import {
  MARK_VARIABLE,
  NEWLINE,
  STAYING_VARIABLES,
  WRAPPER_COMMAND,
  wrapperVariables,
} from "./scripts.ts";
import { Wrapper } from "./wrapper.ts";

/** A wrapper that is waiting answers at once, unless a command has stopped it. */
const IDLE_ANSWER_MS = 2000;
/** A shell reads its orders a byte at a time. */
const MAX_ORDERS_BYTES = 8192;
/** Names that mean nothing special to any shell, so that `export` does what the engine would. */
const PLAIN_VARIABLE = /^(HOME|TZ|LC_ALL|PYTHONHASHSEED|PORT|LOOPYARD_\w+)$/;

export interface Program {
  script: string;
  cwd: string;
  env?: Record<string, string>;
  stdin?: string;
  asRoot?: boolean;
  /** In place of the container's user. */
  as?: User;
}

/** A script that has begun to run. */
export interface Launched {
  exec: Docker.Exec;
  leader: number;
  mark: string;
  /** The exit status, or undefined if the output ended without one. Never rejects. */
  finished: Promise<number | undefined>;
  /** Stops waiting for more output. */
  hangUp(): void;
  /** Frees the wrapper for another command. Call it only once nobody can want to kill `leader`. */
  release(): void;
}

/** The program as one line for a wrapper that stays. Undefined if it needs a wrapper of its own. */
function ordersOf({ script, cwd, stdin }: Program, env: Record<string, string>) {
  if (stdin || !Object.keys(env).every((name) => PLAIN_VARIABLE.test(name))) return undefined;
  const exports = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  const orders = `export ${exports.join(" ")}; set -- ${quote(cwd)} ${quote(script)}`;
  const isPlain = orders.length <= MAX_ORDERS_BYTES && /^[ -~\t\n]*$/.test(orders);
  return isPlain ? orders.replaceAll("\n", () => `'"${NEWLINE}"'`) : undefined;
}

async function startWrapper(container: Container, user: string | undefined, variables: object) {
  const body: Docker.ExecCreateOptions = {
    Cmd: WRAPPER_COMMAND,
    Env: Object.entries(variables).map(([name, value]) => `${name}=${value}`),
    User: user,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
  };
  // These are the engine's answers for a container that has just stopped.
  const exec = await container.handle.exec(body).catch(unlessStatus(409, 500));
  if (!exec) return undefined;
  const stream = await container.engine.patient
    .getExec(exec.id)
    .start({ hijack: true, stdin: true })
    .catch(unlessStatus(404, 409, 500));
  return stream && new Wrapper(exec, user, hijacked(stream));
}

/** Undefined when the script has not run and never will, so that it is safe to try again. */
export async function launch(
  container: Container,
  life: Life,
  program: Program,
  output: Output,
): Promise<Launched | undefined> {
  const { script, cwd, stdin = "", asRoot, as } = program;
  const mark = randomBytes(8).toString("hex");
  const env = { ...program.env, [MARK_VARIABLE]: mark };
  const who = asRoot ? { uid: 0, gid: 0 } : (as ?? container.user);
  // By number, so that commands still start after one has damaged /etc/passwd.
  const user = who && `${who.uid}:${who.gid}`;
  const orders = container.reusesWrappers ? ordersOf(program, env) : undefined;

  async function handTo(wrapper: Wrapper, patienceMs: number): Promise<Launched | undefined> {
    const { marker, greeted, finished } = wrapper.expect(output);
    if (orders) wrapper.socket.write(`${marker}\n`);
    else wrapper.socket.end(`${marker}\n${stdin}`);
    const leader = await within(greeted, patienceMs);
    const hangUp = () => wrapper.hangUp();
    if (leader === undefined || leader === CUT_SHORT) return void hangUp();
    // Only now, so that a wrapper which answers too late has nothing to run.
    if (orders) wrapper.socket.write(`${orders}\n`);
    const release = () => void (wrapper.isStaying && life.idle.add(wrapper));
    return { exec: wrapper.exec, leader, mark, finished, hangUp, release };
  }

  for (const wrapper of orders ? life.idle : []) {
    if (wrapper.user !== user) continue;
    life.idle.delete(wrapper);
    const launched = await handTo(wrapper, IDLE_ANSWER_MS);
    if (launched) return launched;
  }
  const variables = orders
    ? STAYING_VARIABLES
    : { ...env, ...wrapperVariables(script, cwd, !!stdin) };
  const wrapper = await startWrapper(container, user, variables);
  const launched = wrapper && (await handTo(wrapper, ENGINE_DEADLINE_MS));
  // A wrapper that is only slow, or whose greeting was lost, could still go on to run the script.
  if (wrapper && !launched && (await exitCodeOf(wrapper.exec)) === undefined)
    await container.clear();
  return launched;
}

/** What the engine knows of the wrapper's exit; undefined if it is still running. */
export async function exitCodeOf(exec: Docker.Exec): Promise<number | undefined> {
  // The engine may close the stream a moment before it records the exit.
  for (let attempt = 0; attempt < 8; attempt += 1) {
    const state = await exec.inspect().catch(unlessStatus(404));
    // It forgets an exec when the container stops, which kills what was running.
    if (!state) return 137;
    if (!state.Running && state.ExitCode !== null) return state.ExitCode;
    await sleep(20 * 2 ** attempt);
  }
  return undefined;
}
