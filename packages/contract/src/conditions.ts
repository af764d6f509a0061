// What an agent works under, beside its loop: its context and its environment.
import { z } from "zod";
import { NOTES } from "./notes.ts";
import { closedObject, line } from "./parse.ts";
import { sizeKeys } from "./task-file.ts";

const MAX_CONTEXT_CHARACTERS = 500_000;
const MAX_CONTEXT_FILES = 100;

const name = line(60);

const text = (longest: number) =>
  z
    .string()
    .max(longest, `is longer than ${longest} characters`)
    .refine((value) => !/[\0\p{Cs}]/u.test(value), "must not hold a NUL or a lone surrogate");

const filled = (longest: number) =>
  text(longest).refine((value) => value.trim() !== "", "must not be empty");

function problemWithPath(path: string, all: string[]): string | undefined {
  const segments = path.split("/");
  if (/[\\\p{Cc}\p{Cs}]/u.test(path) || segments.some((one) => /^\.{0,2}$|.{201}/.test(one))) {
    return "is not a plain path inside the workspace, such as docs/AGENTS.md";
  }
  if (path.length > 1000) return "is longer than 1000 characters";
  if (segments[0] === NOTES || segments[0] === ".git") return `may not be in ${segments[0]}`;
  return all.some((other) => other.startsWith(`${path}/`))
    ? "is another file's folder too"
    : undefined;
}

const files = z
  .record(z.string(), text(MAX_CONTEXT_CHARACTERS), {
    error: ({ code }) =>
      code === "invalid_type"
        ? "expected each file's text by its path in the workspace; only the command line reads files from disk"
        : undefined,
  })
  .superRefine((byPath, checking) => {
    const paths = Object.keys(byPath);
    if (paths.length > MAX_CONTEXT_FILES) {
      return checking.addIssue(`has ${paths.length} files; the limit is ${MAX_CONTEXT_FILES}`);
    }
    for (const path of paths) {
      const problem = problemWithPath(path, paths);
      if (problem) checking.addIssue(`${JSON.stringify(path.slice(0, 200))} ${problem}`);
    }
  });

export const contextSchema = closedObject({
  name: name.optional(),
  prompt: filled(MAX_CONTEXT_CHARACTERS).optional().describe("Added to each of its prompts"),
  files: files.optional().describe("Instruction files: each one's text, by its workspace path"),
}).refine(
  ({ prompt = "", files = {} }) =>
    [prompt, ...Object.values(files)].join("").length <= MAX_CONTEXT_CHARACTERS,
  `holds more than ${MAX_CONTEXT_CHARACTERS} characters`,
);
export type AgentContext = z.infer<typeof contextSchema>;

/** Stored specs are sent back through their schema, which therefore may convert nothing. */
const asWritten = (schema: z.ZodType) =>
  z.union([z.number(), z.string()]).superRefine((value, checking) => {
    for (const { message } of schema.safeParse(value).error?.issues ?? []) {
      checking.addIssue(message);
    }
  });

export const agentEnvironmentSchema = closedObject({
  name: name.optional(),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([text(100_000), z.number(), z.boolean()]), {
      error: ({ code }) => (code === "invalid_key" ? "is not a variable's name" : undefined),
    })
    .optional()
    .describe("Set for every command in the agent's sandbox"),
  cpus: asWritten(sizeKeys.cpus).optional(),
  memory: asWritten(sizeKeys.memory).optional(),
  install: filled(100_000).optional().describe("Runs once, with network, for the agent's image"),
});
export type AgentEnvironment = z.infer<typeof agentEnvironmentSchema>;

/** What an environment asks for in place of the task's own sizes. */
export const sizeAskedBy = ({ cpus, memory }: AgentEnvironment = {}) => ({
  cpus: sizeKeys.cpus.parse(cpus),
  memoryBytes: sizeKeys.memory.parse(memory),
});

/** A context or an environment as a manifest has it. `summary` holds no text and no value. */
export const conditionSchema = z.object({ digest: z.string(), summary: z.string() });
export type Condition = z.infer<typeof conditionSchema>;

export const FACTORS = [
  "agent",
  "model",
  "loop",
  "feedback",
  "rounds",
  "guard",
  "gate",
  "context",
  "environment",
] as const;
export type Factor = (typeof FACTORS)[number];
