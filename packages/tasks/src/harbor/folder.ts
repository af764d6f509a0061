import type { FileEntry } from "@loopyard/contract";
import { MAX_REQUIREMENT_BYTES, MAX_TREE_BYTES } from "../limits.ts";
import { mistakeAt } from "../mistakes.ts";
import { decodeText, withoutMark } from "../text.ts";
import { bytesWithin } from "../tree/content.ts";
import { treeHash } from "../tree/tree.ts";

/** A Harbor task's files. Those that are read as text are versioned as that text. */
export class Folder {
  readonly #entries: Map<string, FileEntry>;

  constructor(entries: readonly FileEntry[]) {
    this.#entries = new Map(entries.map((entry) => [entry.path, entry]));
  }

  has(path: string): boolean {
    return this.#entries.has(path);
  }

  /** What a folder holds, by paths from that folder. Nothing if it is absent. */
  part(folder: string): FileEntry[] {
    const prefix = `${folder}/`;
    if ((this.#entries.get(folder)?.type ?? "dir") !== "dir") {
      throw mistakeAt(folder, "must be a folder, not a link or a file");
    }
    return [...this.#entries.values()]
      .filter(({ path }) => path.startsWith(prefix))
      .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  }

  async text(path: string): Promise<string> {
    const bytes = await bytesWithin(path, this.#entries.get(path), MAX_REQUIREMENT_BYTES);
    const text = decodeText(bytes, path);
    this.setText(path, text);
    return text;
  }

  setText(path: string, text: string): void {
    this.#entries.set(path, { type: "file", path, mode: 0o644, content: Buffer.from(text) });
  }

  /** Makes a script runnable however it was saved. False if there is none. */
  async readyScript(path: string): Promise<boolean> {
    if (!this.has(path)) return false;
    const bytes = await bytesWithin(path, this.#entries.get(path), MAX_TREE_BYTES);
    const source = withoutMark(bytes).toString("latin1");
    // A script that was saved with plain line ends may well mean a CR in a here-document.
    const plain = /^[^\n]*\r\n/.test(source) ? source.replaceAll("\r\n", "\n") : source;
    const content = Buffer.from(plain, "latin1");
    this.#entries.set(path, { type: "file", path, mode: 0o755, content });
    return true;
  }

  version(): string {
    return treeHash([...this.#entries.values()]);
  }
}
