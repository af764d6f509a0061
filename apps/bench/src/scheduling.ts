import type { Disclosure, TestGraph } from "@loopyard/contract";
import {
  initialState,
  type Results,
  replayCheckpoint,
  scheduleOf,
  tell,
} from "@loopyard/scheduler";
import { dice } from "./chance.ts";
import { type Benchmark, median, timeMs } from "./measure.ts";

const TESTS = ["one", "two", "three"];
const SAMPLES = 41;

/** A seeded graph in which each unit needs some of the fifty before it. */
function graphOf(units: number, edges: number): TestGraph {
  const below = dice();
  const needs = Array.from({ length: units }, () => new Set<string>());
  for (let count = 0; count < edges; ) {
    const to = 1 + below(units - 1);
    const [own, from] = [needs[to], `u${to - 1 - below(Math.min(to, 50))}`];
    if (own && !own.has(from) && own.add(from)) count += 1;
  }
  return {
    calibrated: true,
    baseline: null,
    units: needs.map((own, n) => ({ id: `u${n}`, needs: [...own], tests: TESTS, retires: [] })),
  };
}

/** A checkpoint at which every test passes: the most that one can have to do. */
function checkpointOf(graph: TestGraph, disclosure: Disclosure): () => void {
  const schedule = scheduleOf(graph, disclosure);
  const results: Results = new Map(
    graph.units.map(({ id: unit }) => {
      const tests = new Map(TESTS.map((test) => [test, { unit, test, status: "passed" as const }]));
      return [unit, { tests, unfinished: false }];
    }),
  );
  const state = tell(schedule, initialState(schedule), [...results.keys()]);
  return () => {
    const { progress } = replayCheckpoint(schedule, state, "round", results);
    if (progress.unitsComplete !== graph.units.length) throw new Error("units were left out");
  };
}

export const scheduling: Benchmark = {
  name: "scheduling",
  async run() {
    return (["all", "staged"] as const).map((disclosure) => {
      // Ten small trials take turns with one large one. Real checkpoints are seconds apart, so
      // neither size may stay in the processor's cache; and busy moments fall on both alike.
      const small = Array.from({ length: 10 }, () => checkpointOf(graphOf(817, 2121), disclosure));
      const large = checkpointOf(graphOf(8170, 21_210), disclosure);
      const samples = Array.from({ length: SAMPLES }, () => ({
        small: timeMs(() => small.map((checkpoint) => checkpoint())) / small.length,
        large: timeMs(large),
      }));
      return {
        what: `A checkpoint (${disclosure}) on 8,170 units and 21,210 edges, over 817 and 2,121`,
        unit: "ms",
        figure: median(samples.map((sample) => sample.large)),
        floor: median(samples.map((sample) => sample.small)),
        atMost: 15,
      };
    });
  },
};
