import type { Stats } from "node:fs";

export const TICK_MS = 25;
const COARSE_TICK_MS = 2000;

/** What can be learnt of a path without reading it. No edit leaves all of it as it was. */
export class Sighting {
  readonly path: string;
  readonly type: "file" | "dir" | "link";
  readonly size: number;
  readonly mode: number;
  readonly #ino: number;
  readonly #mtimeMs: number;
  /** Unlike the modification time, no command can set it back. */
  readonly #ctimeMs: number;

  constructor(path: string, stats: Stats) {
    this.path = path;
    this.type = stats.isFile() ? "file" : stats.isDirectory() ? "dir" : "link";
    this.size = stats.size;
    this.mode = stats.mode;
    this.#ino = stats.ino;
    this.#mtimeMs = stats.mtimeMs;
    this.#ctimeMs = stats.ctimeMs;
  }

  get stamp(): string {
    return `${this.#ino} ${this.size} ${this.mode} ${this.#mtimeMs} ${this.#ctimeMs}`;
  }

  matches(stats: Stats | undefined): boolean {
    return (
      stats?.ctimeMs === this.#ctimeMs &&
      stats.mtimeMs === this.#mtimeMs &&
      stats.size === this.size &&
      stats.ino === this.#ino &&
      stats.mode === this.mode
    );
  }

  /** False while another edit could still fall in the same tick of the file system's clock. */
  isSettledAt(time: number): boolean {
    return time - this.#ctimeMs > (this.#ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
  }
}
