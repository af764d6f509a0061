// How long an agent that keeps editing is held still.
import type { Comparison } from "../measure.ts";
import { observed, play } from "../play.ts";
import { onDocker, type Rig } from "./rig.ts";
import { largeTask } from "./verdict.ts";

const SECONDS = 120;
/** A gap that the agent's own timer of 2 ms cannot account for. */
const STALL_MS = 20;

/**
 * It rests for anything up to two seconds, so that some rests are taken for a pause in editing just
 * as they end. Its own clock counts every stall, whatever the cause.
 */
const AGENT = `node -e '
const began = performance.now();
let [last, due, stalled, edits] = [began, began, 0, 0];
setInterval(() => {
  const now = performance.now();
  if (now - last > ${STALL_MS}) stalled += now - last;
  if (now >= due) {
    fs.writeFileSync("answer", String(++edits));
    due = now + ((edits * 617) % 2000);
  }
  last = now;
  if (now - began < ${SECONDS * 1000}) return;
  console.log(stalled);
  process.exit();
}, 2)'`;

async function paused(rig: Rig): Promise<Comparison[]> {
  let stalledMs = Number.NaN;
  const { events } = await play({
    task: await largeTask(rig, 10_000),
    blobs: rig.blobs,
    sandboxes: observed(rig.sandboxes, (sandbox, { role }) => ({
      async exec(command) {
        const result = await sandbox.exec(command);
        if (role === "agent") stalledMs = Number.parseFloat(Buffer.from(result.stdout).toString());
        return result;
      },
    })),
    spec: { agent: { kind: "command", command: AGENT }, loop: { policy: "single" } },
  });
  const graded = events.filter((one) => one.type === "checkpoint.graded" && one.kind === "change");
  if (graded.length < 5) throw new Error(`only ${graded.length} snapshots were graded meanwhile`);
  return [
    {
      what: `Stalls of an agent that keeps editing 10,000 files, through ${graded.length} checkpoints, over its time`,
      ...{ unit: "s", figure: stalledMs / 1000, floor: SECONDS, atMost: 0.02 },
    },
  ];
}

export const pausing = onDocker("pausing", paused);
