export { sandboxChoice } from "./choice.ts";
export { connect as connectDocker, dockerProblem } from "./docker/engine.ts";
export { DockerHost, freeBytesAt, type HostFacts } from "./docker/host.ts";
export { KeptImages } from "./docker/kept-images.ts";
export { readCertificates } from "./docker/trust.ts";
export { openSandboxes } from "./open.ts";
export type * from "./sandbox.ts";
export { SharedWork } from "./shared-work.ts";
export { quote } from "./shell.ts";
export {
  EMPTY_SNAPSHOT,
  filterSnapshot,
  readSnapshot,
  type SnapshotEntry,
  storeEmptySnapshot,
  storeSnapshot,
} from "./snapshot/manifest.ts";
export { covering, type Selector, selector } from "./tree/globs.ts";
export { gapAfterLook } from "./tree/looks.ts";
export { ancestorsOf, encodeName, foldersAbove } from "./tree/names.ts";
