// What one checkpoint costs in a large workspace.
import type { Sandbox } from "@loopyard/sandbox";
import { workspaceFiles } from "../large-task.ts";
import { type Comparison, median } from "../measure.ts";
import { observed, play } from "../play.ts";
import { Baseline } from "./baseline.ts";
import { onDocker, type Rig } from "./rig.ts";

const SAMPLES = 5;
const MEAN_BYTES = 4096;
/** Makes an edit, and rests until a second after it is told of the verdict. */
const AGENT = `for n in $(seq ${SAMPLES}); do
  echo $n >answer
  until [ -e ~/graded-$n ]; do sleep 0.5; done
  sleep 1
done`;
const CHECK = "test -s answer";

export function largeTask(rig: Rig, files: number) {
  const test = { command: "sh {files}", report: "exit-code" };
  return rig.task({ test, units: [{ id: "a" }] }, [
    ["units/a/requirement.md", "Write an answer."],
    ["units/a/tests/check.sh", CHECK],
    ["units/a/solution/answer", "0"],
    ["base/answer", ""],
    ...workspaceFiles(files - 1, MEAN_BYTES),
  ]);
}

async function overhead(rig: Rig, files: number, atMost: number): Promise<Comparison> {
  const task = await largeTask(rig, files);
  const ours: number[] = [];
  let began = 0;
  let agent: Sandbox | undefined;
  await play({
    task,
    blobs: rig.blobs,
    sandboxes: observed(rig.sandboxes, (sandbox) => ({
      snapshot(selection) {
        [agent, began] = [sandbox, performance.now()];
        return sandbox.snapshot(selection);
      },
    })),
    spec: { agent: { kind: "command", command: AGENT }, limits: { time: "10m" } },
    async follow(event) {
      if (event.type !== "checkpoint.graded" || event.kind !== "change") return;
      ours.push(performance.now() - began);
      await agent?.put("home", [{ type: "dir", path: `graded-${ours.length}` }]);
    },
  });
  if (ours.length !== SAMPLES) throw new Error(`${ours.length} of ${SAMPLES} edits were graded`);

  const baseline = await Baseline.start(rig, task, `echo '${CHECK}' >/check.sh`);
  const theirs = [];
  for (let n = 1; n <= SAMPLES; n++) {
    await baseline.agent.sh(`echo ${n} >answer`);
    theirs.push(await baseline.checkpoint(["sh /check.sh"]));
  }
  if (!theirs.every(({ passed }) => passed[0])) throw new Error("the baseline's test failed");
  const bareMs = median(theirs.map(({ testMs }) => testMs));
  return {
    what: `From a snapshot to its verdict, less the tests, at ${files.toLocaleString("en")} files, over the baseline`,
    unit: "ms",
    figure: median(ours) - bareMs,
    floor: median(theirs.map(({ ms }) => ms)) - bareMs,
    atMost,
  };
}

export const checkpointing = onDocker("checkpointing", async (rig) => [
  await overhead(rig, 10_000, 1 / 10),
  await overhead(rig, 38_800, 1 / 20),
]);
