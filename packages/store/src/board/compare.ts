import { type Comparison, didYouMean, InputError } from "@loopyard/contract";
import { componentsOf, confounding, differing } from "@loopyard/experiments";
import { pairedDifference, turnsDifference } from "@loopyard/statistics";
import { z } from "zod";
import { hasRun } from "../runs/read.ts";
import type { Store } from "../store.ts";
import { differencesOf } from "./differences.ts";
import { byText } from "./keys.ts";
import type { Scope } from "./scope.ts";
import { readFields, type Standing, scoresOf } from "./standings.ts";
import { meanOf, type Tally } from "./tally.ts";

const SHORTEST_PREFIX = 4;
const MAX_NAMED = 10;

export class UnknownEntry extends Error {
  override name = "UnknownEntry";
}

const standingsIn = async (store: Store, scope: Scope) =>
  (await readFields(store, scope)).flatMap((field) => field.standings);

const namesOf = ({ entry }: Standing) => [entry.agent, ...entry.aliases];

function describe({ entry, protocol, marks }: Standing): string {
  const { key, agent, version, model, loop } = entry;
  const facts = [agent, model, `version ${version.slice(0, 8)}`, `${loop.policy} ×${loop.rounds}`];
  return `${key} (${[...facts, `protocol ${protocol.key}`, ...marks].filter(Boolean).join(", ")})`;
}

function onlyOne(word: string, found: Standing[]): Standing | undefined {
  if (found.length <= 1) return found[0];
  const more = found.length > MAX_NAMED ? [`and ${found.length - MAX_NAMED} more`] : [];
  const lines = [...found.slice(0, MAX_NAMED).map(describe), ...more].join("\n  ");
  throw new InputError(`${JSON.stringify(word)} could mean ${found.length} entries:\n  ${lines}`);
}

function entryNamed(word: string, all: Standing[]): Standing {
  const ways = [
    ({ entry }: Standing) => entry.key === word,
    (standing: Standing) => namesOf(standing).includes(word),
    ({ entry }: Standing) => word.length >= SHORTEST_PREFIX && entry.key.startsWith(word),
  ];
  for (const matches of ways) {
    const found = onlyOne(word, all.filter(matches));
    if (found) return found;
  }
  const hint = didYouMean(word, all.flatMap(namesOf));
  throw new UnknownEntry(`there is no entry ${JSON.stringify(word)} on these tasks${hint}`);
}

async function entryOfRun(store: Store, run: string, scope: Scope): Promise<Standing> {
  const found = onlyOne(run, await standingsIn(store, { ...scope, run }));
  if (found) return found;
  throw new UnknownEntry(`run ${run} has no trial of these tasks that has begun`);
}

const sideOf = (tally: Tally | undefined) =>
  tally
    ? {
        scored: tally.counts.scored,
        resolved: tally.sums.resolved?.[0] ?? 0,
        testPassRate: meanOf(tally, "testPassRate"),
        costUsd: meanOf(tally, "costUsd"),
        turnsSurvived: meanOf(tally, "turnsSurvived") ?? undefined,
        trial: tally.latest?.id ?? null,
      }
    : null;

const componentsIn = ({ entry, protocol, marks }: Standing) =>
  componentsOf({ ...entry, protocol, isIsolated: !marks.includes("unisolated") });

function turnsApart(a: Standing, b: Standing): Comparison["turnsSurvived"] {
  if (a.turns === undefined || b.turns === undefined) return undefined;
  const turnsOf = (side: Standing) => scoresOf(side, "turnsSurvived");
  return turnsDifference(turnsOf(a), turnsOf(b), Math.max(a.turns, b.turns));
}

/** Every task that an entry should have a score on. It is named as for `compareEntries`, but by no run. */
export async function tasksOfEntry(store: Store, word: string, scope: Scope) {
  const { tasks, scored } = entryNamed(word, await standingsIn(store, scope));
  return tasks
    .map(({ id, version, key }) => ({ id, version, score: sideOf(scored.get(key)) }))
    .sort((one, other) => byText(one.id, other.id));
}

/**
 * Each word is an entry's key or the start of it, an agent's name, or the id of a run that has one
 * entry. Throws `UnknownEntry` for one that means nothing, and an `InputError` if it means several.
 */
export async function compareEntries(
  store: Store,
  words: { a: string; b: string },
  scope: Scope = {},
): Promise<Comparison> {
  let all: Standing[] | undefined;
  async function find(word: string): Promise<Standing> {
    const isRun = z.guid().safeParse(word).success && (await hasRun(store, word));
    if (isRun) return entryOfRun(store, word, scope);
    all ??= await standingsIn(store, scope);
    return entryNamed(word, all);
  }
  const [a, b] = [await find(words.a), await find(words.b)];
  if (a === b || words.a === words.b) {
    throw new InputError(`both are the entry ${describe(a)}; a name alone makes no new entry`);
  }
  const difference = (metric: string) => pairedDifference(scoresOf(a, metric), scoresOf(b, metric));
  const tasks = new Map([...a.tasks, ...b.tasks].map((task) => [task.key, task]));
  const components = differing(componentsIn(a), componentsIn(b));
  return {
    a: { ...a.entry, marks: a.marks },
    b: { ...b.entry, marks: b.marks },
    resolveRate: difference("resolved"),
    testPassRate: difference("testPassRate"),
    turnsSurvived: turnsApart(a, b),
    tasks: [...tasks.values()]
      .filter(({ key }) => a.scored.has(key) || b.scored.has(key))
      .sort((one, other) => byText(one.id, other.id) || byText(one.version, other.version))
      .map(({ id, version, key }) => {
        return { id, version, a: sideOf(a.scored.get(key)), b: sideOf(b.scored.get(key)) };
      }),
    differences: differencesOf(a, b),
    components,
    warning: confounding(a.entry.agent, b.entry.agent, components),
  };
}
