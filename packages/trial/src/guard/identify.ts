import { createAgent } from "@loopyard/agents";
import { type AgentSpec, fieldPath, InputError, type Loop } from "@loopyard/contract";
import { ASKING_DIALECTS, dialectsOfModel, splitModel } from "@loopyard/gateway";

function problemWithGuardModel(model: string): string | undefined {
  const { provider, name } = splitModel(model);
  if (!provider || !name) return `write ${JSON.stringify(model)} as provider/name`;
  if (dialectsOfModel(model).some((one) => ASKING_DIALECTS.includes(one))) return undefined;
  return `the guard speaks ${ASKING_DIALECTS.join(" or ")}, which ${model} does not`;
}

/** Like `createAgent`, and refuses a guard that the agent's loop or the run's asks for in vain. */
export function createGuardedAgent(
  spec: AgentSpec,
  within: readonly PropertyKey[],
  ofRun: Partial<Loop> = {},
) {
  const made = createAgent(spec, within);
  const loop = { ...ofRun, ...spec.loop };
  function refuse(key: keyof Loop, message: string | undefined): void {
    const place = fieldPath([...(spec.loop?.[key] === undefined ? [] : within), "loop", key]);
    if (message) throw new InputError([{ place, message }]);
  }

  // With `guard: off` they are let be, so that one run can compare the modes.
  const idle = "does nothing without a guard: set guard to observe or enforce";
  if (!loop.guard && loop.guardModel) refuse("guardModel", idle);
  if (!loop.guard && loop.locked?.length) refuse("locked", idle);
  const isGuarded = loop.guard === "observe" || loop.guard === "enforce";
  if (!isGuarded) return { ...made, isGuarded };

  refuse("guard", made.unguardable);
  if (loop.guardModel) refuse("guardModel", problemWithGuardModel(loop.guardModel));
  // An agent with no model makes no call to judge.
  const guardModel = made.identity.models.length > 0 ? loop.guardModel : undefined;
  return { ...made, isGuarded, identity: { ...made.identity, ...(guardModel && { guardModel }) } };
}
