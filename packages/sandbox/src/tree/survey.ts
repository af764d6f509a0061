import { lstatSync, type Stats } from "node:fs";
import { breathe, codeOf } from "./access.ts";
import type { Selector } from "./globs.ts";
import { encodeName, native } from "./names.ts";
import { Sighting } from "./sighting.ts";
import { isKept, pathsIn, statsOf } from "./walk.ts";

const UNUSABLE = new Set(["ENAMETOOLONG", "EACCES", "EPERM"]);
const PATHS_PER_BREATH = 256;

/** A path, with all that need not be worked out again at the next look. */
interface Spot {
  path: string;
  at: string | Buffer;
  isSelected: boolean;
  seen?: Sighting;
  /** Of a folder: what it held, and the sighting for which that still holds. */
  listing?: { spots: Spot[]; tooLong: string[]; holdsFor?: Sighting };
}

export interface Look {
  /** Each folder comes before its content. A path that has not changed keeps its `Sighting`. */
  sightings: Sighting[];
  /** Paths that are too long or too many, or that belong to someone else. */
  skipped: string[];
  /** No edit can hide behind the times that were seen. */
  isSettled: boolean;
  /**
   * Nothing differs from the look before. Each path was then as seen both before and after this
   * look began, so the sightings are of that one moment.
   */
  isStill: boolean;
}

export interface Bounds {
  pathBytes: number;
  /** Past this many paths that are not known, further ones are skipped. */
  newPaths: number;
  isKnown(path: string): boolean;
}

/** Looks over a part of a tree again and again, at the cost of one `lstat` for each path. */
export class Survey {
  readonly select: Selector;
  readonly #root: string;
  readonly #bounds: Bounds;
  readonly #top: Spot;

  constructor(root: string, select: Selector, bounds: Bounds) {
    this.select = select;
    this.#root = root;
    this.#bounds = bounds;
    this.#top = { path: "", at: root, isSelected: false };
  }

  /** Follows no link. Looks must not overlap. */
  async look(): Promise<Look> {
    const began = Date.now();
    const look: Look = { sightings: [], skipped: [], isSettled: true, isStill: true };
    const folders: Spot[] = [];
    let [visited, unknown] = [0, 0];
    const visit = (spot: Spot) => {
      const stats = this.#usable(look, spot.path, () => this.#statsOf(spot));
      if (!spot.seen?.matches(stats)) {
        const seen = stats && isKept(stats) ? new Sighting(spot.path, stats) : undefined;
        if (seen || spot.seen) look.isStill = false;
        spot.seen = seen;
      }
      const { seen } = spot;
      if (seen?.type === "dir") folders.push(spot);
      else spot.listing = undefined;
      if (seen && !seen.isSettledAt(began)) look.isSettled = look.isStill = false;
      if (seen && spot.isSelected) look.sightings.push(seen);
    };
    visit(this.#top);
    for (const folder of folders) {
      const { spots, tooLong } = this.#listing(look, folder, began);
      for (const path of tooLong) look.skipped.push(path);
      for (const spot of spots) {
        if (++visited % PATHS_PER_BREATH === 0) await breathe();
        if (this.#bounds.isKnown(spot.path) || ++unknown <= this.#bounds.newPaths) visit(spot);
        else look.skipped.push(spot.path);
      }
    }
    return look;
  }

  #statsOf({ at, path }: Spot): Stats | undefined {
    try {
      return lstatSync(at, { throwIfNoEntry: false });
    } catch {
      return statsOf(this.#root, path);
    }
  }

  #usable<Result>(look: Look, path: string, use: () => Result): Result | undefined {
    try {
      return use();
    } catch (error) {
      if (!UNUSABLE.has(codeOf(error) ?? "")) throw error;
      look.skipped.push(path);
      return undefined;
    }
  }

  /** A folder's times move whenever a name in it comes or goes. */
  #listing(look: Look, folder: Spot, began: number): NonNullable<Spot["listing"]> {
    const { seen, listing } = folder;
    if (listing?.holdsFor && listing.holdsFor === seen) return listing;
    const before = new Map(listing?.spots.map((spot) => [spot.path, spot]));
    const paths = this.#usable(look, folder.path, () => pathsIn(this.#root, folder.path));
    const [spots, tooLong]: [Spot[], string[]] = [[], []];
    for (const path of paths ?? []) {
      const known = before.get(path);
      const isSelected = known?.isSelected ?? this.select.selects(path);
      if (!known && !isSelected && !this.select.enters(path)) continue;
      if (!this.#isTooLong(path)) {
        spots.push(known ?? { path, at: native(this.#root, path), isSelected, seen: undefined });
      } else if (isSelected) tooLong.push(path);
    }
    // A name may have gone since the folder's times were taken.
    look.isStill &&= spots.length === before.size;
    const holdsFor = paths && seen?.isSettledAt(began) ? seen : undefined;
    folder.listing = { spots, tooLong, holdsFor };
    return folder.listing;
  }

  #isTooLong(path: string): boolean {
    const { pathBytes } = this.#bounds;
    return path.length * 3 > pathBytes && encodeName(path).length > pathBytes;
  }
}
