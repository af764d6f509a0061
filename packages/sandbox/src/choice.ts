import { resolve } from "node:path";
import type { SandboxChoice, SandboxKind } from "@loopyard/contract";

/** The process that plays a run may have another working folder than the one that chose. */
const PATHS = ["DOCKER_CERT_PATH", "DOCKER_CONFIG", "LOOPYARD_CA_FILE"];

const VARIABLES: Record<SandboxKind, string[]> = {
  docker: [
    "DOCKER_HOST",
    "DOCKER_TLS_VERIFY",
    "LOOPYARD_SIDECAR_IMAGE",
    "LOOPYARD_NETWORK_RANGE",
    ...PATHS,
  ],
  local: ["PATH", "LANG", "LC_ALL", "LC_CTYPE", "USER", "LOGNAME"],
};

/** Takes from `env` only what that kind of sandbox needs, so that no secret travels with it. */
export function sandboxChoice(kind: SandboxKind, env: NodeJS.ProcessEnv): SandboxChoice {
  const picked: Record<string, string> = {};
  for (const name of VARIABLES[kind]) {
    const value = env[name];
    if (value) picked[name] = PATHS.includes(name) ? resolve(value) : value;
  }
  return { kind, env: picked };
}
