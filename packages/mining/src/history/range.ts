import { existsSync, realpathSync } from "node:fs";
import { InputError } from "@loopyard/contract";
import { Git, GitError } from "./git.ts";

const MAX_COMMITS = 10_000;

/** Bare, or the top of a working tree. */
export function openRepository(dir: string): Git {
  const advice = "Give the folder of a full clone.";
  if (!existsSync(dir)) {
    const isAddress = /^[\w+]+:\/\/|^[\w.-]+@[\w.-]+:/.test(dir);
    throw new InputError(`${dir} ${isAddress ? "is an address" : "does not exist"}. ${advice}`);
  }
  const git = new Git(realpathSync(dir));
  let prefix: string;
  try {
    prefix = git.text("rev-parse", "--show-prefix");
  } catch (error) {
    if (!(error instanceof GitError) || !/not a (git repo|directory)/i.test(error.message))
      throw error;
    throw new InputError(`${dir} is not a git repository. ${advice}`);
  }
  if (prefix !== "") {
    const top = git.text("rev-parse", "--show-toplevel");
    throw new InputError(
      `${dir} is not a git repository, but a folder in ${top}. Give that, with --path ${prefix.slice(0, -1)}`,
    );
  }
  if (git.text("rev-parse", "--is-shallow-repository") === "true") {
    throw new InputError(`${dir} is a shallow clone. Run \`git fetch --unshallow\` in it first.`);
  }
  return git;
}

function commitNamed(git: Git, name: string): string {
  try {
    return git.text("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      `${git.dir} has no commit ${JSON.stringify(name)}. \`git log --first-parent --oneline\` lists those that --range can name.`,
    );
  }
}

/** A commit on the first-parent line. */
export interface Link {
  hash: string;
  parents: string[];
}

/** `A..B` is what follows A up to B. `B` alone is all that follows its first commit. */
export function readRange(git: Git, range: string): { base: string; links: Link[] } {
  const ends = range.trim().split("..");
  if (ends.length > 2 || range.includes("...")) {
    throw new InputError(`--range ${range}: expected A..B, such as v1.0..main or HEAD~100..HEAD`);
  }
  const [to, from] = ends.reverse().map((name) => commitNamed(git, name || "HEAD"));
  const revisions = from ? [`${from}..${to}`] : [`${to}`];
  const links = git
    .text("rev-list", "--first-parent", "--reverse", "--parents", ...revisions, "--")
    .split("\n")
    .map((line) => line.split(" "))
    .map(([hash = "", ...parents]) => ({ hash, parents }))
    .filter(({ parents }) => parents.length > 0);
  const base = links[0]?.parents[0];
  if (!base) {
    throw new InputError(
      `--range ${range} holds no commit after its base. Name the older commit first, as in HEAD~100..HEAD.`,
    );
  }
  if (links.length > MAX_COMMITS) {
    throw new InputError(
      `--range ${range} holds ${links.length} commits, and the limit is ${MAX_COMMITS}. Give a shorter one.`,
    );
  }
  return { base, links };
}
