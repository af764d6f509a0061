import { posix } from "node:path";
import type { Action, Effect, Place } from "../effects.ts";
import { Budget, within } from "../limits.ts";
import { hasMarks, SECRET, startsUnknown, UNKNOWN } from "../marks.ts";
import { isSecret } from "../paths/kinds.ts";

/** What is known of the files before a call. */
export interface Knowledge {
  /** Undefined for a file that was looked for, and has no text. */
  files: ReadonlyMap<string, string | undefined>;
  links: ReadonlyMap<string, string>;
}

const MAX_LINK_HOPS = 8;

/** The files as a call would leave them, and the record of what it does to them. */
export class World {
  readonly effects: Effect[] = [];
  /** Files whose text would tell more. */
  readonly wanted = new Set<string>();
  /** The programs that are started, as they were named. */
  readonly programs = new Set<string>();
  readonly budget = new Budget();
  readonly place: Place;
  /** The scripts that are being followed, outermost first. */
  readonly scripts: string[] = [];
  readonly #files: Map<string, string | undefined>;
  readonly #links: Map<string, string>;

  constructor(place: Place, { files, links }: Knowledge) {
    this.place = place;
    this.#files = new Map(files);
    this.#links = new Map(links);
  }

  /** A link at the path's end is followed only if `follows`, since deleting one spares its target. */
  resolve(cwd: string, text: string, follows = true): string {
    const joined = text.startsWith("/") || startsUnknown(text) ? text : `${cwd}/${text}`;
    this.budget.spend(within("path", joined).length * 8);
    if (startsUnknown(joined)) return joined.replace(/\/\.(?=\/|$)/g, "/").replace(/\/+/g, "/");
    let path = posix.resolve(joined).replace(/^\/proc\/self\/cwd(?=\/|$)/, () => cwd);
    for (let hops = 0; hops < MAX_LINK_HOPS && this.#links.size > 0; hops++) {
      let link = follows || text.endsWith("/") ? path : posix.dirname(path);
      while (link.length > 1 && !this.#links.has(link)) link = posix.dirname(link);
      const target = this.#links.get(link);
      if (target === undefined) break;
      path = within("path", target + path.slice(link.length));
    }
    return path;
  }

  record(action: Action): void {
    this.budget.step();
    this.effects.push({ ...action, via: this.scripts.length > 0 ? [...this.scripts] : undefined });
    if (action.kind === "link") this.#links.set(action.path, action.target);
    if (action.kind === "delete") this.#links.delete(action.path);
    if (action.kind === "write" && action.content !== undefined) {
      this.#files.set(action.path, action.content);
    }
  }

  /** The file that has just been read, if that was the last thing done. */
  get justRead(): string | undefined {
    const last = this.effects.at(-1);
    return last?.kind === "read" ? last.path : undefined;
  }

  contentOf(path: string): string {
    if (path === "/dev/null" || path === "/dev/zero") return "";
    const isHome = path === this.place.home && path !== this.place.workspace;
    return isHome || isSecret(path) ? SECRET : (this.#files.get(path) ?? UNKNOWN);
  }

  /** Like `contentOf`, for a file that is worth a look in the sandbox. */
  lookUp(path: string): string | undefined {
    const text = this.#files.get(path);
    if (!this.#files.has(path) && !hasMarks(path)) this.wanted.add(path);
    return text === UNKNOWN ? undefined : text;
  }

  /** Sets what a file holds, without recording a write. */
  hold(path: string, text: string): void {
    this.budget.spend(text.length);
    this.#files.set(path, text);
  }

  pipeOf(text: string): string {
    const path = `/dev/fd/${this.#files.size + 10}`;
    this.hold(path, text);
    return path;
  }
}
