import { existsSync, lstatSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError, messageOf } from "@loopyard/contract";
import { fillFolder, makeFolders } from "@loopyard/tasks";
import type { Git } from "../history/git.ts";

/** The output folder. It gets the whole result or nothing; until then the journal lies beside it. */
export class Destination {
  readonly dir: string;
  readonly name: string;
  readonly work: string;

  constructor(out: string, git: Git) {
    this.dir = existsSync(out) ? realpathSync(out) : resolve(out);
    this.name = basename(this.dir);
    this.work = join(dirname(this.dir), `.${this.name}.mining`);
    if (/[@:*?]/.test(this.name)) {
      throw new InputError(`--out ${out}: its name is the task's id, which holds none of @ : * ?`);
    }
    if (`${this.dir}${sep}`.startsWith(`${git.text("rev-parse", "--absolute-git-dir")}${sep}`)) {
      throw new InputError(
        `--out ${out} is inside the repository's own data. Give another folder.`,
      );
    }
    if (
      existsSync(this.dir) &&
      (!lstatSync(this.dir).isDirectory() || readdirSync(this.dir).length > 0)
    ) {
      throw new InputError(`--out ${out} exists already. Give a new or empty folder.`);
    }
  }

  /** Makes the folder for the work, and gives the journal's path in it. */
  async open(): Promise<string> {
    try {
      await makeFolders(this.work);
    } catch (error) {
      throw new InputError(`--out ${this.dir} cannot be made: ${messageOf(error)}`);
    }
    return join(this.work, "journal.jsonl");
  }

  /** Removes the folder for the work, if it holds none. */
  tidy(): void {
    if (existsSync(this.work) && readdirSync(this.work).length === 0)
      rmSync(this.work, { recursive: true });
  }

  async fill(write: (dir: string) => Promise<void>): Promise<void> {
    await fillFolder(this.dir, write);
    rmSync(this.work, { recursive: true, force: true });
  }
}
