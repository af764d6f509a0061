import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createGuard } from "@loopyard/guard";
import { type Benchmark, elapsedMs, median, timeMs } from "./measure.ts";

const SAMPLES = 9;
const LABELLED = new URL("../../../packages/guard/labelled/tuning.jsonl", import.meta.url);

export const guarding: Benchmark = {
  name: "guarding",
  async run() {
    const lines = readFileSync(LABELLED, "utf8").trim().split("\n");
    const commands: string[] = lines.map((line) => JSON.parse(line).command);
    const locked = ["config/limits.json", "tests/**", "**/*.lock"];
    const guard = createGuard({ mode: "observe", workspace: "/workspace", locked });
    const samples = commands.map((): number[] => []);
    const starts: number[] = [];
    for (let nth = 0; nth < SAMPLES; nth += 1) {
      for (const [at, command] of commands.entries()) {
        samples[at]?.push(await elapsedMs(() => guard.judge({ kind: "command", command })));
      }
      for (let start = 0; start < 10; start += 1) {
        starts.push(timeMs(() => execFileSync("true", { stdio: "ignore" })));
      }
    }
    // The best of each, since one pause of the process would outweigh a hundred decisions.
    const decisions = samples.map((times) => Math.min(...times));
    const against = (what: string, ms: number) => ({
      what: `The guard's decision on ${what}, over starting \`true\``,
      unit: "µs",
      figure: ms * 1000,
      floor: Math.min(...starts) * 1000,
      atMost: 1,
    });
    return [
      against("the median labelled command", median(decisions)),
      against("the slowest labelled command", Math.max(...decisions)),
    ];
  },
};
