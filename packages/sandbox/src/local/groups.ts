import { send } from "./family.ts";
import { unwatch, watch } from "./watchdog.ts";

/** The process groups of one sandbox, which the watchdog kills if the worker dies. */
export class Groups {
  readonly live = new Set<number>();
  readonly #variable: string;
  #pruning: NodeJS.Timeout | undefined;

  constructor(variable: string) {
    this.#variable = variable;
  }

  add(group: number): void {
    this.live.add(group);
    this.#pruning ??= setInterval(() => this.prune(), 500).unref();
    watch(this.#variable, this.live);
  }

  /** Forgets empty groups, whose numbers the system may give to somebody else's. */
  prune(): void {
    const empty = [...this.live].filter((group) => !send(-group, 0));
    for (const group of empty) this.live.delete(group);
    if (empty.length > 0) watch(this.#variable, this.live);
  }

  /** For when every process is known to be dead. */
  clear(): void {
    this.live.clear();
    clearInterval(this.#pruning);
    this.#pruning = undefined;
    unwatch(this.#variable);
  }
}
