export { feedbackOf, type Graded } from "./feedback.ts";
export { POLICIES } from "./policies.ts";
export type { Feedback, Moves, Policy, Round } from "./policy.ts";
export { fullPrompt, joined, section } from "./prompt.ts";
