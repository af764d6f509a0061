export { blameLack, byAnAdmin, checkAsks, grantFlags } from "./asks.ts";
export { findAuthored, measureAuthored } from "./authored.ts";
export {
  isHelper,
  isInTestFolder,
  isOwn,
  isSurelyTest,
  isTestCode,
  languageOf,
} from "./authored-files.ts";
export { calibrate } from "./calibrate.ts";
export type { Problem } from "./calibration-problems.ts";
export { measureCode } from "./code-size.ts";
export { type Equipped, equip, type Granted } from "./equip.ts";
export { logOf } from "./evidence.ts";
export { Grader } from "./grader.ts";
export { type GraderParts, Graders, TEST_ENVIRONMENT } from "./graders.ts";
export { Grading, type Verdicts } from "./grading.ts";
export type { Job } from "./jobs.ts";
export { measurePatch } from "./patch-size.ts";
export { protectedGlobs, RUNNER_HOOKS } from "./protect.ts";
export { hasSolution, referenceSteps, referenceWorkspace } from "./reference.ts";
export { Reuse } from "./reuse.ts";
export { Server } from "./server.ts";
export * from "./steps/index.ts";
export { countTouched } from "./touched-files.ts";
export { CORES, forEach } from "./turns.ts";
export { Unmeasurable } from "./unmeasurable.ts";
export { allPass, type Expected, type Verdict, verdictOf } from "./verdict.ts";
export { changedWorkspace, snapshotWorkspace, type Workspace } from "./workspace.ts";
