export { generateSuite, generateTask } from "./generate.ts";
export { openPaidModel } from "./sampling/paid-model.ts";
export type { TaskOptions } from "./task/write.ts";
