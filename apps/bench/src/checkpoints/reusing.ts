// What declared `inputs` save, and that they change no result.
import type { TestResult } from "@loopyard/contract";
import type { Comparison } from "../measure.ts";
import { observed, play } from "../play.ts";
import type { Files } from "../task-folder.ts";
import { Baseline } from "./baseline.ts";
import { onDocker, type Rig } from "./rig.ts";

const UNITS = 318;
const CHECKPOINTS = 100;
const BRANCHES = 12;
const TEST_SECONDS = 0.02;

const numbers = Array.from({ length: UNITS }, (_, n) => n);
const needsOf = (n: number) => (n < BRANCHES ? [] : [n - BRANCHES]);
const inputsOf = (n: number) => [n, ...needsOf(n)].map((own) => `src/u${own}`);

const test = (n: number) =>
  `sleep ${TEST_SECONDS}; for file in ${inputsOf(n).join(" ")}; do read -r word <$file && [ $word = right ] || exit 1; done`;

/** Solves the next units. Every fifth round also breaks a finished one, which the next mends. */
const EDIT = `r=$LOOPYARD_ROUND; done=$(((r - 1) * ${UNITS} / ${CHECKPOINTS}))
for n in $(seq $done $((r * ${UNITS} / ${CHECKPOINTS} - 1))); do echo right >src/u$n; done
case $((r % 5)) in 3) echo wrong >src/u$r ;; 4) echo right >src/u$((r - 1)) ;; esac`;

async function reuse(rig: Rig): Promise<Comparison[]> {
  const units = numbers.map((n) => ({
    id: `u${n}`,
    needs: needsOf(n).map((need) => `u${need}`),
    test: { inputs: inputsOf(n) },
  }));
  const files: Files = numbers.flatMap((n): [string, string][] => [
    [`base/src/u${n}`, "missing\n"],
    [`units/u${n}/requirement.md`, "Write the word."],
    [`units/u${n}/solution/src/u${n}`, "right\n"],
    [`units/u${n}/tests/test/u${n}.sh`, test(n)],
  ]);
  const task = await rig.task(
    { test: { command: "sh {files}", report: "exit-code" }, units },
    files,
  );

  const latest = new Map<string, TestResult["status"]>();
  /** Each released unit's result at each round's end. */
  const trace: (typeof latest)[] = [];
  // The time in which any test command is running, Docker's share included.
  let [testMs, running, since, isCounted] = [0, 0, 0, false];
  await play({
    task,
    blobs: rig.blobs,
    sandboxes: observed(rig.sandboxes, (sandbox, { role }) => ({
      async exec(command) {
        if (role !== "grader" || !isCounted) return sandbox.exec(command);
        if (running++ === 0) since = performance.now();
        const result = await sandbox.exec(command);
        if (--running === 0) testMs += performance.now() - since;
        return result;
      },
    })),
    spec: {
      agent: { kind: "command", command: EDIT },
      loop: { rounds: CHECKPOINTS },
      checkpoint: "round",
    },
    follow(event) {
      if (event.type === "trial.started") isCounted = true;
      if (event.type !== "checkpoint.graded") return;
      for (const { unit, status } of event.results) latest.set(unit, status);
      trace[event.round] = new Map(latest);
    },
  });
  if (trace.length !== CHECKPOINTS + 1 || latest.size !== UNITS) {
    throw new Error(`${trace.length} checkpoints released ${latest.size} units`);
  }

  const placed = numbers.map((n) => `echo '${test(n)}' >/test/u${n}.sh`);
  const baseline = await Baseline.start(rig, task, ["mkdir /test", ...placed].join("\n"));
  let baselineMs = 0;
  for (const [round, results] of trace.entries()) {
    if (round > 0) await baseline.agent.sh(`LOOPYARD_ROUND=${round}; ${EDIT}`);
    const { testMs, passed } = await baseline.checkpoint(numbers.map((n) => `sh /test/u${n}.sh`));
    baselineMs += testMs;
    for (const [unit, status] of results) {
      if (passed[Number(unit.slice(1))] === (status === "passed")) continue;
      throw new Error(`${unit} has ${status} after round ${round}, and the baseline disagrees`);
    }
  }
  return [
    {
      what: `Test time of ${UNITS} units with inputs through ${CHECKPOINTS} checkpoints, over the baseline's`,
      ...{ unit: "s", figure: testMs / 1000, floor: baselineMs / 1000, atMost: 1 / 5 },
    },
  ];
}

export const reusing = onDocker("reusing", reuse);
