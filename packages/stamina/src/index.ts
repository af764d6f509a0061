export { openModel, providersFrom } from "@loopyard/gateway";
export { generateSuite, generateTask } from "./generate.ts";
export type { TaskOptions } from "./task/write.ts";
