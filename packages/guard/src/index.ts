export { createGuard, MAX_STRIKES } from "./guard.ts";
export type * from "./interface.ts";
export { GUARD_PROMPT } from "./prompt.ts";
