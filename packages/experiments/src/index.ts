export { componentsOf, confounding, differing } from "./components.ts";
export { conditionsOf } from "./conditions.ts";
export { checkMatrixSize, expandMatrix } from "./expand.ts";
export { inertFactorsOf } from "./inert.ts";
export { isNothing, looksLikePath } from "./levels.ts";
export { reportEffects } from "./report.ts";
export type { Observation, Subject } from "./subjects.ts";
