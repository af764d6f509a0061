export { feedbackOf, type Graded } from "./feedback.ts";
export { POLICIES } from "./policies.ts";
export type { Feedback, Moves, Policy, PromptOptions, Round } from "./policy.ts";
export * from "./prompt.ts";
export type * from "./work.ts";
