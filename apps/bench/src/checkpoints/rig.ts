import { join } from "node:path";
import type { BlobStore, Task } from "@loopyard/contract";
import {
  connectDocker,
  dockerProblem,
  openSandboxes,
  type SandboxProvider,
  sandboxChoice,
} from "@loopyard/sandbox";
import { openFolderBlobs } from "@loopyard/store";
import { readTask } from "@loopyard/tasks";
import { type Benchmark, type Comparison, inScratch } from "../measure.ts";
import { type Files, writeTask } from "../task-folder.ts";
import { type Docker, PlainContainer } from "./plain-container.ts";

/** The baseline needs git. */
const ENVIRONMENT = {
  image: "node:22-slim",
  install: "command -v git || (apt-get update && apt-get install --yes git)",
};

/** Docker, as both Loopyard and what it is compared with use it. */
export interface Rig {
  dir: string;
  blobs: BlobStore;
  sandboxes: SandboxProvider;
  /** Writes and reads a task folder, and prepares its image. */
  task(settings: object, files: Files): Promise<Task>;
  /** A container of the task's image, which is removed with the rig. */
  plain(task: Task): Promise<PlainContainer>;
}

async function withRig(dir: string, run: (rig: Rig) => Promise<Comparison[]>) {
  const choice = sandboxChoice("docker", process.env);
  const problem = await dockerProblem(choice);
  if (problem) throw new Error(`This benchmark needs Docker. ${problem}`);
  const docker: Docker = (await connectDocker(choice)).patient;
  const blobs = await openFolderBlobs(join(dir, "blobs"));
  const sandboxes = openSandboxes(choice, { blobs, cacheDir: dir, installation: "bench" });
  const imageOf = ({ environment, base }: Task) =>
    sandboxes.prepare({ ...environment, base }, new AbortController().signal);
  const containers: PlainContainer[] = [];
  let tasks = 0;
  try {
    return await run({
      ...{ dir, blobs, sandboxes },
      async task(settings, files) {
        const folder = join(dir, `task-${++tasks}`);
        const task = await readTask(
          writeTask(folder, { environment: ENVIRONMENT, ...settings }, files),
        );
        await imageOf(task);
        return task;
      },
      async plain(task) {
        const container = await PlainContainer.start(docker, (await imageOf(task)).id);
        containers.push(container);
        return container;
      },
    });
  } finally {
    await Promise.all(containers.map((container) => container.remove()));
  }
}

export const onDocker = (name: string, run: (rig: Rig) => Promise<Comparison[]>): Benchmark =>
  inScratch(name, (dir) => withRig(dir, run));
