export { packFolder, packTask, unpackFolder, unpackTask } from "./bundle.ts";
export {
  type Collection,
  collectionInArchive,
  collectionInFolder,
} from "./collection/collection.ts";
export { fillFolder, makeFolders } from "./fill-folder.ts";
export { MAX_BUNDLE_BYTES, MAX_TREE_BYTES, MAX_UNITS } from "./limits.ts";
export { isTaskFolder, readTask } from "./read.ts";
export {
  type SolutionStep,
  solutionChanges,
  solutionSteps,
} from "./solution/steps.ts";
export { decodeText } from "./text.ts";
export { contentBytes, contentHash } from "./tree/content.ts";
export { readFolder } from "./tree/folder.ts";
export { isLitter, pathProblem } from "./tree/paths.ts";
export { taskView } from "./view.ts";
