// An agent's context: text for its prompts, and instruction files that are no part of its work.
import { createHash } from "node:crypto";
import { type AgentContext, type BlobHash, type BlobStore, plainFile } from "@loopyard/contract";
import { joined, section } from "@loopyard/loops";
import { readSnapshot, type Sandbox, storeSnapshot } from "@loopyard/sandbox";

const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");

/** Names the files too, since most agents look for only one name by themselves, or for none. */
export function withContext(prompt: string, context: AgentContext = {}): string {
  const paths = Object.keys(context.files ?? {}).sort();
  const listed = paths.map((path) => `- ${path}`).join("\n");
  const further = section(
    "Further instructions",
    context.prompt?.trim(),
    listed && `Read and follow these files:\n\n${listed}`,
  );
  return further ? joined(prompt.trimEnd(), further) : prompt;
}

/** Writes the files afresh, but for those that the agent has made its own by changing them. */
export async function layContext(
  sandbox: Sandbox,
  { files }: AgentContext = {},
  blobs: BlobStore,
  snapshot: BlobHash,
): Promise<void> {
  if (!files) return;
  const changed = new Set((await readSnapshot(blobs, snapshot)).map(({ path }) => path));
  const untouched = Object.entries(files).filter(([path]) => !changed.has(path));
  await sandbox.put(
    "workspace",
    untouched.map(([path, text]) => plainFile(path, text)),
  );
}

/**
 * A sandbox whose snapshots leave out each file for as long as it is as it was given. To leave out
 * the path altogether would lose the work of an agent whose task is to change that file.
 */
export function hidingContext(
  sandbox: Sandbox,
  { files }: AgentContext = {},
  blobs: BlobStore,
): Sandbox {
  if (!files) return sandbox;
  const given = new Map(Object.entries(files).map(([path, text]) => [path, sha256(text)]));
  const { whole } = sandbox;

  async function unchanged(): Promise<string[]> {
    const paths = [];
    for (const [path, text] of Object.entries(files ?? {})) {
      const found = await sandbox.get("workspace", path, Buffer.byteLength(text));
      if (found instanceof Uint8Array && sha256(found) === given.get(path)) paths.push(path);
    }
    return paths;
  }

  return {
    ...sandbox,
    whole: whole && {
      ...whole,
      copy: async (apart) => whole.copy([...apart, ...(await unchanged())]),
    },
    async snapshot(selection) {
      const taken = await sandbox.snapshot(selection);
      if (selection.root !== "workspace") return taken;
      const entries = (await readSnapshot(blobs, taken.hash)).filter(
        (entry) => entry.type !== "file" || entry.hash !== given.get(entry.path),
      );
      return { ...taken, hash: await storeSnapshot(blobs, entries) };
    },
  };
}
