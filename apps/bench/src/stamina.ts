import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { EventBody, TestGraph } from "@loopyard/contract";
import { openSandboxes, sandboxChoice } from "@loopyard/sandbox";
import { generateTask } from "@loopyard/stamina";
import { openFolderBlobs } from "@loopyard/store";
import { readTask } from "@loopyard/tasks";
import { BareTests } from "./bare-tests.ts";
import { type Comparison, elapsedMs, inScratch, median } from "./measure.ts";
import { observed, play } from "./play.ts";

const TURNS = 100;
const TURNS_PLAYED = Number(process.env.LOOPYARD_BENCH_TURNS ?? TURNS);
const SAMPLES = 3;

type Cost = Record<"ms" | "mib", number>;

async function generated(dir: string, turns: number): Promise<Cost> {
  const ms = await elapsedMs(() => generateTask(dir, { seed: 7, turns, changesPerTurn: 5 }));
  let bytes = 0;
  for (const path of await readdir(dir, { recursive: true })) {
    const stats = await stat(join(dir, path));
    if (stats.isFile()) bytes += stats.size;
  }
  return { ms, mib: bytes / 2 ** 20 };
}

async function generating(dir: string): Promise<Comparison[]> {
  const [shorts, longs]: [Cost[], Cost[]] = [[], []];
  for (let n = 0; n < SAMPLES; n++) {
    shorts.push(await generated(join(dir, `short-${n}`), TURNS));
    longs.push(await generated(join(dir, "long"), 10 * TURNS));
    await rm(join(dir, "long"), { recursive: true });
  }
  const ratio = (what: string, key: keyof Cost, unit: string) => {
    const usual = (runs: Cost[]) => median(runs.map((run) => run[key]));
    return {
      what: `${what} 1,000 turns, over 100`,
      unit,
      figure: usual(longs),
      floor: usual(shorts),
      atMost: 15,
    };
  };
  return [ratio("Generating", "ms", "ms"), ratio("The files of", "mib", "MiB")];
}

/** Each bare run follows the engine's run of the same tests, so that both meet the same machine. */
async function surviving(dir: string): Promise<Comparison[]> {
  const taskDir = join(dir, "task");
  await generated(taskDir, TURNS_PLAYED);
  const task = await readTask(taskDir);
  const bare = new BareTests(taskDir, join(dir, "bare"));
  const blobs = await openFolderBlobs(join(dir, "blobs"));
  const parts = { blobs, cacheDir: dir, installation: "bench" };
  let graph: TestGraph | undefined;
  let [bareMs, starts, gradings] = [0, 0, 0];

  async function follow(event: EventBody): Promise<void> {
    if (event.type === "trial.started") graph = event.graph;
    if (event.type === "checkpoint.graded" && event.round > 0) {
      const unit = task.units[event.round - 1];
      gradings += 1;
      // A mid-round checkpoint's results are reused at the round's end.
      if (event.kind !== "round" || !unit || !graph) return;
      await bare.add(unit, graph);
    } else if (event.type === "checkpoint.confirmed") gradings += 1;
    else return;
    await bare.run();
  }
  const sandboxes = observed(openSandboxes(sandboxChoice("local", process.env), parts), (own) => ({
    exec(command) {
      if (graph && command.script.endsWith("sh start.sh")) starts += 1;
      return own.exec(command);
    },
  }));
  const { endReason, ms, calibrationMs } = await play({
    ...{ task, sandboxes, blobs, spec: { agent: { kind: "oracle" } } },
    async follow(event) {
      bareMs += await elapsedMs(() => follow(event));
    },
  });
  if (endReason !== "resolved" || starts === 0)
    throw new Error("oracle did not survive every turn");
  const overBare = (what: string, ms: number) => ({
    what: `oracle through ${TURNS_PLAYED} turns, ${what}, over the bare test runs`,
    ...{ unit: "s", figure: ms / 1000, floor: bareMs / 1000, atMost: 1.5 },
  });
  return [
    {
      what: "Starts of the server, over checkpoints",
      unit: "times",
      figure: starts,
      floor: gradings,
      atMost: 1,
    },
    overBare("once calibrated", ms - bareMs - calibrationMs),
    overBare("with its calibration", ms - bareMs),
  ];
}

export const stamina = [inScratch("generating", generating), inScratch("surviving", surviving)];
