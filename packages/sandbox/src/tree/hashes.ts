import { createHash } from "node:crypto";
import { readChunks } from "./read.ts";
import type { Sighting } from "./sighting.ts";

/** The hashes of a root's files, each read again only when it may have changed. */
export class Hashes {
  readonly #root: string;
  readonly #known = new Map<string, { stamp: string; hash: string }>();

  constructor(root: string) {
    this.#root = root;
  }

  known({ path, stamp }: Sighting): string | undefined {
    const known = this.#known.get(path);
    return known?.stamp === stamp ? known.hash : undefined;
  }

  async read(seen: Sighting): Promise<string> {
    const { path, size, stamp } = seen;
    const isSettled = seen.isSettledAt(Date.now());
    const digest = createHash("sha256");
    let read = 0;
    for await (const chunk of readChunks(this.#root, path, size)) {
      digest.update(chunk);
      read += chunk.length;
    }
    const hash = digest.digest("hex");
    if (isSettled && read === size) this.#known.set(path, { stamp, hash });
    return hash;
  }

  forget(paths: Iterable<string>): void {
    for (const path of paths) this.#known.delete(path);
  }
}
