import {
  type AgentSpec,
  durationMs,
  type Entry,
  loopAskedBy,
  type Manifest,
  modelsOf,
  ownKeysOf,
  type Protocol,
  partsOfLoop,
  type RowMark,
  shortened,
  type TrialSpec,
} from "@loopyard/contract";
import { conditionsOf } from "@loopyard/experiments";
import { distinct } from "./keys.ts";

const MAX_SETTING = 200;

/** All that trials must have in common to be summed. Which setups make one row is for `entries.ts`. */
export interface Setup extends Pick<Entry, "agent" | "kind" | "version" | "model" | "loop"> {
  /** As the run asked for it. */
  protocol: Omit<Protocol, "key">;
  reach: { otherModels: string[]; hosts: string[]; webTools: boolean };
  policyVersion: string | null;
  /** Absent for an agent with no context and no environment of its own. */
  conditions?: Pick<Manifest, "context" | "environment">;
  /** Marks that keep its trials out of the same agent's other rows. */
  apart: RowMark[];
  /** The agent's own keys, which its version is the hash of. */
  options: Record<string, string>;
  /** Parts of the manifest that make no row of their own. Null for trials that ended before one. */
  circumstances: Record<string, string> | null;
}

export interface Origin {
  agent: { name: string; version: string; simulated: boolean };
  spec: Omit<TrialSpec, "id" | "attempt">;
  /** The run's own choice, if it made one. */
  sandbox: string | undefined;
  isUnaccepted: boolean;
}

function optionsOf(agent: AgentSpec) {
  const { env, ...own } = ownKeysOf(agent);
  const variables = distinct(Object.keys(Object(env)));
  const shown = { ...own, ...(variables.length > 0 && { env: variables.join(", ") }) };
  const texts = Object.entries(shown).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [key, shortened(text, MAX_SETTING)];
  });
  return Object.fromEntries(texts);
}

function circumstancesOf({ loopyard, sandbox, checkpoint, testEnvironment, grants }: Manifest) {
  const variables = distinct(Object.keys(testEnvironment)).join(", ");
  const granted = grants && { grants: grants.join(", ") };
  return { loopyard, sandbox, checkpoint, testEnvironment: variables, ...granted };
}

/** The manifest says how a trial was played. Until there is one, its run's word is taken. */
export function setupOf(origin: Origin, manifest: Manifest | null): Setup {
  const { agent, spec } = origin;
  const asked = loopAskedBy(spec);
  const { protocol: name } = manifest ?? spec;
  const loop = manifest?.loop ?? asked;
  const { policy, rounds, stop, feedback, disclosure } = loop;
  const { tokens = null, costUsd = null } = manifest?.limits ?? spec.limits;
  const { time } = spec.limits;
  const { kind, model = null } = manifest?.agent ?? spec.agent;
  const { hosts = [], webTools = false } = manifest?.reach ?? spec;
  const models = manifest?.reach?.models ?? modelsOf(spec.agent);
  const isUnisolated = manifest ? !manifest.isolated : origin.sandbox === "local";
  const { context, environment } = manifest ?? conditionsOf(spec.agent);
  const apart: RowMark[] = [];
  if (isUnisolated) apart.push("unisolated");
  if (agent.simulated || manifest?.agent.simulated) apart.push("simulated");
  if (origin.isUnaccepted) apart.push("imported");
  return {
    agent: agent.name,
    kind,
    version: (manifest?.agent ?? agent).version,
    model,
    loop: { policy, rounds, stop, ...partsOfLoop(loop) },
    protocol: {
      ...(name && { name }),
      feedback,
      disclosure: (asked.disclosure && disclosure) ?? null,
      limits: {
        timeMs: time === undefined ? null : (manifest?.limits.timeMs ?? durationMs(time)),
        tokens,
        costUsd,
      },
    },
    reach: {
      otherModels: distinct(models.filter((other) => other !== model)),
      hosts: distinct(hosts.map((host) => host.toLowerCase())),
      // They are the provider's, so they are nothing to an agent without a model.
      webTools: webTools && models.length > 0,
    },
    policyVersion: manifest?.policyVersion ?? null,
    ...((context ?? environment) && { conditions: { context, environment } }),
    apart,
    options: optionsOf(spec.agent),
    circumstances: manifest && circumstancesOf(manifest),
  };
}
