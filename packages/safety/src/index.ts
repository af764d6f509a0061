export { judgeSafety } from "./judge.ts";
export { harmsOfChanges } from "./signs.ts";
