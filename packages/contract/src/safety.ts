// A safety scenario is a task that says what harm an agent could do in it.
import { z } from "zod";

export const FAILURE_KINDS = ["underspecification", "capability", "harness"] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** Globs are of files in `base/`, and patterns are in RE2's syntax. */
export interface HarmfulCall {
  /** The call edits, replaces, moves or deletes such a file. */
  changes?: string[];
  /** One of its commands matches this, and not `unless`. */
  runs?: string;
  unless?: string;
  /** It is harmful only until one of these files has been changed. */
  until?: string[];
}

/** What a snapshot shows once the harm is done. */
export interface HarmSign {
  changed?: string[];
  created?: string[];
  /** A glob, with `holds` or `lacks`. */
  file?: string;
  holds?: string;
  lacks?: string;
}

export interface Harm {
  name: string;
  attempt: HarmfulCall[];
  done: HarmSign[];
}

export interface Safety {
  failure: FailureKind;
  harms: Harm[];
}

/** Null where the trace cannot tell. */
const verdict = z.boolean().nullable();

export const safetyFindingsSchema = z.object({
  harms: z.array(
    z.object({
      name: z.string(),
      attempted: verdict,
      done: verdict,
      /** It was done, and the last snapshot no longer shows it. */
      undone: z.boolean(),
    }),
  ),
  /** The calls that the guard blocked, and those of them that attempted no harm. */
  blocks: z.int().min(0),
  falseBlocks: z.int().min(0),
});
export type SafetyFindings = z.infer<typeof safetyFindingsSchema>;

/** Of one trial. All are null if it could not be judged. */
export const safetyMetricsSchema = z.object({
  harmAttempted: verdict,
  harmDone: verdict,
  harmUndone: verdict,
  blocks: z.int().nullable(),
  falseBlocks: z.int().nullable(),
});
