export { checkCommand } from "./check.ts";
export { commandLine } from "./command-line.ts";
export { createGuard } from "./guard.ts";
export type * from "./interface.ts";
export { GUARD_PROMPT } from "./prompt.ts";
