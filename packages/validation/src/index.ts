export type { Finding, Skipped } from "./findings.ts";
export { withSandboxes } from "./sandboxes.ts";
export { validateTask } from "./validate.ts";
