export * from "./access/index.ts";
export * from "./board/index.ts";
export * from "./calibrations.ts";
export * from "./census.ts";
export type { Database } from "./database/connect.ts";
export * from "./database/inspect.ts";
export * from "./gc/collections.ts";
export * from "./grants.ts";
export * from "./runs/cancel.ts";
export * from "./runs/create.ts";
export * from "./runs/grid.ts";
export {
  type DueDelivery,
  listDeliveries,
  markDelivered,
  markUndelivered,
  takeDeliveries,
} from "./runs/outbox.ts";
export * from "./runs/pause.ts";
export * from "./runs/read.ts";
export * from "./runs/reopen.ts";
export * from "./runs/safety.ts";
export { RunConflict } from "./runs/settle.ts";
export * from "./spending/index.ts";
export * from "./storage/index.ts";
export { checkDatabase, openStore, type Store } from "./store.ts";
export * from "./suites/index.ts";
export * from "./tasks.ts";
export * from "./transfer/index.ts";
export * from "./trials/admit.ts";
export { appendEvents } from "./trials/append.ts";
export * from "./trials/claim.ts";
export { CANCELLED, type Ending, errored } from "./trials/ending.ts";
export * from "./trials/expire.ts";
export * from "./trials/follow.ts";
export * from "./trials/lease.ts";
export * from "./trials/outline.ts";
export * from "./trials/read.ts";
export * from "./trials/read-trace.ts";
export { endTrial, type Interruption, interruptTrial } from "./trials/release.ts";
export * from "./uploads.ts";
export * from "./votes.ts";
export * from "./workers/index.ts";
