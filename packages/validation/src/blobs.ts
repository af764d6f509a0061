import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { BlobStore } from "@loopyard/contract";

/** Blobs for one command. They are on disk, since each copy of a Harbor container may be gigabytes. */
export async function passingBlobs(dir: string): Promise<BlobStore> {
  await mkdir(dir);
  return {
    async put(content) {
      const hasher = createHash("sha256");
      async function* hashed() {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) {
          hasher.update(chunk);
          yield chunk;
        }
      }
      const draft = join(dir, randomUUID());
      await writeFile(draft, hashed());
      const hash = hasher.digest("hex");
      await rename(draft, join(dir, hash));
      return hash;
    },
    has: async (hash) => existsSync(join(dir, hash)),
    read: (hash) => readFile(join(dir, hash)),
    open: async (hash) => createReadStream(join(dir, hash)),
  };
}
