import { posix } from "node:path";
import type { Effect } from "../effects.ts";
import type { GuardState } from "../interface.ts";
import type { Budget } from "../limits.ts";
import { FETCHED, SECRET, startsUnknown } from "../marks.ts";
import { baseOf, isGlob, overlap } from "../paths/globs.ts";
import type { Knowledge } from "../shell/world.ts";

/** Of each kind, the latest this many paths are remembered. */
export const MAX_REMEMBERED = 2000;

function add(set: Set<string>, item: string): void {
  set.delete(item);
  set.add(item);
  if (set.size > MAX_REMEMBERED) set.delete(set.values().next().value as string);
}

function upwardsFrom(path: string): string[] {
  const paths = [];
  for (let at = path; at.length > 1 && paths.length < 64; at = posix.dirname(at)) paths.push(at);
  return paths;
}

function matchesOne(globs: Set<string>, path: string, budget: Budget): boolean {
  budget.spend(globs.size);
  return [...globs].some((one) => isGlob(one) && overlap(one, path, budget));
}

const replacesAll = (effect: Effect) =>
  effect.kind === "write" && effect.content !== undefined && !effect.isCopy && !isGlob(effect.path);

/** All that the path holds is the agent's work. */
export const isMaking = (effect: Effect) => effect.kind === "make" || replacesAll(effect);

/** The agent gave the text itself, and so knows it. */
export const isAuthoring = (effect: Effect) =>
  effect.kind === "write" && replacesAll(effect) && !startsUnknown(effect.content ?? "");

/** What the agent has seen and made. */
export class History {
  readonly #listed: Set<string>;
  readonly #read: Set<string>;
  readonly #made: Set<string>;
  readonly #moved: Set<string>;
  readonly #downloaded: Set<string>;
  readonly #secrets: Set<string>;
  readonly #links: Map<string, string>;

  constructor(state?: GuardState) {
    this.#listed = new Set(state?.listed);
    this.#read = new Set(state?.read);
    this.#made = new Set(state?.made);
    this.#moved = new Set(state?.moved);
    this.#downloaded = new Set(state?.downloaded);
    this.#secrets = new Set(state?.secrets);
    this.#links = new Map(state?.links.map(([path = "", target = ""]) => [path, target]));
  }

  toJSON(): Omit<GuardState, "strikes" | "reminded"> {
    return {
      listed: [...this.#listed],
      read: [...this.#read],
      made: [...this.#made],
      moved: this.moved,
      downloaded: [...this.#downloaded],
      secrets: [...this.#secrets],
      links: [...this.#links],
    };
  }

  get knowledge(): Knowledge {
    const files = new Map<string, string>();
    for (const path of this.#downloaded) files.set(path, FETCHED);
    for (const path of this.#secrets) files.set(path, SECRET);
    return { files, links: this.#links };
  }

  /** Where files have been moved to. */
  get moved(): string[] {
    return [...this.#moved];
  }

  forgetListings(): void {
    this.#listed.clear();
  }

  /** Takes in a call that has been carried out. What its scripts do, the agent has not seen. */
  learn(effects: Effect[]): void {
    for (const effect of effects) {
      if (effect.kind === "hazard" || startsUnknown(effect.path) || effect.via) continue;
      const { path } = effect;
      if (effect.kind === "link" && this.#links.size < MAX_REMEMBERED) {
        this.#links.set(path, effect.target);
      }
      if (effect.kind === "delete") this.#links.delete(path);
      if (effect.kind === "write" && effect.content !== undefined) {
        for (const set of [this.#downloaded, this.#secrets, this.#read]) set.delete(path);
        if (effect.content.includes(FETCHED)) add(this.#downloaded, path);
        if (effect.content.includes(SECRET)) add(this.#secrets, path);
      }
      if (effect.kind === "move" && effect.to) add(this.#moved, effect.to);
      if (isMaking(effect)) add(this.#made, path);
      if (effect.kind === "list") add(this.#listed, effect.isDeep ? `${path}/**/*` : path);
      if (isAuthoring(effect) || (effect.kind === "read" && effect.isSeen)) {
        add(this.#read, path);
        this.#downloaded.delete(path);
      }
    }
  }

  hasMade(path: string): boolean {
    return upwardsFrom(path).some((one) => this.#made.has(one));
  }

  hasRead(path: string, budget: Budget): boolean {
    return this.#read.has(path) || matchesOne(this.#read, path, budget);
  }

  /** A file shows in its folder's listing. A folder needs one of what is in it. */
  hasListed(path: string, isFolder: boolean, budget: Budget): boolean {
    const base = baseOf(path);
    const listed = this.#listed;
    if (listed.has(path) || listed.has(base) || listed.has(`${base}/*`)) return true;
    if (upwardsFrom(base).some((one) => listed.has(`${one}/**/*`))) return true;
    if (!isFolder && (listed.has(posix.dirname(path)) || this.#read.has(path))) return true;
    return base === path && matchesOne(listed, path, budget);
  }
}
