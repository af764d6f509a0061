export { acceptRun, voidTrial } from "./admin.ts";
export { readBoards } from "./boards.ts";
export { compareEntries, tasksOfEntry, UnknownEntry } from "./compare.ts";
export { countSomeTrials } from "./count.ts";
export { readEffects } from "./effects.ts";
export type { Scope } from "./scope.ts";
