// A whole trial beside its floor: the same test commands at every checkpoint, bare.
import { quote } from "@loopyard/sandbox";
import type { Comparison } from "../measure.ts";
import { observed, play } from "../play.ts";
import type { Files } from "../task-folder.ts";
import { onDocker, type Rig } from "./rig.ts";

const UNITS = Number(process.env.LOOPYARD_BENCH_UNITS ?? 100);
const BRANCHES = 3;
const TEST_MS = 100;

const solution = (n: number) => `exports.value = ${n};\n`;

/** It works for what is left of `TEST_MS` by the processor's clock, so a busy machine slows it. */
const test = (n: number) => `const { value } = require("../src/u${n}.js");
const spentMs = ({ user, system } = process.cpuUsage()) => (user + system) / 1000;
while (spentMs() < ${TEST_MS});
console.log(\`1..1\\n\${value === ${n} ? "ok" : "not ok"} 1 - u${n}\`);
process.exitCode = value === ${n} ? 0 : 1;
`;

async function wholeTrial(rig: Rig): Promise<Comparison[]> {
  const numbers = Array.from({ length: UNITS }, (_, n) => n);
  const units = numbers.map((n) => ({
    id: `u${n}`,
    needs: n < BRANCHES ? [] : [`u${n - BRANCHES}`],
  }));
  const files: Files = numbers.flatMap((n): [string, string][] => [
    [`base/src/u${n}.js`, ""],
    [`units/u${n}/requirement.md`, `Export ${n}.`],
    [`units/u${n}/solution/src/u${n}.js`, solution(n)],
    [`units/u${n}/tests/test/u${n}.js`, test(n)],
  ]);
  const task = await rig.task({ test: { command: "node {files}", report: "tap" }, units }, files);

  /** The commands of each checkpoint that ran any. The nth has n units solved. */
  const checkpoints: string[][] = [];
  let [commands, calibrating]: [string[], string[]] = [[], []];
  const { endReason, ms, calibrationMs } = await play({
    task,
    blobs: rig.blobs,
    sandboxes: observed(rig.sandboxes, (sandbox) => ({
      exec(command) {
        commands.push(command.script);
        return sandbox.exec(command);
      },
    })),
    spec: { agent: { kind: "oracle", stepwise: true } },
    follow({ type }) {
      if (type === "trial.started") calibrating = commands;
      if (type === "checkpoint.graded" && commands.length > 0) checkpoints.push(commands);
      if (type === "checkpoint.graded" || type === "trial.started") commands = [];
    },
  });
  if (endReason !== "resolved" || checkpoints.length !== UNITS + 1) {
    throw new Error(`oracle ended ${endReason} after ${checkpoints.length} checkpoints`);
  }

  // Afterwards, so that none of the engine's own work can slow the floor.
  const bare = await rig.plain(task);
  await bare.sh("mkdir test");
  for (const n of numbers) await bare.sh(`printf %s ${quote(test(n))} >test/u${n}.js`);
  let bareMs = 0;
  for (const [solved, due] of checkpoints.entries()) {
    if (solved > 0)
      await bare.sh(`printf %s ${quote(solution(solved - 1))} >src/u${solved - 1}.js`);
    const { ms, passed } = await bare.test(due);
    if (passed.filter(Boolean).length !== solved)
      throw new Error("the floor's tests went otherwise");
    bareMs += ms;
  }
  const bareCalibrationMs = (await bare.test(calibrating)).ms;
  const overFloor = (what: string, ms: number, floorMs: number) => ({
    what: `oracle through ${UNITS} units, ${what}, over the floor`,
    ...{ unit: "s", figure: ms / 1000, floor: floorMs / 1000, atMost: 1.25 },
  });
  return [
    overFloor("once calibrated", ms - calibrationMs, bareMs),
    overFloor("with its calibration", ms, bareMs + bareCalibrationMs),
  ];
}

export const grading = onDocker("grading", wholeTrial);
