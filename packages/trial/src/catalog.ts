import { AGENT_KINDS } from "@loopyard/agents";
import {
  type AgentSpec,
  type Catalog,
  type Dialect,
  fieldPath,
  InputError,
  type Loop,
} from "@loopyard/contract";
import {
  dialectsOfModel,
  type Price,
  type Providers,
  parseHost,
  providerOf,
  providersFrom,
  splitModel,
} from "@loopyard/gateway";
import type { Policy } from "@loopyard/loops";
import { createGuardedAgent } from "./guard/identify.ts";
import { POLICIES } from "./policies.ts";

function problemWithModel(kind: string, model: string | undefined, dialects?: readonly Dialect[]) {
  if (model === undefined) return dialects && `${kind} needs a model, such as anthropic/MODEL`;
  const { provider, name } = splitModel(model);
  if (!provider || !name) return `write ${JSON.stringify(model)} as provider/name`;
  if (!dialects || dialectsOfModel(model).some((one) => dialects.includes(one))) return undefined;
  return `${kind} speaks ${dialects.join(" or ")}, which ${model} does not`;
}

function identifyAgent(spec: AgentSpec, within: readonly PropertyKey[], loop?: Partial<Loop>) {
  const { identity, dialects } = createGuardedAgent(spec, within, loop);
  const refuse = (key: string, message: string | undefined) => {
    if (message) throw new InputError([{ place: fieldPath([...within, key]), message }]);
  };
  const [own, ...others] = identity.models;
  const isOwnMissing = own !== undefined && own !== spec.model;
  refuse(
    "model",
    isOwnMissing ? "is required with otherModels" : problemWithModel(spec.kind, own, dialects),
  );
  for (const other of others) refuse("otherModels", problemWithModel(spec.kind, other));
  const resumes = (spec.loop?.policy ?? loop?.policy) === "goal";
  if (resumes && spec.kind === "custom" && spec.resume === undefined) {
    refuse("resume", "is required by the goal loop");
  }
  return identity;
}

const dearestRate = (price: Price) =>
  Math.max(
    ...[price, ...price.tiers].flatMap(({ input, cacheWrite, cacheWriteHour, output }) => [
      input,
      cacheWrite,
      cacheWriteHour,
      output,
    ]),
  );

/** Whether all that `asked` would open is opened by `granted` too. */
function covers(granted: string, asked: string): boolean {
  const [wide, narrow] = [parseHost(granted), parseHost(asked)];
  const isSame = wide.hostname === narrow.hostname && wide.isWildcard === narrow.isWildcard;
  const isBelow = wide.isWildcard && narrow.hostname.endsWith(`.${wide.hostname}`);
  return (isSame || isBelow) && narrow.ports.every((port) => wide.ports.includes(port));
}

/** The agents, loop policies and models that this engine can run. */
export function catalogOf(
  parts: { models?: Providers; policies?: readonly Policy[] } = {},
): Catalog {
  const { models = providersFrom({}), policies = [] } = parts;
  const keyless = providersFrom({});
  return {
    identifyAgent,
    agentKinds: AGENT_KINDS,
    policies: [...POLICIES.keys(), ...policies.map(({ name }) => name)],
    dearestRateOf(model) {
      const price = models.priceOf(model);
      return price && dearestRate(price);
    },
    providerOf,
    setUpHint: (model) => keyless.problemWith(model) ?? "",
    covers,
  };
}

/** With the published prices, and no further policies. */
export const catalog = catalogOf();
