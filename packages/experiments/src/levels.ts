// One level of a factor, in whichever form it was written.
import {
  type AgentSpec,
  agentEnvironmentSchema,
  agentSpecSchema,
  contextSchema,
  type Factor,
  fieldPath,
  InputError,
  isRecord,
  loopSchema,
  parseInput,
  shortened,
} from "@loopyard/contract";
import { contextCondition, environmentCondition } from "./conditions.ts";

export interface Level {
  label: string;
  /** Laid over an entry's agent. */
  keys: Partial<AgentSpec>;
  /** Equal for two levels that would play alike, whatever they are called. */
  content: unknown;
  /** Where it was written. */
  place: string;
}

const MAX_LABEL = 60;

/** The ways to write a context or an environment that adds nothing. */
export const isNothing = (level: unknown) =>
  [null, "none", "default", "off", false].some((word) => word === level);

/** One word with a folder or an extension in it, which nobody means as a prompt. */
export const looksLikePath = (text: string) =>
  text.length <= 1000 && /^\S*(\/\S*|\.\w+)$/.test(text);

type Within = readonly PropertyKey[];
type Reader = (given: unknown, within: Within) => Omit<Level, "place">;

const refuse = (within: Within, message: string) =>
  new InputError([{ place: fieldPath(within), message }]);

function ofLoop(key: "feedback" | "rounds" | "guard" | "gate"): Reader {
  return (given, within) => {
    const value = parseInput(loopSchema.required().shape[key], given, within);
    return { label: String(value), keys: { loop: { [key]: value } }, content: value };
  };
}

const READERS: Record<Factor, Reader> = {
  agent(given, within) {
    const agent = parseInput(agentSpecSchema, isRecord(given) ? given : { kind: given }, within);
    const { name, levels: _, ...keys } = agent;
    return { label: name ?? agent.kind, keys, content: keys };
  },
  model(given, within) {
    const model = parseInput(agentSpecSchema.shape.kind, given, within);
    return { label: model, keys: { model }, content: model };
  },
  loop(given, within) {
    const asked = isRecord(given) ? given : { policy: given };
    const loop = parseInput(loopSchema.partial(), asked, within);
    const { policy, ...others } = loop;
    const settings = Object.entries(others).map(
      ([key, value]) => `${key}:${typeof value === "object" ? JSON.stringify(value) : value}`,
    );
    const label = [policy?.split(/[/\\]/).at(-1), ...settings].filter(Boolean).join(",");
    return { label: label || "default", keys: { loop }, content: loop };
  },
  feedback: ofLoop("feedback"),
  rounds: ofLoop("rounds"),
  guard: ofLoop("guard"),
  gate: ofLoop("gate"),
  context(given, within) {
    if (typeof given === "string" && looksLikePath(given)) {
      const form = `{ "files": { "AGENTS.md": "its text" } }`;
      throw refuse(within, `only the command line reads a file; over REST, give ${form}`);
    }
    const asked = typeof given === "string" ? { prompt: given } : given;
    const { name, ...context } = parseInput(contextSchema, isNothing(given) ? {} : asked, within);
    const condition = contextCondition(context);
    const label = name ?? condition?.summary.replaceAll(", ", ",") ?? "none";
    return { label, keys: condition ? { context } : {}, content: condition?.digest };
  },
  environment(given, within) {
    if (typeof given === "string" && !isNothing(given)) {
      throw refuse(within, "expected default, or the keys env, cpus, memory and install");
    }
    const asked = isNothing(given) ? {} : given;
    const { name, ...environment } = parseInput(agentEnvironmentSchema, asked, within);
    const condition = environmentCondition(environment);
    const label = name ?? condition?.summary.replaceAll(", ", ",").replaceAll(" ", "");
    const keys = condition ? { environment } : {};
    return { label: label ?? "default", keys, content: condition?.digest };
  },
};

/** Numbers the repeats: `prompt`, `prompt-2`… */
export function toldApart(names: readonly string[]): string[] {
  const [written, taken] = [new Set(names), new Set<string>()];
  return names.map((name) => {
    let free = name;
    for (let n = 2; taken.has(free) || (free !== name && written.has(free)); n++) {
      free = `${name}-${n}`;
    }
    taken.add(free);
    return free;
  });
}

export const canonical = (value: unknown) =>
  JSON.stringify(value, (_key, inner) =>
    isRecord(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );

/** Throws an `InputError` for the first level that is malformed, or repeats another. */
export function readLevels(factor: Factor, given: readonly unknown[], within: Within): Level[] {
  const [contents, names] = [new Map<string, string>(), new Map<unknown, string>()];
  const levels = given.map((one, index) => {
    const at = [...within, index];
    const level = { ...READERS[factor](one, at), place: fieldPath(at) };
    const name = isRecord(one) ? one.name : undefined;
    const [twin, namesake] = [contents.get(canonical(level.content)), names.get(name)];
    if (twin) throw refuse(at, `is the same level as ${twin}`);
    if (namesake) throw refuse(at, `${JSON.stringify(name)} is already the name of ${namesake}`);
    contents.set(canonical(level.content), level.place);
    if (name !== undefined) names.set(name, level.place);
    return level;
  });
  const labels = toldApart(levels.map(({ label }) => shortened(label, MAX_LABEL)));
  return levels.map((level, index) => ({ ...level, label: labels[index] ?? level.label }));
}
