import { closedObject, MAX_DURATION_MS } from "@loopyard/contract";
import { z } from "zod";
import { type Agent, defineAgent, type Turn } from "./agent.ts";

/** How much of each of an agent's two streams is kept for a turn. */
export const KEPT_OUTPUT_BYTES = 4 * 1024 * 1024;

export const text = (max: number) =>
  z
    .string()
    .max(max)
    .refine((value) => !value.includes("\0"), "must not hold a NUL byte");
export const script = text(100_000).refine((value) => value.trim() !== "", "must not be empty");
const variable = z.string().regex(/^[A-Za-z_]\w*$/);
export const envSchema = z
  .record(variable, z.union([text(100_000), z.number(), z.boolean()]).transform(String), {
    error: ({ code }) => (code === "invalid_key" ? "is not a variable's name" : undefined),
  })
  .default({});

/** The keys of an agent that brings its own program. */
export const programKeys = {
  command: script,
  dir: z
    .never(
      "is read by the command line; over REST, send the folder to /v1/agents and give `upload`",
    )
    .optional(),
  upload: z
    .string()
    .regex(/^[0-9a-f]{64}$/, "expected what POST /v1/agents returned")
    .optional(),
  image: text(400).min(1).optional(),
  install: script.optional(),
  env: envSchema,
};
type Program = z.output<z.ZodObject<typeof programKeys>>;

export const hasOneSource = z.refine<Pick<Program, "upload" | "image">>(
  ({ upload, image }) => !(upload && image),
  "give a folder or an image, not both",
);

export function filesOf({ upload, image, install, env }: Program): Omit<Agent, "play"> {
  return {
    uploads: upload ? [upload] : [],
    async asset(site) {
      if (!upload && !image && !install) return undefined;
      const from = upload ? { files: await site.upload(upload) } : image ? { image } : undefined;
      return { from, install, env, variable: "LOOPYARD_AGENT_DIR" };
    },
  };
}

export const variablesOf = (
  { variables, round, deadline, resume, part }: Turn,
  model?: string,
) => ({
  ...variables,
  LOOPYARD_ROUND: String(round),
  LOOPYARD_DEADLINE: deadline.toISOString(),
  ...(resume && { LOOPYARD_RESUME: "1" }),
  ...(part && { LOOPYARD_ROLE: part.role, LOOPYARD_ATTEMPT: String(part.attempt) }),
  ...(model && { LOOPYARD_MODEL: model }),
});

/** Any program, started by a shell command with the prompt on its standard input. */
export const commandAgent = defineAgent({
  kind: "command",
  options: closedObject(programKeys).check(hasOneSource),
  create: (program, model) => ({
    ...filesOf(program),
    async play(turn) {
      const { sandbox, prompt, signal } = turn;
      const { exitCode, stdout, stderr, outputBytes } = await sandbox.exec({
        script: program.command,
        stdin: prompt,
        env: { ...program.env, ...variablesOf(turn, model) },
        timeoutMs: MAX_DURATION_MS,
        keepBytes: KEPT_OUTPUT_BYTES,
        signal,
      });
      return { exitCode, output: Buffer.concat([stdout, stderr]), outputBytes, state: null };
    },
  }),
});
