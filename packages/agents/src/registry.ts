import { createHash } from "node:crypto";
import {
  type AgentIdentity,
  type AgentSpec,
  type Dialect,
  didYouMean,
  fieldPath,
  InputError,
  modelsOf,
  ownKeysOf,
  parseInput,
} from "@loopyard/contract";
import type { Agent, AgentKind } from "./agent.ts";
import { builtinAgent } from "./builtin/index.ts";
import { CLI_AGENTS } from "./cli/index.ts";
import { commandAgent } from "./command.ts";
import { customAgent } from "./custom.ts";
import { nopAgent } from "./nop.ts";
import { oracleAgent } from "./oracle.ts";
import { simulatedAgent } from "./simulated.ts";

const KINDS: readonly AgentKind[] = [
  ...CLI_AGENTS,
  builtinAgent,
  commandAgent,
  customAgent,
  oracleAgent,
  simulatedAgent,
  nopAgent,
];

export const AGENT_KINDS = KINDS.map(({ kind }) => kind);

const GUARDABLE = KINDS.filter(({ guardable }) => guardable).map(({ kind }) => kind);

/** A scripted agent makes no tool calls, so none escapes the guard. */
function whyUnguardable({ kind, guardable, scripted }: AgentKind, agent: Agent) {
  if (guardable || scripted) return agent.clashWithGuard;
  return `${kind} cannot be guarded: Loopyard does not see its tool calls before they run. The guard works with ${GUARDABLE.join(", ")}`;
}

/** Throws an `InputError`, with places under `within`, for an unknown kind or a bad option. */
export function createAgent(
  spec: AgentSpec,
  within: readonly PropertyKey[] = [],
): { agent: Agent; identity: AgentIdentity; dialects?: readonly Dialect[]; unguardable?: string } {
  const { kind: kindName, name, model } = spec;
  const rest = ownKeysOf(spec);
  const kind = KINDS.find((known) => known.kind === kindName);
  if (!kind) {
    const hint = didYouMean(kindName, AGENT_KINDS) || ` (known: ${AGENT_KINDS.join(", ")})`;
    const message = `unknown agent ${JSON.stringify(kindName)}${hint}`;
    throw new InputError([{ place: fieldPath([...within, "kind"]), message }]);
  }
  const options = parseInput(kind.options, rest, within);
  const twice = Object.keys(spec.environment?.env ?? {}).find((key) => key in Object(rest.env));
  if (twice) {
    const message = "is set by the agent's environment too, which would then change nothing";
    throw new InputError([{ place: fieldPath([...within, "env", twice]), message }]);
  }
  const agent = kind.create(options, model);
  const content = JSON.stringify([kindName, options], withSortedKeys);
  const identity = {
    name: name ?? kindName,
    version: createHash("sha256").update(content).digest("hex"),
    simulated: kind.simulated ?? false,
    uploads: agent.uploads ?? [],
    models: kind.scripted ? [] : modelsOf(spec),
  };
  return {
    agent,
    identity,
    dialects: agent.dialects ?? kind.dialects,
    unguardable: whyUnguardable(kind, agent),
  };
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
