import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A figure beside its floor, both taken in this run. */
export interface Comparison {
  what: string;
  unit: string;
  figure: number;
  floor: number;
  /** The greatest `figure / floor` that meets the target. */
  atMost: number;
}

export interface Benchmark {
  name: string;
  run(): Promise<Comparison[]>;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function timeMs(work: () => unknown): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** A benchmark that works in a temporary folder. */
export function inScratch(name: string, run: (dir: string) => Promise<Comparison[]>): Benchmark {
  return {
    name,
    async run() {
      const dir = await mkdtemp(join(tmpdir(), "loopyard-bench-"));
      return run(dir).finally(() => rm(dir, { recursive: true, force: true }));
    },
  };
}
