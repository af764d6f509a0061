export { judge } from "./gate/judge.ts";
export { VisibleTests } from "./gate/visible-tests.ts";
export { gatedPrompt } from "./gate/words.ts";
export { pipeline } from "./roles/policy.ts";
export { Trees } from "./work/trees.ts";
