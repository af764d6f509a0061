import { posix } from "node:path";
import { RUNNER_HOOKS } from "@loopyard/grader";
import { covering } from "@loopyard/sandbox";
import type { FileChange } from "../change.ts";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|[ch](c|pp|xx)?|cs|rb|php|swift|exs?|lua|pl|t|sh|bats)$/;
const TEST_FOLDER = /^(.*\/)?(tests?|specs?|__tests__)\//i;
const FIXTURE_FOLDER = /(^|\/)(testdata|__snapshots__|__fixtures__|__mocks__)\//;
const HELPER_FOLDER = /(^|\/)(_*fixtures?_*|helpers?|support|utils?|data|mocks?|node_modules)\//i;
const HELPER = /^(_|(helpers?|utils?|setup|common|support|lib)\b)|\.d\.ts$/i;
const NAMED_AS_TEST =
  /^test_.*\.py$|^tests?\.\w+$|[._-](test|spec)\.\w+$|[a-z\d]Tests?\.(java|kt|scala|cs|php|swift)$/;
/** Outside a folder of tests, such a name may be a feature's. */
const NAMED_AS_TEST_IN_FOLDER = /^test[_-]|^Test[A-Z]/;
const BESIDE_THE_CODE = /^(docs?|examples?|bench(marks?)?|\.[^/]+)\//i;
const PROSE_OR_SETTINGS =
  /\.(md|markdown|rst|adoc)$|^\.|\.config\.\w+$|^(change(s|log)|history|news|authors|contributors|licen[cs]e)(\.txt)?$/i;

const DEPENDENCY_FILE =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|.*\.lock(b|file)?|.*requirements.*\.txt|constraints\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|go\.(mod|sum)|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json)$/;

/** A manifest or a lockfile that `install` may read. */
export const isDependencyFile = (path: string) =>
  (DEPENDENCY_FILE.test(posix.basename(path)) || /^requirements\/.*\.txt$/.test(path)) &&
  !BESIDE_THE_CODE.test(path) &&
  !FIXTURE_FOLDER.test(path);

export interface Roles {
  of(path: string): FileChange["role"];
  /** A test file that `{files}` takes in. The others are helpers and fixtures. */
  isTarget(path: string): boolean;
  /** Within `--path`. */
  isMined(path: string): boolean;
}

/** The files that a command's runner can take, as far as its words tell. */
function languageOf(command: string): RegExp {
  if (/\b(pytest|python3?)\b/.test(command)) return /\.py$/;
  return /\b(node|npx|mocha|vitest|jest|tape?|ava|tsx)\b/.test(command) ? SCRIPT : CODE;
}

function guessedTargets(paths: Iterable<string>, command: string): (path: string) => boolean {
  const language = languageOf(command);
  const folderOf = (path: string) => TEST_FOLDER.exec(path)?.[0];
  const isNamed = (path: string) => {
    const name = posix.basename(path);
    return NAMED_AS_TEST.test(name) || (!!folderOf(path) && NAMED_AS_TEST_IN_FOLDER.test(name));
  };
  const withNames = new Set(
    [...paths].filter((path) => language.test(path) && isNamed(path)).map(folderOf),
  );
  return (path) => {
    if (!language.test(path) || FIXTURE_FOLDER.test(path)) return false;
    const folder = folderOf(path);
    if (isNamed(path)) return !folder || !/(^|\/)fixtures?\//.test(path.slice(folder.length));
    // In a folder where no file is named as a test, as with mocha, every script is one.
    if (!folder || withNames.has(folder) || HELPER_FOLDER.test(path.slice(folder.length)))
      return false;
    return !path.endsWith(".py") && !HELPER.test(posix.basename(path));
  };
}

/** `paths` are all that the history ever has. */
export function rolesOf(
  paths: Iterable<string>,
  options: { command: string; isMined: Roles["isMined"]; tests?: string[] },
): Roles {
  const { isMined } = options;
  const isTest = options.tests?.length
    ? covering(options.tests)
    : guessedTargets(paths, options.command);
  // A grader takes these from the task and never from the agent, so they go with the tests.
  const isHook = covering(RUNNER_HOOKS);
  function roleOf(path: string): FileChange["role"] {
    const name = posix.basename(path);
    const isNamed = CODE.test(name) && NAMED_AS_TEST.test(name);
    if (isTest(path) || isNamed || isHook(path)) return "test";
    if (TEST_FOLDER.test(path) || FIXTURE_FOLDER.test(path)) return "test";
    if (BESIDE_THE_CODE.test(path) || PROSE_OR_SETTINGS.test(name) || isDependencyFile(path))
      return "rest";
    return path.includes("/") || CODE.test(path) ? "source" : "rest";
  }
  const known = new Map<string, FileChange["role"]>();
  const of = (path: string) => known.get(path) ?? known.set(path, roleOf(path)).get(path) ?? "rest";
  return { of, isMined, isTarget: (path) => of(path) === "test" && isMined(path) && isTest(path) };
}
