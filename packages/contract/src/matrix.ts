import { z } from "zod";
import { FACTORS, type Factor } from "./conditions.ts";
import { closedObject, isRecord } from "./parse.ts";
import { runSpecSchema } from "./run-spec.ts";
import { didYouMean } from "./suggest.ts";

const LEVELS: Record<Factor, string> = {
  agent: "Kinds, or agents",
  model: "Models, as provider/name",
  loop: "Policies, or loops",
  feedback: "none, counts, names or details",
  rounds: "Whole numbers",
  guard: "off, observe or enforce",
  gate: "none or baseline",
  context: "none, text for the prompt, or an agent's `context`",
  environment: "default, or an agent's `environment`",
};

const levelsOf = (factor: Factor) =>
  z
    .array(z.unknown(), "expected a list of levels, such as [a, b]")
    .min(1, "has no level")
    .optional()
    .describe(LEVELS[factor]);

const unknownFactor = (key: string) =>
  `unknown factor ${JSON.stringify(key)}${didYouMean(key, FACTORS) || ` (known: ${FACTORS.join(", ")})`}`;

const shape = Object.fromEntries(FACTORS.map((factor) => [factor, levelsOf(factor)]));

/** The levels themselves are checked when the matrix is expanded, once its size is known to fit. */
const matrixSchema = z.strictObject(shape as Record<Factor, ReturnType<typeof levelsOf>>, {
  error: (issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map(unknownFactor).join("; ")
      : "expected factors with their levels, such as { rounds: [1, 3] }",
});
export type Matrix = z.infer<typeof matrixSchema>;

/** A run spec as it is submitted. The stored one has a matrix's entries as its `agents`. */
export const runRequestSchema = closedObject({
  ...runSpecSchema.shape,
  agents: runSpecSchema.shape.agents.optional().describe("Required without `matrix.agent`"),
  matrix: matrixSchema.optional(),
}).refine(({ agents, matrix }) => agents !== undefined || matrix?.agent !== undefined, {
  path: ["agents"],
  error: "is required",
  // Along with the other mistakes, as for any required key.
  when: ({ value }) => isRecord(value),
});
export type AskedRun = z.output<typeof runRequestSchema>;
export type RunSpecInput = z.input<typeof runRequestSchema>;
