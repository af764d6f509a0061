// The files of a container with no sidecar: the engine's archive calls, `rm` and `head`.
import { messageOf } from "@loopyard/contract";
import { extract } from "tar-stream";
import type { Files } from "../backend.ts";
import { collect } from "../bytes.ts";
import { quote } from "../shell.ts";
import { ancestorsOf, parentOf } from "../tree/names.ts";
import { timeAfter, type Write } from "../tree/write.ts";
import { type Container, ENGINE_DEADLINE_MS } from "./container.ts";
import { statusOf } from "./engine.ts";
import { chore, exec, NOT_FOUND } from "./exec.ts";
import type { Layout } from "./layout.ts";
import { REAL_FOLDERS } from "./scripts.ts";
import { type TarMember, tarOf } from "./tar.ts";

const RM_ARGUMENTS_BYTES = 50_000;
const NO_FILE = 3;

/** Deletions, and then what one archive can hold. */
interface Batch {
  deletes: string[];
  members: TarMember[];
  folders: Set<string>;
}

/** Each folder on the way gets a member of its own, which replaces a link and so is not led off. */
export function batchesOf(root: string, writes: readonly Write[]): Batch[] {
  const batches: Batch[] = [];
  for (const write of writes) {
    const path = `${root}/${write.path}`;
    let batch = batches.at(-1);
    // The engine returns to an archive's folders at its end, and fails if one has been replaced.
    const clashes =
      write.type === "delete"
        ? batch?.members.length
        : write.type !== "dir" && batch?.folders.has(path);
    if (!batch || clashes) {
      batch = { deletes: [], members: [], folders: new Set() };
      batches.push(batch);
    }
    if (write.type === "delete") {
      batch.deletes.push(write.path);
      continue;
    }
    for (const folder of [root, ...ancestorsOf(write.path).map((above) => `${root}/${above}`)]) {
      if (!batch.folders.has(folder)) batch.members.push({ type: "dir", path: folder.slice(1) });
      batch.folders.add(folder);
    }
    if (write.type === "dir") batch.folders.add(path);
    batch.members.push({ ...write, path: path.slice(1) });
  }
  return batches;
}

function realCheck(root: string, path: string): string {
  const folders = [root, ...ancestorsOf(path).map((folder) => `${root}/${folder}`)];
  return `real ${folders.map(quote).join(" ")}`;
}

export function deleteScript(root: string, paths: string[]): string {
  const calls: { first: string; words: string }[] = [];
  for (const path of paths) {
    const last = calls.at(-1);
    const word = ` ${quote(`${root}/${path}`)}`;
    const isSibling = last && parentOf(last.first) === parentOf(path);
    if (isSibling && last.words.length < RM_ARGUMENTS_BYTES) last.words += word;
    else calls.push({ first: path, words: word });
  }
  const lines = calls.map(
    ({ first, words }) => `! ${realCheck(root, first)} || rm -rf${words} || exit`,
  );
  return [REAL_FOLDERS, ...lines].join("\n");
}

export async function readArchived(container: Container, path: string, maxBytes: number) {
  const archive = await container.handle.getArchive({ path }).catch(async (error) => {
    const isMissing = statusOf(error) === 404 || /not a directory|too many/i.test(messageOf(error));
    if (!isMissing) throw error;
    // A missing container gives the same status as a missing file.
    await container.handle.inspect();
  });
  if (!archive) return undefined;
  const members = extract();
  archive.on("error", (error) => members.destroy(error)).pipe(members as NodeJS.WritableStream);
  try {
    for await (const member of members) {
      if (member.header.type !== "file") return undefined;
      if ((member.header.size ?? 0) > maxBytes) return "too-large";
      return await collect(member as AsyncIterable<Uint8Array>);
    }
    return undefined;
  } finally {
    (archive as NodeJS.ReadableStream & { destroy(): void }).destroy();
  }
}

/** Much quicker than an archive call, where a wrapper is waiting. False if the image cannot. */
async function readPrinted(container: Container, root: string, path: string, maxBytes: number) {
  const file = quote(`${root}/${path}`);
  const script = `${REAL_FOLDERS}
${realCheck(root, path)} && [ -f ${file} ] && [ ! -L ${file} ] || exit ${NO_FILE}
command -p head -c ${maxBytes + 1} ${file}`;
  const limits = { keepBytes: maxBytes + 1, timeoutMs: ENGINE_DEADLINE_MS };
  const { exitCode, stdout } = await exec(container, { script, cwd: "/", asRoot: true, ...limits });
  if (exitCode === NO_FILE) return undefined;
  return exitCode === 0 && (stdout.length > maxBytes ? "too-large" : stdout);
}

/** `isUsed` tells whether a command has run, and so may have replaced `rm` or `head` itself. */
export function archiveFiles(container: Container, layout: Layout, isUsed: () => boolean): Files {
  const written = new Map<string, { size: number; seconds: number }>();

  function stamped(member: TarMember): TarMember {
    if (member.type !== "file") return member;
    const seconds = timeAfter(written.get(member.path), member.size);
    written.set(member.path, { size: member.size, seconds });
    return { ...member, seconds };
  }

  async function remove(root: string, paths: string[]): Promise<void> {
    const { exitCode, stderr } = await chore(container, deleteScript(root, paths), true);
    if (exitCode === 0 || (exitCode === NOT_FOUND && isUsed())) return;
    throw new Error(`Could not delete from ${root}: ${stderr.trim()}`);
  }

  return {
    async write(root, writes) {
      for (const { deletes, members } of batchesOf(layout.paths[root], writes)) {
        if (deletes.length > 0) await remove(layout.paths[root], deletes);
        // The root's own mode and owner are graded too.
        if (layout.whole) members.shift();
        if (members.length === 0) continue;
        await container.handle.putArchive(tarOf(members.map(stamped), layout.user), { path: "/" });
      }
    },
    async get(root, path, maxBytes) {
      if (container.reusesWrappers && !isUsed()) {
        const content = await readPrinted(container, layout.paths[root], path, maxBytes);
        if (content !== false) return content;
      }
      // The engine follows links on the way to a file.
      if (path.includes("/")) {
        const script = `${REAL_FOLDERS}\n${realCheck(layout.paths[root], path)}`;
        if ((await chore(container, script, true)).exitCode === 1) return undefined;
      }
      return readArchived(container, `${layout.paths[root]}/${path}`, maxBytes);
    },
  };
}
