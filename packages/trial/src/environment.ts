// An agent's environment. All of it is applied to the agent's sandbox, so no grader meets any of it.
import type { AgentEnvironment } from "@loopyard/contract";
import type { AssetRecipe, Sandbox } from "@loopyard/sandbox";

const FOLDER = "LOOPYARD_ENVIRONMENT_DIR";

const variablesOf = ({ env = {} }: AgentEnvironment) =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));

export function assetOf(environment: AgentEnvironment = {}): AssetRecipe | undefined {
  const { install } = environment;
  return install ? { install, env: variablesOf(environment), variable: FOLDER } : undefined;
}

/** A command's own variables win, so that the gateway's cannot be replaced. */
export function inEnvironment(sandbox: Sandbox, environment?: AgentEnvironment): Sandbox {
  if (!environment) return sandbox;
  const variables = variablesOf(environment);
  const before = environment.install ? `export PATH="$${FOLDER}/bin:$PATH"\n` : "";
  return {
    ...sandbox,
    exec: ({ script, env, ...command }) =>
      sandbox.exec({ ...command, script: before + script, env: { ...variables, ...env } }),
  };
}
