// The role pipeline and the gate: their settings, and what they put in a trace.
import { z } from "zod";
import { durationSchema } from "./duration.ts";
import { closedObject } from "./parse.ts";
import { REPORT_FORMATS } from "./task.ts";
import { workspaceGlob } from "./task-file.ts";

export const AGENT_ROLES = [
  "planner",
  "reproducer",
  "coder",
  "tester",
  "analyst",
  "writer",
] as const;
export type AgentRole = (typeof AGENT_ROLES)[number];

export const LABELS = ["ready", "in-progress", "review", "done", "failed", "revise"] as const;
export type Label = (typeof LABELS)[number];

const globs = z.array(z.string().max(1000).pipe(workspaceGlob)).max(1000);
const script = z
  .string()
  .max(100_000)
  .regex(/\S/, "must not be empty")
  .regex(/^[^\0\p{Cs}]*$/u, "must be text with no NUL byte");

/** The most bytes that the two sides of a patch's files may hold. */
export const MAX_PATCH_BYTES = 128 * 2 ** 20;

export const pipelineSettingsSchema = closedObject({
  attempts: z.int().min(1).max(100).optional(),
  maxFiles: z.int().min(1).max(100_000).optional(),
  maxLines: z.int().min(1).optional(),
  maxBytes: z.int().min(1).max(MAX_PATCH_BYTES).optional(),
  maxInput: z.int().min(100).max(1_000_000).optional(),
  sensitive: globs.optional(),
  allow: globs.optional(),
});
export type PipelineSettings = z.infer<typeof pipelineSettingsSchema>;

export const PIPELINE_DEFAULTS: Required<PipelineSettings> = {
  attempts: 3,
  maxFiles: 5000,
  maxLines: 500_000,
  maxBytes: MAX_PATCH_BYTES / 2,
  maxInput: 50_000,
  sensitive: [],
  allow: [],
};

/** How the gate runs the workspace's tests, where it should not find that out itself. */
export const gateTestsSchema = closedObject({
  command: script.optional(),
  report: z.enum(REPORT_FORMATS).optional(),
  setup: script.optional(),
  files: globs.min(1).optional(),
  timeout: durationSchema.optional(),
})
  .refine(({ command, report }) => command === undefined || report !== undefined, {
    path: ["report"],
    error: `is required with a command: one of ${REPORT_FORMATS.join(", ")}`,
  })
  .refine(({ command, report, setup }) => command !== undefined || (!report && !setup), {
    path: ["command"],
    error: "is required with report or setup",
  });
export type GateTests = z.infer<typeof gateTestsSchema>;

const tally = z.int().min(0);

export const labelMoveSchema = z.object({
  from: z.enum(LABELS).nullable(),
  to: z.enum(LABELS),
  /** The coder's, from 1 in each round. */
  attempt: z.int().min(1),
  why: z.string().max(2000),
});

const CONTROLS = [
  "read-only",
  "reproduction",
  "workspace",
  "ci",
  "sensitive",
  "secret",
  "size",
  "input",
  "no-progress",
] as const;

/** A control that had something to do. */
export const controlSchema = z.object({
  control: z.enum(CONTROLS),
  role: z.enum(AGENT_ROLES),
  what: z.string().max(2000),
  paths: z.array(z.string()).max(20),
});
export type Control = z.infer<typeof controlSchema>;

export const reproductionSchema = z.object({
  /** How many of the reproducer's tests failed before the coder began. */
  failing: tally,
});

/** `weakened`: it passes as the change has rewritten it, and not as it was. */
const BREAKAGES = ["failed", "skipped", "missing", "weakened"] as const;

const brokenTestSchema = z.object({
  /** Empty when one command runs all the files. */
  file: z.string(),
  test: z.string(),
  how: z.enum(BREAKAGES),
  message: z.string().optional(),
});
export type BrokenTest = z.infer<typeof brokenTestSchema>;

const GATE_OUTCOMES = ["passed", "broken", "inconclusive", "unchanged"] as const;

export const gateVerdictSchema = z.object({
  outcome: z.enum(GATE_OUTCOMES),
  /** Where the test command came from. Null when no test had to be run. */
  runner: z.enum(["run", "task", "workspace", "convention"]).nullable(),
  passedBefore: tally,
  passedAfter: tally,
  broken: tally,
  /** The first twenty of the broken tests. */
  tests: z.array(brokenTestSchema),
  /** These two count tests that no longer pass, and were excused. */
  flaky: tally,
  replaced: tally,
});
export type GateVerdict = z.infer<typeof gateVerdictSchema>;

export const MAX_TITLE_CHARACTERS = 200;
export const MAX_BODY_CHARACTERS = 60_000;

export const proposalSchema = z.object({
  title: z.string(),
  body: z.string(),
  /** The work was kept, but did not get through review. */
  draft: z.boolean(),
  /** A blob: from the task's starting workspace to this one, for `git apply`. */
  patch: z.string(),
  files: tally,
  added: tally,
  removed: tally,
});

/** Each is absent from a trial that has no use for it. */
export const processMetrics = {
  gate: z
    .object({
      verdicts: tally,
      /** Verdicts that found a broken test. */
      rejections: tally,
      inconclusive: tally,
      /** Times that work was undone for good. */
      rollbacks: tally,
    })
    .optional(),
  pipeline: z
    .object({
      label: z.enum(LABELS),
      /** The coder's, over all rounds. */
      attempts: tally,
      /** Rounds in which the reproducer's test failed first. */
      reproduced: tally,
      /** Times that a control stepped in. */
      controls: tally,
    })
    .optional(),
};

export const isGated = ({ policy, gate }: { policy: string; gate?: string }) =>
  policy === "pipeline" || gate === "baseline";

export const BREAKAGE_TEXTS: Record<BrokenTest["how"], string> = {
  failed: "fails",
  skipped: "is skipped",
  missing: "is gone, or did not run",
  weakened: "no longer passes as it was written",
};

export const visibleTestName = ({ file, test }: { file: string; test: string }) =>
  [...new Set([file, test])].filter(Boolean).join(": ") || "the test command";

/** One line on a verdict, for any reader: it names no test. */
export function describeVerdict(verdict: GateVerdict): string {
  const { outcome, passedBefore, passedAfter, broken, flaky, replaced } = verdict;
  const tests = (count: number) => `${count} ${count === 1 ? "test" : "tests"}`;
  const finding = {
    unchanged: "nothing has changed",
    passed: `nothing is broken, with ${tests(passedBefore)} passing before and ${passedAfter} after`,
    broken: `the change breaks ${broken} of ${tests(passedBefore)} that passed before`,
    inconclusive: "inconclusive, since no test ran before the change, or none after it",
  }[outcome];
  const excused = [flaky && `${flaky} flaky`, replaced && `${replaced} replaced`].filter(Boolean);
  return excused.length > 0 ? `${finding} (excused: ${excused.join(", ")})` : finding;
}
