import { type BlobStore, Fault } from "@loopyard/contract";
import pLimit from "p-limit";
import type { Backend } from "./backend.ts";
import { faulting } from "./faults.ts";
import type { Root, Sandbox } from "./sandbox.ts";
import { snapshotter } from "./snapshot/capture.ts";
import { readSnapshot, without } from "./snapshot/manifest.ts";
import { checkPath } from "./tree/names.ts";
import type { Write } from "./tree/write.ts";
import { writesOfChanges, writesOfSnapshot } from "./writes.ts";

function unwatched(): never {
  throw new Fault("infrastructure", "Only an agent's sandbox has snapshots and a tunnel");
}

/** The behaviour that all providers share, on top of what differs between them. */
export function assemble(backend: Backend, blobs: BlobStore): Sandbox {
  const { watcher } = backend;
  const snapshot = watcher ? snapshotter(backend, watcher, blobs) : unwatched;
  // A snapshot must not see half of a put.
  const inTurn = pLimit(1);
  let destroyed = false;
  let removal: Promise<void> | undefined;

  /** Within `together`: the writes to the workspace that have yet to be made. */
  let held: Write[][] | undefined;

  const writeNow = async (root: Root, writes: Write[]) => {
    if (writes.length > 0) await backend.files.write(root, writes);
  };
  const flush = () => writeNow("workspace", held?.splice(0).flat() ?? []);
  const whileAlive = <Result>(work: () => Promise<Result>, signal?: AbortSignal) =>
    faulting(() => {
      if (destroyed) throw new Fault("infrastructure", "The sandbox has been destroyed");
      return work();
    }, signal);
  const use = <Result>(work: () => Promise<Result>, signal?: AbortSignal) =>
    whileAlive(() => (held ? flush().then(work) : work()), signal);
  const useInTurn = <Result>(work: () => Promise<Result>) => inTurn(() => use(work));
  const write = (root: Root, writesOf: () => Promise<Write[]>) =>
    inTurn(() =>
      whileAlive(async () => {
        const writes = await writesOf();
        if (held && root === "workspace") held.push(writes);
        else await writeNow(root, writes);
      }),
    );

  const whole = backend.whole?.(blobs);

  return {
    paths: backend.paths,
    whole: whole && {
      copy: (apart) => useInTurn(() => whole.copy(apart)),
      restore: (hash) => useInTurn(() => whole.restore(hash)),
      read: (path, maxBytes) => use(() => whole.read(path, maxBytes)),
    },
    exec: (command) => use(() => backend.exec(command), command.signal),
    put: (root, changes) => write(root, async () => writesOfChanges(changes)),
    async together(work) {
      held = [];
      try {
        await work();
        await inTurn(() => whileAlive(flush));
      } finally {
        held = undefined;
      }
    },
    place: (folder, files) =>
      useInTurn(() => {
        if (backend.place) return backend.place(folder, writesOfChanges(files));
        throw new Fault("task", `The task needs files at ${folder}: use the docker sandbox`);
      }),
    get: (root, path, maxBytes) =>
      use(() => {
        checkPath(path);
        return backend.files.get(root, path, maxBytes);
      }),
    fingerprint: (selection) => use(() => (watcher ?? unwatched()).fingerprint(selection)),
    awaitEdit: (selection, known, signal) =>
      use(() => (watcher ?? unwatched()).awaitEdit(selection, known, signal), signal),
    snapshot: (selection) => useInTurn(() => snapshot(selection)),
    originals: (paths) => use(() => (watcher ?? unwatched()).originals(paths)),
    restore: (root, hash, except = []) =>
      write(root, async () => {
        const entries = without(await readSnapshot(blobs, hash), except);
        return writesOfSnapshot(backend.links?.restored(root, entries) ?? entries, blobs);
      }),
    freePort: () => use(() => backend.freePort()),
    isListening: (port) => use(() => backend.isListening(port)),
    tunnel: (accept) => use(() => (backend.tunnel ?? unwatched)(accept)),
    halt: () => removal ?? faulting(() => backend.halt()),
    destroy() {
      destroyed = true;
      removal ??= faulting(() => backend.destroy()).catch((error) => {
        removal = undefined;
        throw error;
      });
      return removal;
    },
  };
}
