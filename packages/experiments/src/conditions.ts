import { createHash } from "node:crypto";
import {
  type AgentContext,
  type AgentEnvironment,
  type AgentSpec,
  type Condition,
  sizeAskedBy,
  someNames,
} from "@loopyard/contract";

const NAMES_SHOWN = 5;

const sorted = (record: Record<string, unknown> = {}) =>
  Object.entries(record)
    .map(([key, value]) => [key, String(value)] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1));

function conditionOf(content: unknown, parts: (string | false | undefined)[]) {
  const named = parts.flatMap((part) => part || []);
  if (named.length === 0) return undefined;
  const digest = createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 16);
  return { digest, summary: someNames(named, NAMES_SHOWN) };
}

/** Undefined for one that adds nothing. A name is no part of it. */
export function contextCondition({ prompt, files }: AgentContext = {}): Condition | undefined {
  const texts = sorted(files);
  return conditionOf([prompt, texts], [prompt && "prompt", ...texts.map(([path]) => path)]);
}

export function environmentCondition(environment: AgentEnvironment = {}): Condition | undefined {
  const { install, env } = environment;
  const { cpus, memoryBytes } = sizeAskedBy(environment);
  const variables = sorted(env);
  return conditionOf(
    [cpus, memoryBytes, install, variables],
    [
      cpus !== undefined && `${cpus} cpu${cpus === 1 ? "" : "s"}`,
      memoryBytes !== undefined && `${Math.round(memoryBytes / 2 ** 20)} MiB`,
      install && "install",
      ...variables.map(([name]) => name),
    ],
  );
}

/** What a manifest and a board entry record of an agent's context and environment. */
export function conditionsOf(agent: Pick<AgentSpec, "context" | "environment">) {
  const context = contextCondition(agent.context);
  const environment = environmentCondition(agent.environment);
  return { ...(context && { context }), ...(environment && { environment }) };
}
