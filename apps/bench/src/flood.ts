// Plays one trial whose agent prints the given number of bytes, and prints its own peak memory.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sandboxChoiceSchema, type Task } from "@loopyard/contract";
import { openSandboxes, sandboxChoice } from "@loopyard/sandbox";
import { openFolderBlobs } from "@loopyard/store";
import { play } from "./play.ts";

const job = { files: [], targets: [], timeoutMs: 60_000, setupTimeoutMs: 60_000, parallel: true };
const task: Task = {
  id: "flood",
  version: "1",
  title: "Flood",
  instruction: "Print.",
  about: { tags: [] },
  environment: { image: { name: "node:22-slim" } },
  base: [],
  protect: [],
  ignore: [],
  units: [
    {
      id: "print",
      needs: [],
      layer: 0,
      requirement: "Print.",
      retires: [],
      tests: { ...job, command: "true", report: "exit-code" },
    },
  ],
};

async function flood(dir: string, kind: unknown, bytes: number): Promise<void> {
  const blobs = await openFolderBlobs(join(dir, "blobs"));
  const choice = sandboxChoice(sandboxChoiceSchema.shape.kind.parse(kind), process.env);
  const agent = { kind: "command", command: `yes | head -c ${bytes}` };
  const sandboxes = openSandboxes(choice, { blobs, cacheDir: dir, installation: "bench" });
  const { events } = await play({ task, sandboxes, blobs, spec: { agent } });
  if (!events.some((event) => event.type === "agent.exited" && event.outputBytes === bytes)) {
    throw new Error("the agent's output did not all arrive");
  }
  console.log(process.resourceUsage().maxRSS / 1024);
}

const dir = await mkdtemp(join(tmpdir(), "loopyard-bench-"));
try {
  await flood(dir, process.argv[2], Number(process.argv[3]));
} finally {
  await rm(dir, { recursive: true });
}
