import { diffKey, type Report, testsKey } from "@loopyard/contract";
import { LeftOut, type TrialSource } from "../data/source.ts";

function found<Value>(among: Record<string, Value>, key: string): Value {
  const value = Object.hasOwn(among, key) ? among[key] : undefined;
  return value ?? leftOut();
}

function leftOut(): never {
  throw new LeftOut("The Loopyard that wrote the report has it, at the same link.");
}

export const sourceOf = ({ trials, details }: Report): TrialSource => ({
  trial: async (id) => found(trials, id),
  pipeline: async (id) => found(details, id).pipeline ?? leftOut(),
  timeline: async (id) => found(details, id).timeline,
  transcript: async (id, from, limit) => ({
    items: found(details, id).transcript.slice(from, from + limit),
    nextCursor: null,
  }),
  tests: async (id, checkpoint, unit) =>
    found(found(details, id).tests, testsKey(checkpoint, unit)),
  diff: async (id, from, to) => found(found(details, id).diffs, diffKey(from, to)),
});
