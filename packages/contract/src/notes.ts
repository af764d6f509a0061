/** The folder in the workspace through which Loopyard and the agent speak. It is never graded. */
export const NOTES = ".loopyard";

export const PROMPT_PATH = `${NOTES}/prompt.md`;
export const FEEDBACK_PATH = `${NOTES}/feedback.md`;
export const PLAN_PATH = `${NOTES}/plan.json`;
/** Follows the plan's path. */
export const PLAN_MISSING = "is missing, or is not a regular file";
/** Where an agent names tests of its own that the gate is to let go. */
export const REPLACED_PATH = `${NOTES}/replaced.txt`;
export const CLAIMS = `${NOTES}/done`;

export const requirementPath = (unit: string) => `${NOTES}/requirements/${unit}.md`;
export const claimPath = (unit: string) => `${CLAIMS}/${unit}`;
