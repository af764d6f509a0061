// Brings the task and the trials' last snapshots from the service to this machine.
import {
  ApiError,
  type BlobStore,
  type Client,
  type Ensemble,
  InputError,
  type Task,
} from "@loopyard/contract";
import { EMPTY_SNAPSHOT, readSnapshot } from "@loopyard/sandbox";
import { unpackTask } from "@loopyard/tasks";
import pLimit from "p-limit";
import { bundledTask } from "../find-task.ts";

/** They are held in memory. */
const MAX_PROGRAM_BYTES = 2 * 2 ** 30;
const DOWNLOADS_AT_ONCE = 8;

const explaining = (what: string) => (error: unknown) => {
  if (!(error instanceof ApiError && [403, 404, 410].includes(error.problem.status))) throw error;
  throw new InputError(`${what}: ${error.message}`);
};

/** The very version that the trials were graded on. */
export async function fetchTask(
  client: Client,
  { task: id, taskVersion }: Ensemble,
): Promise<{ task: Task; isBundled: boolean; dispose?(): Promise<void> }> {
  const task = (await bundledTask(id))?.folder?.task;
  if (task?.version === taskVersion) return { task, isBundled: true };
  const stored = await client.ensembles
    .taskBundle(`${id}@${taskVersion}`, unpackTask)
    .catch(explaining(`a vote runs on the image of ${id}, and so needs the task itself`));
  return { ...stored, isBundled: false };
}

export async function fetchPrograms(
  client: Client,
  { members }: Ensemble,
  blobs: BlobStore,
  signal: AbortSignal,
): Promise<void> {
  const fetched = new Set([EMPTY_SNAPSHOT]);
  let bytes = 0;
  async function store(hash: string, download: () => Promise<Uint8Array>) {
    signal.throwIfAborted();
    if ((await blobs.put(await download())) !== hash) throw new Error(`blob ${hash} is damaged`);
  }
  async function fetchOne(id: string, snapshot: string) {
    if (fetched.has(snapshot)) return;
    fetched.add(snapshot);
    await store(snapshot, () => client.blob(id, snapshot));
    const wanted: string[] = [];
    for (const entry of await readSnapshot(blobs, snapshot)) {
      if (entry.type !== "file" || fetched.has(entry.hash)) continue;
      fetched.add(entry.hash);
      wanted.push(entry.hash);
      bytes += entry.size;
    }
    if (bytes > MAX_PROGRAM_BYTES) {
      throw new InputError(`the trials' files come to over ${MAX_PROGRAM_BYTES / 2 ** 30} GiB`);
    }
    await pLimit(DOWNLOADS_AT_ONCE).map(wanted, (hash) =>
      store(hash, () => client.ensembles.snapshotFile(id, snapshot, hash)),
    );
  }
  for (const { id, name, snapshot } of members) {
    await fetchOne(id, snapshot).catch(explaining(`the program of ${name} cannot be had`));
  }
}
