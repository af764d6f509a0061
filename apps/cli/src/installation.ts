import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { LOOPYARD_VERSION } from "@loopyard/contract";

// The bundle is flat: this code runs from a file directly inside apps/cli/dist.
const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const BUNDLED_TASKS_DIR = near("../../../tasks");
/** The suites that the bundled tasks make up. */
export const BUNDLED_SUITES = ["core", "safety"];
export const bundledSuiteOf = (id: string) => (id.startsWith("safety-") ? "safety" : "core");
export const BUNDLED_AGENTS_DIR = near("../../../agents");
export const STARTER_TASK_DIR = near("../starter");
export const WEB_DIR = near("../../web/dist");
export const OWNER_PROGRAM = near("./owner.js");

/** Differs between any two builds, since chunks are named after their content. */
export function buildId(): string {
  const hash = createHash("sha256").update(readFileSync(OWNER_PROGRAM)).digest("hex");
  return `${LOOPYARD_VERSION}+${hash.slice(0, 8)}`;
}
