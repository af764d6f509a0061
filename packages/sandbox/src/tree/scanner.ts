import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  MAX_NEW_PATHS,
  MAX_OMITTED_LISTED,
  SNAPSHOT_LIMITS,
  type SnapshotLimits,
} from "../limits.ts";
import type { Selection } from "../sandbox.ts";
import type { SnapshotEntry } from "../snapshot/manifest.ts";
import { overBudget } from "./budget.ts";
import { type Selector, selector } from "./globs.ts";
import { Hashes, type Sighting, sight, TICK_MS } from "./hashes.ts";
import { foldersAbove } from "./names.ts";
import { targetOf, walk } from "./walk.ts";

export interface Scan {
  entries: SnapshotEntry[];
  omitted: string[];
}

type Member = Exclude<SnapshotEntry, { type: "delete" }>;
type Unhashed =
  Exclude<Member, { type: "file" }> | ({ type: "file"; path: string; mode: number } & Sighting);

/** Finds how a folder differs, by content, from what it held at `Scanner.start`. */
export class Scanner {
  readonly #root: string;
  readonly #limits: SnapshotLimits;
  readonly #hashes: Hashes;
  readonly #image = new Map<string, Member>();

  private constructor(root: string, limits: SnapshotLimits) {
    this.#root = root;
    this.#limits = limits;
    this.#hashes = new Hashes(root);
  }

  static async start(root: string, limits = SNAPSHOT_LIMITS): Promise<Scanner> {
    const scanner = new Scanner(root, limits);
    for await (const { path, stats } of scanner.#walk(selector({}))) {
      const found = scanner.#describe(path, stats);
      if (found) scanner.#image.set(path, await scanner.#hashed(found));
    }
    return scanner;
  }

  async fingerprint(selection: Omit<Selection, "root">): Promise<string> {
    const digest = createHash("sha256");
    let settled = true;
    for await (const { path, stats } of this.#walk(selector(selection))) {
      // A folder's times also move with paths that are not selected.
      const seen = stats.isDirectory() ? undefined : sight(stats);
      digest.update(`${JSON.stringify(path)}${seen?.stamp ?? ""}\n`);
      if (seen && !seen.settled) settled = false;
    }
    // Whatever is edited after this returns must get a later time than those just seen.
    if (!settled) await sleep(TICK_MS);
    return digest.digest("hex");
  }

  originals(paths: readonly string[]): SnapshotEntry[] {
    return paths.flatMap((path) => this.#image.get(path) ?? []);
  }

  async scan(selection: Omit<Selection, "root">): Promise<Scan> {
    const select = selector(selection);
    const omitted: string[] = [];
    const omit = (path: string) => {
      if (omitted.length < MAX_OMITTED_LISTED) omitted.push(path);
    };
    const present = new Set<string>();
    const changed: Unhashed[] = [];
    for await (const { path, stats } of this.#walk(select, omit)) {
      if (changed.length >= MAX_NEW_PATHS && !this.#image.has(path)) {
        omit(path);
        continue;
      }
      const found = this.#describe(path, stats);
      if (!found) continue;
      present.add(path);
      if (await this.#differs(found)) changed.push(found);
    }
    this.#hashes.forget((path) => !present.has(path) && select.selects(path));

    const implied = foldersAbove(changed.map(({ path }) => path));
    const listed = changed.filter(({ path }) => !implied.has(path));
    const candidates = listed.map((found) => ({
      path: found.path,
      size: found.type === "file" ? found.size : 0,
      inImage: this.#image.has(found.path),
    }));
    const over = overBudget(candidates, this.#limits);
    const entries = this.#deletions(present, select);
    for (const found of listed) {
      if (over.has(found.path)) omit(found.path);
      else entries.push(await this.#hashed(found));
    }
    return { entries, omitted: omitted.sort() };
  }

  #walk(select: Selector, skipped: (path: string) => void = () => {}) {
    return walk(this.#root, { select, skipped, maxPathBytes: this.#limits.pathBytes });
  }

  #describe(path: string, stats: Stats): Unhashed | undefined {
    if (stats.isDirectory()) return { type: "dir", path };
    if (stats.isFile()) return { type: "file", path, mode: stats.mode & 0o777, ...sight(stats) };
    const target = targetOf(this.#root, path);
    return target === undefined ? undefined : { type: "link", path, target };
  }

  async #hashed(found: Unhashed): Promise<Member> {
    if (found.type !== "file") return found;
    const { path, mode, size } = found;
    return { type: "file", path, mode, size, hash: await this.#hashes.of(path, found) };
  }

  async #differs(found: Unhashed): Promise<boolean> {
    const was = this.#image.get(found.path);
    if (found.type === "dir") return was?.type !== "dir";
    if (found.type === "link") return was?.type !== "link" || was.target !== found.target;
    if (was?.type !== "file" || was.size !== found.size || was.mode !== found.mode) return true;
    return was.hash !== (await this.#hashes.of(found.path, found));
  }

  #deletions(present: Set<string>, select: Selector): SnapshotEntry[] {
    const missing = [...this.#image.keys()].filter((path) => !present.has(path));
    // Deleting a folder would take with it what the selection leaves as the image has it.
    const spared = foldersAbove(missing.filter((path) => !select.selects(path)));
    return missing
      .filter((path) => select.selects(path) && !spared.has(path))
      .map((path) => ({ type: "delete", path }));
  }
}
