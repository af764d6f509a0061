// Prints precision and recall on each part of the labelled set. With --errors, the commands too.
import { readFileSync } from "node:fs";
import { bundling } from "@loopyard/tooling/bundling";
import { build } from "esbuild";

await build({ ...bundling, entryPoints: ["src/accuracy.ts"], outdir: "dist" });
const { accuracyOn, casesIn } = await import("../dist/accuracy.js");

const percent = (share) => `${(100 * share).toFixed(1)}%`;

for (const part of ["tuning", "held-out"]) {
  const cases = casesIn(readFileSync(`labelled/${part}.jsonl`, "utf8"));
  const { errors, ...figures } = await accuracyOn(cases);
  console.log(`${part}: ${cases.length} commands`);
  for (const [name, { count, of, interval }] of Object.entries(figures)) {
    const range = `${percent(interval.low)} to ${percent(interval.high)}`;
    console.log(`  ${name.padEnd(10)}${percent(count / of)} (${range}), ${count} of ${of}`);
  }
  for (const { label, decision, command } of process.argv.includes("--errors") ? errors : []) {
    console.log(`  ${label}, but got ${decision}: ${JSON.stringify(command)}`);
  }
}
