// A small task, and agents whose scores show whether each round was played once, from its boundary.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { seeded } from "./random.js";

export const TASK = "tally";
const ROUNDS = 3;

const NEEDS = { a: [], b: [], c: ["a"], d: ["b", "c"] };
const UNITS = Object.keys(NEEDS);

/** A unit passes while its file holds one line. */
const testOf = (unit) => `echo 1..2
[ -e ${unit}.txt ] && echo "ok 1 - exists" || echo "not ok 1 - exists"
[ "$(cat ${unit}.txt)" = done ] && echo "ok 2 - once" || echo "not ok 2 - once"
`;

/** Returns the task as a gzipped tar. */
export function packTask(dir) {
  const settings = {
    format: 1,
    title: "A tally",
    instruction: "Write each unit's file once.",
    environment: { image: "node:22-slim", cpus: 0.5, memory: "256m" },
    test: { command: "sh {files}", report: "tap" },
    units: UNITS.map((id) => ({ id, needs: NEEDS[id] })),
  };
  const files = UNITS.flatMap((unit) => [
    [`units/${unit}/requirement.md`, `Write "done" to ${unit}.txt.\n`],
    [`units/${unit}/tests/test/${unit}.sh`, testOf(unit)],
    [`units/${unit}/solution/${unit}.txt`, "done\n"],
  ]);
  for (const [name, text] of [["task.yaml", JSON.stringify(settings)], ...files]) {
    const path = join(dir, TASK, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return execFileSync("tar", ["-czf", "-", "-C", dir, TASK]);
}

/**
 * Appends, so an edit that survives from a void round fails a test. It counts its rounds in its
 * home, so a home that is lost or stale makes it play the wrong one.
 */
const SCRIPT = `
echo round >> "$HOME/rounds"
for step in $(printenv "ROUND_$(($(wc -l < "$HOME/rounds")))"); do
  unit=\${step#?}
  case $step in
    +*) echo done >> "$unit.txt"; mkdir -p .loopyard/done; touch ".loopyard/done/$unit" ;;
    -*) rm -f "$unit.txt" ;;
  esac
  sleep 0.3
done`;

/** The first is resolved after mending a regression, and the second ends with one. */
const FIXED_PLANS = [
  ["+a +b", "-a +c", "+a +d"],
  ["+a +c", "+b", "-c"],
];

function randomPlan(random) {
  const written = new Set();
  const toggle = (unit) => (written.delete(unit) ? `-${unit}` : written.add(unit) && `+${unit}`);
  return Array.from({ length: ROUNDS }, () =>
    random
      .shuffled(UNITS)
      .slice(0, 1 + random.below(3))
      .map(toggle)
      .join(" "),
  );
}

export function makeAgents(seed, count) {
  return Array.from({ length: count }, (_, index) => {
    const plan = FIXED_PLANS[index] ?? randomPlan(seeded(seed, "agent", index));
    return {
      kind: "command",
      name: `agent-${index + 1}`,
      command: SCRIPT,
      env: Object.fromEntries(plan.map((steps, round) => [`ROUND_${round + 1}`, steps])),
      loop: { policy: ["continuation", "ralph", "goal"][index % 3], rounds: ROUNDS },
    };
  });
}
