export { type FailureSets, MAX_FILE_BYTES, readFailureSets } from "./failure-sets.ts";
export { statsOf } from "./stats.ts";
export { chooseMembers, ensembleOf, type Graded } from "./trials.ts";
