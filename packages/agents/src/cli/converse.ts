// One start of a program that keeps a conversation: what the CLIs and config files' agents share.
import { randomUUID } from "node:crypto";
import { Fault, MAX_DURATION_MS, plainFile } from "@loopyard/contract";
import { quote } from "@loopyard/sandbox";
import { z } from "zod";
import type { Turn, TurnResult } from "../agent.ts";
import { KEPT_OUTPUT_BYTES } from "../command.ts";
import type { HookSession } from "../hooks/session.ts";
import type { Reader } from "./events.ts";
import { StepStream } from "./stream.ts";

/** Null until the program has worked once. */
const stateSchema = z.object({ session: z.string(), memory: z.unknown().optional() }).nullable();

export interface Start {
  /** The conversation to go on with; or an unused id, for a program that lets its caller name one. */
  session: string;
  isResumed: boolean;
  /** The prompt is in this file, and on standard input. */
  promptFile: string;
}

export interface Program {
  title: string;
  /** Absent if the output is no stream of events. */
  reader?(memory: unknown): Reader;
  /** Set under the guard. */
  hook?: HookSession;
  command(start: Start): Promise<{ script: string; env: Record<string, string> }>;
}

const CANNOT_RUN = [126, 127];
const MISSING_LIBRARY = /version `(GLIBC|GLIBCXX|CXXABI)_\S+' not found|Error relocating/;
const QUOTED_CHARACTERS = 2000;

/** Keeps the beginning, where a refused flag is named, and the end, where a crash is. */
function excerpt(output: string): string {
  const half = QUOTED_CHARACTERS / 2;
  return output.length <= 2 * half ? output : `${output.slice(0, half)}\n…\n${output.slice(-half)}`;
}

export async function converse(program: Program, turn: Turn): Promise<TurnResult> {
  const { sandbox, signal } = turn;
  const { hook } = program;
  const earlier = stateSchema.catch(null).parse(turn.state);
  const resumed = turn.resume ? earlier : null;
  const session = resumed?.session ?? randomUUID();
  const path = `prompt-${randomUUID()}.md`;
  const promptFile = `${sandbox.paths.scratch}/${path}`;
  const content = Buffer.from(turn.prompt);
  await sandbox.put("scratch", [plainFile(path, content)]);
  const { script, env } = await program.command({ session, isResumed: !!resumed, promptFile });

  const reader = program.reader?.(resumed?.memory);
  const stream = new StepStream(reader ?? { steps: () => [] }, turn.report, (step) =>
    hook?.check(step),
  );
  if (hook) hook.report = (step) => stream.insert(step);
  const { exitCode, stdout, stderr, outputBytes } = await sandbox.exec({
    // A file has no writer to wait for: some programs give up on a pipe that is slow to fill.
    script: `exec <${quote(promptFile)}\n${script}`,
    env,
    timeoutMs: MAX_DURATION_MS,
    keepBytes: KEPT_OUTPUT_BYTES,
    onStdout: (chunk) => stream.add(chunk),
    signal,
  });
  stream.end();
  const output = Buffer.concat([stdout, stderr]);

  const hasFailed = exitCode !== 0 || stream.lastError !== undefined;
  // A side call, such as one for a title, may be answered while the real one is refused.
  const isIdle = !!reader && !stream.hasModelSpoken && hasFailed;
  const hasGivenUp = isIdle && !turn.isOver();
  const complaint = Buffer.from(stderr).toString().trim();
  hook?.end(complaint);
  const why = excerpt([stream.lastError, complaint].join("\n").trim() || output.toString().trim());
  const how = `(exit status ${exitCode})${why && `:\n${why}`}`;
  if (!turn.model?.hasAnswered() || (hasGivenUp && !earlier)) {
    const isImage = CANNOT_RUN.includes(exitCode ?? 0) || MISSING_LIBRARY.test(complaint);
    const ending = turn.isOver() ? "ran out of time" : "stopped";
    const message = `${program.title} ${ending} before its model had answered ${how}`;
    throw new Fault(isImage ? "task" : "infrastructure", message);
  }
  if (hasGivenUp && resumed && !stream.hasEvents) {
    throw new Fault("infrastructure", `${program.title} could not resume ${how}`);
  }
  // It has worked in this trial, so what stops it now is the agent's own doing.
  if (hasGivenUp && !stream.lastError) {
    turn.report({ kind: "error", text: `${program.title} failed ${how}` });
  }
  const state = isIdle
    ? earlier
    : { session: stream.session ?? session, memory: reader?.memory?.() };
  return { exitCode, output, outputBytes, state };
}
