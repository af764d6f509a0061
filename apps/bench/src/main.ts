// `npm run bench [NAME…]`: measures each speed target, and fails when one is missed.

import { accepting } from "./accepting.ts";
import { browsing } from "./browsing.ts";
import { pausing } from "./checkpoints/pausing.ts";
import { reusing } from "./checkpoints/reusing.ts";
import { checkpointing } from "./checkpoints/verdict.ts";
import { grading } from "./checkpoints/whole-trial.ts";
import { ensembles } from "./ensembles.ts";
import { guarding } from "./guarding.ts";
import { loading } from "./loading.ts";
import { mining } from "./mining.ts";
import { outputMemory } from "./output-memory.ts";
import { ranking, rankingScenarios } from "./ranking.ts";
import { recovering } from "./recovering.ts";
import { relaying } from "./relaying.ts";
import { scaling } from "./scaling.ts";
import { scheduling } from "./scheduling.ts";
import { stamina } from "./stamina.ts";
import { streaming } from "./streaming.ts";
import { tracing } from "./tracing.ts";
import { viewing } from "./viewing.ts";

const BENCHMARKS = [
  checkpointing,
  grading,
  reusing,
  pausing,
  scaling,
  scheduling,
  outputMemory,
  accepting,
  tracing,
  streaming,
  viewing,
  browsing,
  relaying,
  recovering,
  ranking,
  rankingScenarios,
  ensembles,
  loading,
  mining,
  guarding,
  ...stamina,
];

async function main(names: string[]): Promise<void> {
  const known = BENCHMARKS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`Unknown benchmark ${JSON.stringify(unknown)} (known: ${known.join(", ")})`);
    process.exit(2);
  }
  for (const benchmark of BENCHMARKS) {
    if (names.length > 0 && !names.includes(benchmark.name)) continue;
    for (const { what, unit, figure, floor, atMost } of await benchmark.run()) {
      const isMet = figure / floor <= atMost;
      const ratio = `${figure.toFixed(1)} / ${floor.toFixed(1)} ${unit} = ${(figure / floor).toPrecision(3)}`;
      console.log(
        `${isMet ? "met   " : "MISSED"} ${what}: ${ratio} (at most ${Number(atMost.toPrecision(3))})`,
      );
      if (!isMet) process.exitCode = 1;
    }
  }
}

await main(process.argv.slice(2));
