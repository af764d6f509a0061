import type { Turn } from "@loopyard/agents";
import { type Boundary, plainFile } from "@loopyard/contract";
import type { Moves, Policy } from "@loopyard/loops";
import type { Sandbox } from "@loopyard/sandbox";
import { AgentClock } from "./clock.ts";
import { withContext } from "./context.ts";
import type { Desk } from "./desk.ts";
import { guardOfRound } from "./guard/round.ts";
import type { Trial } from "./open.ts";
import { takeTurn } from "./turn.ts";

const MAX_READ_BYTES = 8 * 1024 * 1024;
const MAX_NOTE_CHARACTERS = 2000;
/** Once the trial is over moves return at once, so a policy that loops on them would never yield. */
const MAX_LATE_MOVES = 100;

interface Setting {
  sandbox: Sandbox;
  round: number;
  /** The most time that the round may take. */
  roundMs: number;
  from: Boundary;
  script: Turn["script"];
  desk: Desk;
}

/** The moves of a policy in one round, and what they have used up. */
export function stageOf(trial: Trial, { sandbox, round, roundMs, from, script, desk }: Setting) {
  const { signal, line } = trial;
  const { timeMs } = trial.history.manifest.limits;
  const used = { timeSpentMs: from.timeSpentMs };
  const guard = guardOfRound(trial, sandbox, round, from);
  const leftMs = () => from.timeSpentMs + roundMs - used.timeSpentMs;
  const isOver = () => leftMs() <= 0 || line.outOf() !== undefined;

  // One move at a time, since each ends with a halt. A fault ends the round even if the policy catches it.
  let latest: Promise<unknown> = Promise.resolve();
  let [hasFailed, isClosed, lateMoves] = [false, false, 0];
  let cutOff = () => {};
  const inTurn = <Result>(move: () => Promise<Result>) => {
    if ((hasFailed || isOver()) && ++lateMoves > MAX_LATE_MOVES) cutOff();
    if (isClosed) return new Promise<never>(() => {});
    const result = latest.then(move);
    latest = result;
    result.catch(() => {
      hasFailed = true;
    });
    return result;
  };

  const moves: Moves = {
    isOver,
    timeLeftMs: () => Math.max(0, leftMs()),
    snapshot: () => inTurn(() => desk.snapshot()),
    restore: (to, options) => inTurn(() => desk.restore(to, options)),
    changes: (before, after) => inTurn(() => desk.changes(before, after)),
    diff: (before, after) => inTurn(() => desk.diff(before, after)),
    test: (snapshot) => inTurn(() => desk.test(snapshot)),
    gate: (before, after) => inTurn(() => desk.gate(before, after)),
    record: (event) => inTurn(() => desk.record(event)),
    propose: (text) => inTurn(() => desk.propose(text)),
    prompt: (text, options) =>
      inTurn(async () => {
        if (isOver()) return;
        const prompt = withContext(text, trial.spec.agent.context);
        const { resume = false, role, attempt = 1, timeoutMs = Infinity } = options ?? {};
        if (role) await desk.record({ type: "role.started", role });
        const part = role && { role, attempt };
        const request = { sandbox, prompt, round, resume, part, signal, script };
        const limitMs = Math.min(leftMs(), Math.max(1, timeoutMs));
        const turn = await takeTurn(trial, { ...request, state: desk.agentState }, limitMs, guard);
        desk.agentState = turn.state;
        used.timeSpentMs += turn.durationMs;
      }),
    run: (command, options) =>
      inTurn(async () => {
        const timeoutMs = Math.min(leftMs(), options?.timeoutMs ?? Infinity);
        if (timeoutMs <= 0) return { exitCode: null, output: "" };
        const clock = new AgentClock(Infinity, () => {});
        const result = await sandbox.exec({ script: command, timeoutMs, signal }).finally(() => {
          used.timeSpentMs += clock.stop();
        });
        await sandbox.halt();
        const output = Buffer.concat([result.stdout, result.stderr]).toString();
        return { exitCode: result.exitCode, output };
      }),
    read: (path) =>
      inTurn(async () => {
        const bytes = await sandbox.get("workspace", path, MAX_READ_BYTES);
        return bytes instanceof Uint8Array ? Buffer.from(bytes).toString() : undefined;
      }),
    exists: (path) => inTurn(async () => (await sandbox.get("workspace", path, 0)) !== undefined),
    write: (path, text) => inTurn(() => sandbox.put("workspace", [plainFile(path, text)])),
    note: (note) =>
      inTurn(() => {
        const text = line.redactor().text(note).slice(0, MAX_NOTE_CHARACTERS);
        return trial.record({ type: "loop.noted", round, text });
      }),
  };

  /** Lets a policy play, and waits for the moves that it left under way. */
  async function host(play: (moves: Moves) => ReturnType<Policy["play"]>) {
    const stopped = new Promise<Boundary["policyState"]>((resolve) => {
      cutOff = () => {
        isClosed = true;
        resolve(from.policyState);
      };
    });
    signal.throwIfAborted();
    signal.addEventListener("abort", cutOff);
    const playing = (async () => play(moves))();
    const policyState = await Promise.race([playing, stopped]).finally(() => {
      isClosed = true;
      signal.removeEventListener("abort", cutOff);
      return latest;
    });
    signal.throwIfAborted();
    // The policy's own commands may have run the agent's code.
    await guard?.locks?.ensure();
    return {
      ...used,
      policyState: policyState ?? null,
      guardState: guard?.state,
      outOfTime: used.timeSpentMs >= timeMs,
    };
  }
  return { host };
}
