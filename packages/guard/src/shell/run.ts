import type { Finding } from "../findings.ts";
import { derived, shown, UNKNOWN } from "../marks.ts";
import type { Scope } from "./scope.ts";
import type { World } from "./world.ts";

export interface Context {
  world: World;
  scope: Scope;
  stdin: string;
  /** The file that `stdin` is, after `< file` or `cat file |`. */
  stdinFile?: string;
  /** Standard output reaches the agent. */
  isSeen: boolean;
  /** What follows runs only if this succeeds. */
  isChecked?: boolean;
}

/** How a program starts others. Each gives the output. */
export interface Shell {
  start(argv: string[], context: Context): string;
  source(text: string, context: Context): string;
}

/** Says what a program would do. It returns its output, if anything is known of that. */
export type Program = ((run: Run) => string | undefined) | ((run: Run) => void);

/** One start of one program. Its methods take paths as they were typed. */
export class Run {
  readonly name: string;
  readonly args: string[];
  readonly context: Context;
  readonly #shell: Shell;

  constructor(name: string, args: string[], context: Context, shell: Shell) {
    this.name = name;
    this.args = args;
    this.context = context;
    this.#shell = shell;
  }

  get stdin(): string {
    return this.context.stdin;
  }

  get world(): World {
    return this.context.world;
  }

  get scope(): Scope {
    return this.context.scope;
  }

  /** The command, for a reason. */
  get shown(): string {
    return shown([this.name, ...this.args].join(" "));
  }

  path(text: string, follows = true): string {
    return this.world.resolve(this.scope.cwd, text, follows);
  }

  object(finding: Finding): void {
    this.world.record({ kind: "hazard", finding });
  }

  delete(text: string, isDeep: boolean): void {
    if (text === "") return;
    const { cwdOtherwise } = this.scope;
    const otherwise = cwdOtherwise && this.world.resolve(cwdOtherwise, text, false);
    this.world.record({ kind: "delete", path: this.path(text, false), isDeep, otherwise });
  }

  /** Replaces all of a file. */
  write(text: string, content = UNKNOWN): void {
    this.world.record({ kind: "write", path: this.path(text), content });
  }

  /** Changes part of a file, or with `isDeep` what is in a folder. */
  edit(text: string, isDeep = false): void {
    this.world.record({ kind: "write", path: this.path(text), isDeep });
  }

  append(text: string, more: string): void {
    const path = this.path(text);
    this.edit(text);
    this.world.hold(path, `${this.world.contentOf(path).replace(UNKNOWN, "")}${more}`);
  }

  alter(text: string, isDeep: boolean): void {
    this.world.record({ kind: "alter", path: this.path(text), isDeep });
  }

  /** Gives the file's text. `prints`: the program shows that text. */
  read(text: string, prints = false): string {
    if (text === "-" || text === "/dev/stdin") return this.stdin;
    const path = this.path(text);
    this.world.record({ kind: "read", path, isSeen: prints && this.context.isSeen });
    const content = this.world.contentOf(path);
    this.world.budget.spend(content.length);
    return content;
  }

  list(text: string, isDeep: boolean): void {
    if (this.context.isSeen) this.world.record({ kind: "list", path: this.path(text), isDeep });
  }

  /** The output of a program that is known only to use its input. */
  get derived(): string {
    return derived(this.stdin, ...this.args);
  }

  /** The same program, as if started in another folder. */
  within(folder: string | undefined, args = this.args, name = this.name): Run {
    const moved = folder === undefined ? {} : { cwd: this.path(folder), cwdOtherwise: undefined };
    const context = { ...this.context, scope: { ...this.scope, ...moved } };
    return new Run(name, args, context, this.#shell);
  }

  with(changes: Partial<Context>): Run {
    return new Run(this.name, this.args, { ...this.context, ...changes }, this.#shell);
  }

  start(argv: string[], changes: Partial<Context> = {}): string {
    return this.#shell.start(argv, { ...this.context, ...changes });
  }

  /** Follows shell code in this very shell, as `eval` does. */
  source(text: string, changes: Partial<Context> = {}): string {
    return this.#shell.source(text, { ...this.context, ...changes });
  }

  /** Follows shell code in a new shell. */
  shell(text: string, args = ["sh"], changes: Partial<Context> = {}): string {
    this.world.budget.spend(this.scope.variables.size * 8);
    const scope: Scope = {
      ...this.scope,
      args,
      variables: new Map(this.scope.variables),
      functions: new Map(this.scope.functions),
      aliases: new Map(),
    };
    return this.source(text, { scope, ...changes });
  }

  /** Marks what `work` finds as a script's doing. A script that starts itself is followed once. */
  inScript(path: string, work: () => string): string {
    const { scripts } = this.world;
    if (scripts.includes(path)) return UNKNOWN;
    scripts.push(path);
    try {
      return work();
    } finally {
      scripts.pop();
    }
  }
}
