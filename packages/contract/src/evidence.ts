import { z } from "zod";

/**
 * Why a unit needs another. It edits `lines` or a `file` that the other introduced; it `calls`,
 * `imports` or otherwise `uses` a definition of the other's, or `extends` a type of it; or a `run`
 * showed that its solution does not apply or pass without the other; or it `retires` a test of the other's.
 */
export const EVIDENCE_KINDS = [
  "lines",
  "file",
  "calls",
  "imports",
  "uses",
  "extends",
  "run",
  "retires",
] as const;

const evidenceSchema = z.object({
  kind: z.enum(EVIDENCE_KINDS),
  file: z.string().optional().describe("The file that is edited, or that holds the definition"),
  name: z.string().optional().describe("The definition, or the test that failed in a run"),
  lines: z.string().optional().describe("Such as 3-7, 12: numbered as before the edit"),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** As a unit lists it, in task.yaml too. */
export const unitEvidenceSchema = z.object({
  need: z.string().describe("The prerequisite that this is evidence of"),
  ...evidenceSchema.shape,
});
export type UnitEvidence = z.infer<typeof unitEvidenceSchema>;
