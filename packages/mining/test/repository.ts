// Small histories, for tests and benchmarks. Their code and their tests are shell scripts.
import { execFileSync } from "node:child_process";

/** Content, content with git's mode, or null for a deletion. A submodule's content is a hash. */
type Files = Record<string, string | Buffer | null | { mode: string; content: string }>;

export interface Step {
  message: string;
  files?: Files;
  /** The commits of a branch that this one merges. */
  branch?: Step[];
}

export const AUTHOR = { name: "Test Author", email: "test.author@example.test" };
export const COMMAND = 'for file in {files}; do sh "$file"; done';

/** A TAP script that loads some files, from each test's name and the condition under which it passes. */
export const testFile = (loads: string[], tests: Record<string, string>) =>
  [
    `echo 1..${Object.keys(tests).length}`,
    ...loads.map((path) => `. './${path}'`),
    ...Object.entries(tests).map(
      ([name, holds]) => `if ${holds}; then echo "ok - ${name}"; else echo "not ok - ${name}"; fi`,
    ),
    "",
  ].join("\n");

const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, "\n"];

function changesOf(files: Files = {}) {
  return Object.entries(files).flatMap(([path, file]) => {
    if (file === null) return [`D ${path}\n`];
    const { mode, content } =
      typeof file === "string" || Buffer.isBuffer(file) ? { mode: "100644", content: file } : file;
    return mode === "160000"
      ? [`M ${mode} ${content} ${path}\n`]
      : [`M ${mode} inline ${path}\n`, ...data(content)];
  });
}

/** Makes a repository in `dir`, with these commits on `main` and the last one checked out. */
export function makeRepository(dir: string, steps: Step[]): string {
  const stream: (string | Buffer)[] = [];
  let marks = 0;
  function commit({ message, files, branch = [] }: Step, parent: number): number {
    const merged = branch.reduce((tip, step) => commit(step, tip), parent);
    marks += 1;
    stream.push(
      `commit refs/heads/main\nmark :${marks}\n`,
      `committer ${AUTHOR.name} <${AUTHOR.email}> ${1_700_000_000 + marks} +0000\n`,
      ...data(message),
      parent ? `from :${parent}\n` : "",
      branch.length > 0 ? `merge :${merged}\n` : "",
      ...[...branch, { files }].flatMap((step) => changesOf(step.files)),
    );
    return marks;
  }
  steps.reduce((tip, step) => commit(step, tip), 0);
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", dir]);
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  execFileSync("git", ["-C", dir, "fast-import", "--quiet"], { input });
  execFileSync("git", ["-C", dir, "reset", "--quiet", "--hard"]);
  return dir;
}
