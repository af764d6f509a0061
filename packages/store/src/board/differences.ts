import type { Comparison } from "@loopyard/contract";
import { distinct } from "./keys.ts";
import type { Standing } from "./standings.ts";

const MAX_TASKS_NAMED = 20;

type Facts = Map<string, string | null>;

const listed = (values: string[]) => distinct(values).join(" or ") || null;

function factsOf({ entry, protocol, cells }: Standing): Facts {
  const { kind, version, model, settings, loop } = entry;
  const { feedback, disclosure, limits } = protocol;
  const groups = {
    agent: { kind, version, model },
    settings,
    loop: { ...loop, feedback, disclosure, protocol: protocol.name ?? null },
    limits,
  };
  const facts: Facts = new Map();
  for (const [group, values] of Object.entries(groups)) {
    for (const [key, value] of Object.entries(values)) {
      const text = typeof value === "object" ? JSON.stringify(value) : String(value);
      facts.set(`${group}.${key}`, value === null ? null : text);
    }
  }
  const setups = new Set(
    cells.filter(({ tally }) => tally.counts.scored).map((cell) => cell.setup),
  );
  const circumstances = [...setups].map((setup) => setup.circumstances ?? {});
  for (const key of new Set(circumstances.flatMap(Object.keys))) {
    facts.set(key, listed(circumstances.flatMap((each) => each[key] ?? [])));
  }
  return facts;
}

/** The tasks that both have scored, but at different versions or in different images. */
function taskDifferences(a: Standing, b: Standing): Comparison["differences"] {
  const [ours, theirs] = [a, b].map(
    ({ tasks, scored }) =>
      new Map(
        tasks.flatMap(({ id, key, version }) => {
          const tally = scored.get(key);
          return tally ? [[id, { version, image: listed(tally.images) }] as const] : [];
        }),
      ),
  );
  return distinct(ours?.keys() ?? [])
    .flatMap((id) => {
      const [own, other] = [ours?.get(id), theirs?.get(id)];
      if (!own || !other) return [];
      const key = own.version === other.version ? "image" : "version";
      return own[key] === other[key]
        ? []
        : [{ field: `${id}: ${key}`, a: own[key], b: other[key] }];
    })
    .slice(0, MAX_TASKS_NAMED);
}

/** What differs in two entries' manifests. Of an agent's `env`, only the names are known here. */
export function differencesOf(a: Standing, b: Standing): Comparison["differences"] {
  const [ours, theirs] = [factsOf(a), factsOf(b)];
  const unlike = [...new Set([...ours.keys(), ...theirs.keys()])]
    .map((field) => ({ field, a: ours.get(field) ?? null, b: theirs.get(field) ?? null }))
    .filter((fact) => fact.a !== fact.b);
  return [...unlike, ...taskDifferences(a, b)];
}
