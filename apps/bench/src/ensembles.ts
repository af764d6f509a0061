import { type FailureSets, statsOf } from "@loopyard/ensembles";
import { fractions } from "./chance.ts";
import { type Benchmark, median, timeMs } from "./measure.ts";

const VERSIONS = 48;
const MILLION = 1_000_000;
const SAMPLES = 5;

/**
 * Versions that fail independently, each on `rate` of the first `hard` cases. At a rate of a half,
 * hardly two cases are failed by the same versions.
 */
function setsOf(hard: number, rate: number): FailureSets {
  const draw = fractions();
  const versions = Array.from({ length: VERSIONS }, (_, at) => {
    const failures: number[] = [];
    for (let number = 0; number < hard; number++) if (draw() < rate) failures.push(number);
    return { name: `v${at}`, failures: Float64Array.from(failures) };
  });
  return { cases: MILLION, versions };
}

/** The same failures, among a thousand times the cases. */
const spread = ({ cases, versions }: FailureSets): FailureSets => ({
  cases: cases * 1000,
  versions: versions.map(({ name, failures }) => ({
    name,
    failures: failures.map((number) => number * 1000),
  })),
});

/** The least that visiting every triple on every case could cost, scaled up from 2,000 cases. */
function everyTripleMs({ cases, versions }: FailureSets): number {
  const sample = 2000;
  const rows = new Uint8Array(sample * VERSIONS);
  for (const [at, { failures }] of versions.entries()) {
    for (const number of failures.filter((one) => one < sample)) rows[number * VERSIONS + at] = 1;
  }
  let failed = 0;
  const ms = timeMs(() => {
    for (let row = 0; row < rows.length; row += VERSIONS) {
      for (let c = row; c < row + VERSIONS; c++) {
        for (let b = row; b < c; b++) {
          const two = (rows[b] ?? 0) + (rows[c] ?? 0);
          for (let a = row; a < b; a++) failed += (two + (rows[a] ?? 0)) >> 1;
        }
      }
    }
  });
  if (failed === 0) throw new Error("no triple failed");
  return (ms * cases) / sample;
}

export const ensembles: Benchmark = {
  name: "ensembles",
  async run() {
    const rare = setsOf(MILLION, 0.005);
    const crowded = setsOf(MILLION, 0.5);
    const worlds = [rare, spread(rare), setsOf(MILLION / 10, 0.5), crowded];
    // In turn, so that busy moments fall on all alike.
    const samples = Array.from({ length: SAMPLES }, () =>
      worlds.map((sets) => timeMs(() => statsOf(sets))),
    );
    const [ofRare = 0, ofSpread = 0, ofTenth = 0, ofCrowded = 0] = worlds.map((_, at) =>
      median(samples.map((sample) => sample[at] ?? 0)),
    );
    const everyTriple = median(Array.from({ length: SAMPLES }, () => everyTripleMs(crowded)));
    const about = "Statistics of 48 versions";
    return [
      {
        what: `${about} with 24 million failures on a million cases, each failed by other versions, over a tenth of the failures`,
        ...{ unit: "ms", figure: ofCrowded, floor: ofTenth, atMost: 15 },
      },
      {
        what: `${about} with 240,000 failures among a billion cases, over the same among a million`,
        ...{ unit: "ms", figure: ofSpread, floor: ofRare, atMost: 10 },
      },
      {
        what: `${about} with 24 million failures, over visiting every triple on every case`,
        ...{ unit: "ms", figure: ofCrowded, floor: everyTriple, atMost: 0.25 },
      },
    ];
  },
};
