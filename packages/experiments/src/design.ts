// Which entries are compared with which.
import { type EffectsReport, FACTORS } from "@loopyard/contract";
import { type Components, differing } from "./components.ts";
import { canonical, toldApart } from "./levels.ts";
import type { Subject } from "./subjects.ts";

export interface Placed extends Subject {
  /** Of the factors that vary. */
  levels: Components;
}

/** One level of a factor against its first, over the pairs that are alike in all else. */
export interface Contrast {
  factor: string;
  level: string;
  against: string;
  pairs: [changed: Placed, first: Placed][];
}

export interface Design {
  kind: EffectsReport["design"];
  entries: Placed[];
  contrasts: Contrast[];
}

/** Whether all have levels of the same factors, and each combination stands for one system. */
function isMatrix(subjects: readonly Subject[]): boolean {
  const factors = new Set(subjects.map(({ agent }) => String(Object.keys(agent.levels ?? {}))));
  const cells = new Set(subjects.map(({ agent }) => canonical(agent.levels)));
  const systems = new Set(subjects.map((one) => canonical([one.agent.levels, one.components])));
  return factors.size === 1 && !factors.has("") && cells.size === systems.size;
}

/** An agent's version is shown by the name of its first entry. */
function derivedLevels(subjects: readonly Subject[]): Components[] {
  const firsts = new Map<string | undefined, string>();
  for (const { components, name, agent } of subjects) {
    const label = agent.levels ? (agent.levels.agent ?? agent.kind) : name;
    if (!firsts.has(components.agent)) firsts.set(components.agent, label);
  }
  const labels = toldApart([...firsts.values()]);
  const names = new Map([...firsts.keys()].map((version, index) => [version, labels[index]]));
  const valuesOf = (key: string) => new Set(subjects.flatMap((one) => one.components[key] ?? []));
  const keys = new Set(subjects.flatMap(({ components }) => Object.keys(components)));
  const varied = new Set([...keys].filter((key) => valuesOf(key).size > 1));
  return subjects.map(({ components }) => {
    const all = Object.entries({ ...components, agent: names.get(components.agent) ?? "" });
    return Object.fromEntries(all.filter(([key]) => varied.has(key)));
  });
}

/** Entries with the same levels are further attempts of one system. */
function merged(entries: readonly Placed[]): Placed[] {
  const byLevels = new Map<string, Placed>();
  for (const entry of entries) {
    const key = canonical(entry.levels);
    const first = byLevels.get(key) ?? { ...entry, observations: [], leftOut: {} };
    first.observations = first.observations.concat(entry.observations);
    for (const [why, count] of Object.entries(entry.leftOut)) {
      first.leftOut[why] = (first.leftOut[why] ?? 0) + count;
    }
    byLevels.set(key, first);
  }
  const names = toldApart([...byLevels.values()].map(({ name }) => name));
  return [...byLevels.values()].map((entry, at) => ({ ...entry, name: names[at] ?? entry.name }));
}

export function* pairsOf<Item>(items: readonly Item[]): Iterable<[earlier: Item, later: Item]> {
  for (const [index, earlier] of items.entries()) {
    for (const later of items.slice(index + 1)) yield [earlier, later];
  }
}

function contrastsOf(entries: readonly Placed[]): Contrast[] {
  // The pairs come in order, so a factor's first level is its earliest that can be compared.
  const firstLevels = new Map<string, string>();
  const contrasts = new Map<string, Contrast>();
  for (const [earlier, later] of pairsOf(entries)) {
    const [factor, another] = differing(earlier.levels, later.levels);
    if (factor === undefined || another !== undefined) continue;
    const against = firstLevels.get(factor) ?? earlier.levels[factor] ?? "";
    firstLevels.set(factor, against);
    const [changed, first] = later.levels[factor] === against ? [earlier, later] : [later, earlier];
    if (first.levels[factor] !== against) continue;
    const level = changed.levels[factor] ?? "";
    const key = `${factor} ${level}`;
    if (!contrasts.has(key)) contrasts.set(key, { factor, level, against, pairs: [] });
    contrasts.get(key)?.pairs.push([changed, first]);
  }
  const order: string[] = [...new Set([...FACTORS, ...firstLevels.keys()])];
  return [...contrasts.values()].sort((a, b) => order.indexOf(a.factor) - order.indexOf(b.factor));
}

export function designOf(subjects: readonly Subject[]): Design {
  const kind = isMatrix(subjects) ? "matrix" : "manifests";
  const levels =
    kind === "matrix" ? subjects.map(({ agent }) => agent.levels) : derivedLevels(subjects);
  const entries = merged(subjects.map((one, at) => ({ ...one, levels: { ...levels[at] } })));
  return { kind, entries, contrasts: contrastsOf(entries) };
}
