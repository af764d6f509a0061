// Plants effects in the simulated agent. It goes by what really reaches it, and never by its run's spec.
import { closedObject } from "@loopyard/contract";
import { z } from "zod";
import type { Turn } from "./agent.ts";

export const chance = z.number().min(0).max(1);

const word = z.string().min(1).max(1000);

/** Where all that it names holds, the agent has these chances in place of its usual ones. */
const cueSchema = closedObject({
  /** Text in the turn's prompt. */
  prompt: word.optional(),
  /** A file in the workspace. */
  file: word
    .refine((path) => !/\0|(^|\/)\.{0,2}(\/|$)/.test(path), "is not a plain relative path")
    .optional(),
  /** One that is set in the sandbox, and not empty. */
  variable: word.regex(/^[A-Za-z_]\w*$/, "is not a variable's name").optional(),
  model: word.optional(),
  slip: chance.optional(),
  stall: chance.optional(),
})
  .refine(
    ({ prompt, file, variable, model }) => prompt ?? file ?? variable ?? model,
    "give prompt, file, variable or model",
  )
  .refine(({ slip, stall }) => (slip ?? stall) !== undefined, "give slip or stall");
type Cue = z.infer<typeof cueSchema>;

export const cuesSchema = z.array(cueSchema).max(100);

async function holds(cue: Cue, { prompt, sandbox, signal }: Turn, model?: string) {
  if (cue.prompt && !prompt.includes(cue.prompt)) return false;
  if (cue.model && cue.model !== model) return false;
  if (cue.file && !(await sandbox.get("workspace", cue.file, 0))) return false;
  if (!cue.variable) return true;
  const script = `test -n "$${cue.variable}"`;
  return (await sandbox.exec({ script, timeoutMs: 60_000, signal })).exitCode === 0;
}

/** The chances for this turn. A later cue wins over an earlier one. */
export async function heeded(
  cues: readonly Cue[],
  { slip, stall }: { slip: number; stall: number },
  turn: Turn,
  model?: string,
) {
  for (const cue of cues) {
    if (await holds(cue, turn, model)) [slip, stall] = [cue.slip ?? slip, cue.stall ?? stall];
  }
  return { slip, stall };
}
