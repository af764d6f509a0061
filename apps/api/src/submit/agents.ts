import {
  type Catalog,
  didYouMean,
  InputError,
  type Mistake,
  type RunSpec,
} from "@loopyard/contract";
import { findUpload, type NewRun, type Store } from "@loopyard/store";

type Agents = NewRun["agents"];

function policyMistakes(spec: RunSpec, { policies }: Catalog): Mistake[] {
  const uses = [
    { place: "loop.policy", policy: spec.loop.policy },
    ...spec.agents.map(({ loop }, index) => ({
      place: `agents[${index}].loop.policy`,
      policy: loop?.policy,
    })),
  ];
  return uses.flatMap(({ place, policy }) => {
    if (policy === undefined || policies.includes(policy)) return [];
    const hint = didYouMean(policy, policies) || ` (known: ${policies.join(", ")})`;
    return [{ place, message: `unknown policy ${JSON.stringify(policy)}${hint}` }];
  });
}

function nameMistakes({ agents }: RunSpec): Mistake[] {
  return agents.flatMap(({ name }, index) => {
    const first = agents.findIndex((agent) => agent.name === name);
    if (name === undefined || first === index) return [];
    const message = `${JSON.stringify(name)} is already the name of agents[${first}]`;
    return [{ place: `agents[${index}].name`, message }];
  });
}

/** Results are grouped by name, so unnamed agents of one kind become `oracle`, `oracle-2`… */
function tellApart(agents: Agents): Agents {
  const taken = new Set(agents.map(({ spec }) => spec.name));
  return agents.map(({ spec, identity }) => {
    if (spec.name !== undefined) return { spec, identity };
    let name = identity.name;
    for (let n = 2; taken.has(name); n++) name = `${identity.name}-${n}`;
    taken.add(name);
    if (name === identity.name) return { spec, identity };
    return { spec: { ...spec, name }, identity: { ...identity, name } };
  });
}

/** Checks a run's agents and loop policies, and names every mistake among them. */
export async function resolveAgents(
  spec: RunSpec,
  catalog: Catalog,
  store: Store,
  hasOwnPolicies: boolean,
) {
  const mistakes = [
    ...(hasOwnPolicies ? [] : policyMistakes(spec, catalog)),
    ...nameMistakes(spec),
  ];
  const agents: Agents = [];
  for (const [index, agent] of spec.agents.entries()) {
    const place = `agents[${index}]`;
    try {
      const identity = catalog.identifyAgent(agent, ["agents", index], spec.loop);
      agents.push({ spec: agent, identity });
      for (const hash of identity.uploads) {
        if (await findUpload(store, hash)) continue;
        const message = `unknown upload ${JSON.stringify(hash)}; post the folder to /v1/agents first`;
        mistakes.push({ place: `${place}.upload`, message });
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { message } = error;
      mistakes.push(...(error.mistakes.length > 0 ? error.mistakes : [{ place, message }]));
    }
  }
  if (mistakes.length > 0) throw new InputError(mistakes);
  return tellApart(agents);
}
