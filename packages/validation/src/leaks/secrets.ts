import { posix } from "node:path";
import {
  type FileChange,
  type FileContent,
  type Placed,
  plainFile,
  type Task,
  type TestJob,
} from "@loopyard/contract";
import { contentHash, type SolutionStep } from "@loopyard/tasks";

/** Shorter files, such as an `__init__.py` or a `1`, are equal to others by chance. */
const MIN_SECRET_BYTES = 32;
const BOILERPLATE = /^(licen[cs]e|copying|notice|\.git(ignore|attributes))/i;

/** A file that the agent must not find. */
export interface Secret {
  unit: string;
  /** A `fixture` comes with the tests and an `output` from a script. Either may be common stock. */
  kind: "solution" | "output" | "test" | "fixture";
  /** Where it goes in the workspace; for a patch or a placed file, where it comes from. */
  path: string;
  content: FileContent;
  size: number;
  hash: string;
}

const isNamedLikeTest = (path: string) => /test|spec/i.test(posix.basename(path));

const filesIn = (placed: readonly Placed[] = []) =>
  placed.flatMap(({ folder, files }) =>
    files.map((file) => ({ ...file, path: `${folder}/${file.path}` })),
  );

function* testFilesOf({ files, targets, placed, coversAll }: TestJob) {
  const isTarget = new Set(targets);
  for (const file of files) {
    const isTest = isTarget.has(file.path) && (files.length === 1 || isNamedLikeTest(file.path));
    yield { file, isTest };
  }
  // One script for all units comes with the repository's old tests too, which are no secret.
  for (const file of filesIn(placed))
    yield { file, isTest: !coversAll && isNamedLikeTest(file.path) };
}

/** Every version of every file that a solution writes, the patches, and the units' test files. */
export function secretsOf(task: Task, steps: readonly SolutionStep[]): Secret[] {
  const secrets = new Map<string, Secret>();
  const add = (unit: string, kind: Secret["kind"], file: FileChange) => {
    if (file.type !== "file" || BOILERPLATE.test(posix.basename(file.path))) return;
    const { path, content } = file;
    const size = content instanceof Uint8Array ? content.length : content.size;
    const hash = contentHash(content);
    const key = `${hash} ${path}`;
    if (size < MIN_SECRET_BYTES || secrets.has(key)) return;
    secrets.set(key, { unit, kind, path, content, size, hash });
  };
  const changesOf = new Map(steps.map(({ unit, changes }) => [unit, changes]));
  let isCovered = false;
  for (const { id, solution, tests } of task.units) {
    const changes = changesOf.get(id) ?? (solution?.type === "files" ? solution.files : []);
    for (const change of changes)
      add(id, solution?.type === "script" ? "output" : "solution", change);
    if (solution?.type === "script") {
      for (const file of filesIn(solution.placed)) add(id, "solution", file);
    }
    if (solution?.type === "patch") {
      const { name: path, patch: content } = solution;
      add(id, "solution", plainFile(path, content));
    }
    if (!tests || (tests.coversAll && isCovered)) continue;
    isCovered ||= tests.coversAll !== undefined;
    for (const { file, isTest } of testFilesOf(tests)) add(id, isTest ? "test" : "fixture", file);
  }
  return [...secrets.values()];
}
