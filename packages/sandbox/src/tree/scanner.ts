import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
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
import { Hashes } from "./hashes.ts";
import { foldersAbove } from "./names.ts";
import { type Sighting, TICK_MS } from "./sighting.ts";
import { Survey } from "./survey.ts";
import { statsOf, targetOf } from "./walk.ts";

export interface Scan {
  entries: SnapshotEntry[];
  omitted: string[];
  /** Whether the entries are sure to be of one moment, even if commands were running. */
  isStill: boolean;
}

type Member = Exclude<SnapshotEntry, { type: "delete" }>;
type Part = Omit<Selection, "root">;

/** What is remembered of one selection. */
interface View {
  survey: Survey;
  /** As of the latest fingerprint. */
  printed: { sightings: Sighting[]; number: number };
  /** The paths that the latest scan found changed. */
  changed: string[];
}

const VIEWS_KEPT = 4;

/** A folder's times also move with paths that are not selected. */
const looksSame = (a: Sighting, b: Sighting | undefined) =>
  a === b || (a.type === "dir" && b?.type === "dir" && a.path === b.path);

/** Finds how a folder differs, by content, from what it held at `Scanner.start`. */
export class Scanner {
  readonly #root: string;
  readonly #limits: SnapshotLimits;
  readonly #hashes: Hashes;
  readonly #image = new Map<string, Member>();
  readonly #asInImage = new WeakSet<Sighting>();
  readonly #views = new Map<string, View>();
  readonly #inTurn = pLimit(1);
  #fingerprints = 0;
  /** Set when a path turns out to have changed between a look and its reading. */
  #wasOvertaken = false;

  private constructor(root: string, limits: SnapshotLimits) {
    this.#root = root;
    this.#limits = limits;
    this.#hashes = new Hashes(root);
  }

  static async start(root: string, limits = SNAPSHOT_LIMITS): Promise<Scanner> {
    const scanner = new Scanner(root, limits);
    const { sightings } = await scanner.#survey({}, Number.POSITIVE_INFINITY).look();
    for (const seen of sightings) {
      const member = await scanner.#member(seen);
      if (member) scanner.#image.set(seen.path, member);
    }
    return scanner;
  }

  fingerprint(part: Part): Promise<string> {
    return this.#inTurn(async () => {
      const view = this.#view(part);
      const { sightings, isSettled } = await view.survey.look();
      const { sightings: before, number } = view.printed;
      const isSame =
        sightings.length === before.length &&
        sightings.every((seen, n) => looksSame(seen, before[n]));
      view.printed = { sightings, number: isSame ? number : ++this.#fingerprints };
      // Whatever is edited after this returns must get a later time than those just seen.
      if (!isSettled) await sleep(TICK_MS);
      return String(view.printed.number);
    });
  }

  originals(paths: readonly string[]): SnapshotEntry[] {
    return paths.flatMap((path) => this.#image.get(path) ?? []);
  }

  scan(part: Part): Promise<Scan> {
    return this.#inTurn(() => this.#scan(this.#view(part)));
  }

  async #scan(view: View): Promise<Scan> {
    const began = Date.now();
    const { sightings, skipped, isStill } = await view.survey.look();
    this.#wasOvertaken = false;
    const changed: Sighting[] = [];
    for (const seen of sightings) {
      if (this.#asInImage.has(seen)) continue;
      if (await this.#differs(seen)) changed.push(seen);
      else if (seen.isSettledAt(began)) this.#asInImage.add(seen);
    }
    const present = new Set(sightings.map(({ path }) => path));
    this.#hashes.forget(view.changed.filter((path) => !present.has(path)));
    view.changed = changed.map(({ path }) => path);

    const implied = foldersAbove(view.changed);
    const listed = changed.filter(({ path }) => !implied.has(path));
    const candidates = listed.map(({ path, type, size }) => ({
      path,
      size: type === "file" ? size : 0,
      inImage: this.#image.has(path),
    }));
    const over = overBudget(candidates, this.#limits);
    const entries = this.#deletions(present, view.survey.select);
    for (const seen of listed) {
      if (over.has(seen.path)) {
        skipped.push(seen.path);
        continue;
      }
      const member = await this.#member(seen);
      if (member) entries.push(member);
    }
    const omitted = skipped.slice(0, MAX_OMITTED_LISTED).sort();
    return { entries, omitted, isStill: isStill && !this.#wasOvertaken };
  }

  #survey(part: Part, newPaths: number): Survey {
    const { pathBytes } = this.#limits;
    const isKnown = (path: string) => this.#image.has(path);
    return new Survey(this.#root, selector(part), { pathBytes, newPaths, isKnown });
  }

  #view({ include, exclude }: Part): View {
    const key = JSON.stringify([include, exclude]);
    const view = this.#views.get(key) ?? {
      survey: this.#survey({ include, exclude }, MAX_NEW_PATHS),
      printed: { sightings: [], number: 0 },
      changed: [],
    };
    this.#views.delete(key);
    this.#views.set(key, view);
    for (const old of [...this.#views.keys()].slice(0, -VIEWS_KEPT)) this.#views.delete(old);
    return view;
  }

  /** Undefined for a link that has just gone. */
  async #member(seen: Sighting): Promise<Member | undefined> {
    const { type, path, size } = seen;
    if (type === "dir") return { type, path };
    if (type === "link") {
      const target = this.#checked(seen, targetOf(this.#root, path));
      return target === undefined ? undefined : { type, path, target };
    }
    const hash = this.#hashes.known(seen) ?? this.#checked(seen, await this.#hashes.read(seen));
    return { type, path, mode: seen.mode & 0o777, size, hash };
  }

  #checked<Content>(seen: Sighting, read: Content): Content {
    if (!seen.matches(statsOf(this.#root, seen.path))) this.#wasOvertaken = true;
    return read;
  }

  async #differs(seen: Sighting): Promise<boolean> {
    const was = this.#image.get(seen.path);
    if (was?.type !== seen.type) return true;
    if (was.type === "file" && (was.size !== seen.size || was.mode !== (seen.mode & 0o777)))
      return true;
    const now = await this.#member(seen);
    if (was.type === "file") return now?.type !== "file" || now.hash !== was.hash;
    return was.type === "link" && (now?.type !== "link" || now.target !== was.target);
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
