// Every trial of a task reads the same starting files, and the first read costs it a container.
import type { Image, Sandbox, SandboxProvider } from "@loopyard/sandbox";
import { LRUCache } from "lru-cache";
import { MIB } from "./unmeasurable.ts";

type Found = Awaited<ReturnType<Sandbox["get"]>>;

/** About what an entry takes besides its key and content. */
const ENTRY_BYTES = 256;

const remembered = new LRUCache<string, { content: Uint8Array | undefined }>({
  maxSize: 64 * MIB,
  sizeCalculation: ({ content }, key) => ENTRY_BYTES + key.length + (content?.length ?? 0),
});

/** Calls `read` unless this process remembers the answer. Nobody may change the bytes. */
export async function startingFile(
  { sandboxes, image }: { sandboxes: SandboxProvider; image: Image },
  path: string,
  maxBytes: number,
  read: () => Promise<Found>,
): Promise<Found> {
  // Only Docker names an image by its content.
  if (sandboxes.kind !== "docker") return read();
  const key = `${image.id} ${path}`;
  const known = remembered.get(key);
  if (known) return (known.content?.length ?? 0) > maxBytes ? "too-large" : known.content;
  const content = await read();
  // A copy, since a slice would keep all of a larger buffer.
  if (content !== "too-large") remembered.set(key, { content: content && new Uint8Array(content) });
  return content;
}
