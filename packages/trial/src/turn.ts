import type { Turn } from "@loopyard/agents";
import { PROMPT_PATH, plainFile } from "@loopyard/contract";
import type { Sandbox } from "@loopyard/sandbox";
import { AgentClock } from "./clock.ts";
import type { RoundGuard } from "./guard/round.ts";
import { TurnGuard } from "./guard/turn.ts";
import type { Trial } from "./open.ts";
import { Transcript } from "./transcript.ts";

type Request = Pick<
  Turn,
  "sandbox" | "prompt" | "round" | "resume" | "part" | "signal" | "script" | "state"
>;

/** How long an agent whose calls are refused has to end by itself. */
const GRACE_MS = 5000;

/** `halt` may be asked for again and again: the agent's command may not have started at first. */
function halter(sandbox: Sandbox) {
  let halting: Promise<void> | undefined;
  const done = () => {
    halting = undefined;
  };
  return {
    halt() {
      halting ??= sandbox.halt().then(done, done);
    },
    settled: () => halting,
  };
}

/** Starts the agent once, for at most `limitMs`, and leaves nothing of it running. */
export async function takeTurn(
  trial: Trial,
  request: Request,
  limitMs: number,
  guarded?: RoundGuard,
) {
  const { sandbox, prompt, round, script } = request;
  const { line, blobs } = trial;
  await sandbox.put("workspace", [plainFile(PROMPT_PATH, prompt)]);

  const { halt, settled } = halter(sandbox);
  const clock = new AgentClock(limitMs, halt);
  let durationMs = 0;
  let hasFailed = false;
  let guard: TurnGuard | undefined;
  async function play() {
    let isStopped = false;
    const stop = () => {
      if (!isStopped) clock.endIn(GRACE_MS);
      isStopped = true;
    };
    const isOver = () => isStopped || clock.isOver();
    const access = await line.connect(sandbox, { round, clock, stop, guard: () => guard });
    const redact = line.redactor();
    const transcript = new Transcript(round, redact.text, trial.record);
    guard = guarded && new TurnGuard(trial, guarded, { clock, transcript, stop, isOver });
    const result = await trial.agent.play({
      ...request,
      ...access,
      // The steps that led to a snapshot are stored before it is taken.
      script: { ...script, pause: () => transcript.flush().then(script.pause) },
      deadline: new Date(Date.now() + limitMs),
      isOver,
      guard,
      report: (step) => transcript.add(step),
    });
    hasFailed = result.exitCode !== 0 && !isOver();
    return { ...result, transcript, redact };
  }
  const { exitCode, output, outputBytes, state, transcript, redact } = await play().finally(
    async () => {
      durationMs = clock.stop();
      await settled();
      await sandbox.halt().finally(() => guard?.close());
      // A provider's fault explains whatever the agent made of it, so it is thrown first.
      await line.hangUp(hasFailed);
    },
  );
  await transcript.flush();
  await guarded?.locks?.ensure();

  const outOfTime = durationMs >= limitMs;
  await trial.record({
    type: "agent.exited",
    round,
    outcome: outOfTime ? "time" : guard?.hasEndedTurn ? "guard" : "exited",
    exitCode: outOfTime ? null : exitCode,
    durationMs,
    prompt: await blobs.put(Buffer.from(redact.text(prompt))),
    log: await blobs.put(redact.bytes(output)),
    outputBytes,
  });
  return { durationMs, state };
}
