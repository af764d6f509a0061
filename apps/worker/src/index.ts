export { Outfits } from "./outfit.ts";
export { memoryQueue } from "./queue/memory.ts";
export { openTrace } from "./stored-trace.ts";
export type { DiskRule, PoolService } from "./survey.ts";
export { startWork, type WorkOptions } from "./work.ts";

/** BullMQ is slow to load, and only a team needs it. */
export const bullQueue: typeof import("./queue/bull.ts").bullQueue = async (...args) =>
  (await import("./queue/bull.ts")).bullQueue(...args);
