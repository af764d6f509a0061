import { z } from "zod";
import { taskRefSchema } from "./api.ts";
import { type Requests, route, sending } from "./client-requests.ts";
import { closedObject } from "./parse.ts";
import { MAX_TRIALS_PER_RUN } from "./run-spec.ts";

/** Among a run's tasks, this marks a suite. No task's id holds a colon. */
export const SUITE_PREFIX = "suite:";
export const MAX_SUITES_PER_LIST = 100;

const NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,99}";
const NAME_RULE = "up to 100 letters, digits and . _ -, starting with a letter or a digit";

export const suiteNameSchema = z
  .string()
  .regex(new RegExp(`^${NAME}$`), `a suite's name is ${NAME_RULE}`);

/** Without `version`, the suite's current one. */
export interface SuiteRef {
  name: string;
  version?: number;
}

/** Reads `name` or `name@N`. For anything else, says what is wrong. */
export function parseSuiteRef(text: string): SuiteRef | string {
  const [, name, digits] = new RegExp(`^(${NAME})(?:@([1-9]\\d{0,8}))?$`).exec(text) ?? [];
  if (name) return digits ? { name, version: Number(digits) } : { name };
  return `expected a suite as NAME or NAME@N, where N is from 1 and NAME is ${NAME_RULE}`;
}

export const newSuiteSchema = closedObject({
  name: suiteNameSchema,
  /** As in a run spec. Each is pinned to the version that it means now. */
  tasks: z.array(z.string().min(1).max(400)).min(1).max(MAX_TRIALS_PER_RUN),
  /** Belongs to the name. Left out, it stays as it is. */
  description: z
    .string()
    .max(1000)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters")
    .optional(),
});
export type NewSuite = z.infer<typeof newSuiteSchema>;

export const suiteSummarySchema = z.object({
  name: z.string(),
  version: z.int(),
  /** The version that the bare name means. */
  currentVersion: z.int(),
  description: z.string().nullable(),
  taskCount: z.int(),
  /** Equal for equal lists, on any installation. */
  hash: z.string(),
  createdAt: z.string(),
  archivedAt: z.string().nullable(),
});
export type SuiteSummary = z.infer<typeof suiteSummarySchema>;

export const suiteViewSchema = suiteSummarySchema.extend({ tasks: z.array(taskRefSchema) });
export type SuiteView = z.infer<typeof suiteViewSchema>;

export const savedSuiteSchema = suiteViewSchema.extend({
  /** False when the suite had a version with these very tasks. */
  created: z.boolean(),
});

/** Why a run cannot name this suite by `ref`, if it cannot. */
export function whyNotRunnable(ref: SuiteRef, suite: SuiteSummary): string | undefined {
  if (ref.version !== undefined || suite.archivedAt === null) return undefined;
  const pinned = `${SUITE_PREFIX}${suite.name}@${suite.version}`;
  return `the suite "${suite.name}" is archived; restore it, or name a version such as ${pinned}`;
}

export const suitesClient = (requests: Requests) => ({
  save: (suite: NewSuite) => requests.json(savedSuiteSchema, "/v1/suites", sending("POST", suite)),

  list: ({ withArchived = false } = {}) =>
    requests.items(suiteSummarySchema, `/v1/suites${withArchived ? "?archived=true" : ""}`),

  /** `reference` is `name` or `name@N`. */
  get: (reference: string) => requests.json(suiteViewSchema, route`/v1/suites/${reference}`),

  /** Newest first. */
  versions: (name: string) =>
    requests.items(suiteSummarySchema, route`/v1/suites/${name}/versions`),

  archive: (name: string) =>
    requests.json(suiteViewSchema, route`/v1/suites/${name}`, sending("DELETE")),

  restore: (name: string) =>
    requests.json(suiteViewSchema, route`/v1/suites/${name}/restore`, sending("POST")),
});
