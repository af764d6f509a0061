// What readers get of the role pipeline and the gate.
import { z } from "zod";
import { GET, type Requests, route } from "./client-requests.ts";
import { controlSchema, gateVerdictSchema, labelMoveSchema, proposalSchema } from "./process.ts";

const stamp = { at: z.string(), round: z.int() };

export const processStepSchema = z.discriminatedUnion("type", [
  labelMoveSchema.extend({ type: z.literal("label.moved"), ...stamp }),
  controlSchema.extend({ type: z.literal("control.applied"), ...stamp }),
  gateVerdictSchema.extend({ type: z.literal("gate.judged"), ...stamp }),
  z.object({ type: z.literal("work.undone"), why: z.string(), ...stamp }),
]);
export type ProcessStep = z.infer<typeof processStepSchema>;

const pullRequestSchema = proposalSchema.extend({ round: z.int() });
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const NO_PULL_REQUEST =
  "the trial has proposed no change: its policy is not pipeline, or no round has ended with work that was kept";

export const pipelineViewSchema = z.object({
  /** The latest 500, oldest first. Void rounds are left out. */
  steps: z.array(processStepSchema),
  /** Earlier steps, which only the trace has. */
  omitted: z.int(),
  /** As of the latest round end. Null if no change was kept. */
  pullRequest: pullRequestSchema.nullable(),
  /** The patch, the texts and the tests' names are for the task's author and admins. */
  withheld: z.boolean(),
});
export type PipelineView = z.infer<typeof pipelineViewSchema>;

export const pipelineClient = (requests: Requests) => ({
  view: (trial: string) => requests.json(pipelineViewSchema, route`/v1/trials/${trial}/pipeline`),

  patch: (trial: string) =>
    requests.transport.retrying(() =>
      requests.transport.send(route`/v1/trials/${trial}/patch`, GET, (answer) => answer.text()),
    ),
});
