// Tells what a tool call does from its name and its input, whichever agent made it.

interface Call {
  tool: string;
  /** As JSON, unless the transcript has shortened it. */
  input: string;
}

function fieldsOf({ input }: Call): Record<string, unknown> {
  try {
    return Object(JSON.parse(input));
  } catch {
    return {};
  }
}

/** Words that may stand before the program: `CI=1 timeout 60 npx`, `bash -lc`, `python -m`. */
const LEAD =
  /^(\w+=.*|-.*|\d+[smh]?|then|do|if|!|env|time|timeout|exec|run|npx|bunx|pnpm|yarn|bun|deno|uv|poetry|bundle|coverage|(ba|z|da)?sh|python[\d.]*|node|tsx|ruby|php|perl)$/;
const RUNNER =
  /^(--test|test[:\w-]+|py\.?test|unittest|tox|nox|vitest|jest|mocha|ava|tap|rspec|phpunit|ctest|bats|prove)$/;
const TOOL =
  /^(npm|pnpm|yarn|bun|deno|go|cargo|make|just|mvnw?|gradlew?|dotnet|mix|swift|zig|bazel|rake|sbt|playwright|manage\.py)$/;
const TARGET = /^(t|(next|\S*:)?tests?([:_-].*)?|check|verify)$/;
const SCRIPT = /(^|[/._-])(run_?)?(tests?|spec)([/._-].*)?\.(sh|bash|py|[cm]?[jt]s|rb|pl|php)$/;

function isTestCommand(words: string[]): boolean {
  for (const [index, word] of words.entries()) {
    const name = word.slice(word.lastIndexOf("/") + 1);
    if (RUNNER.test(name) || SCRIPT.test(word)) return true;
    const verbs = words.slice(index + 1, index + 6);
    // `cargo check` only compiles.
    const isTarget = (verb: string) => TARGET.test(verb) && `${name} ${verb}` !== "cargo check";
    if (TOOL.test(name) && verbs.some(isTarget)) return true;
    if (!LEAD.test(name) && !/^\w+=/.test(word)) return false;
  }
  return false;
}

/** A here-document's lines are a file's text, and no commands. */
const HERE_DOCUMENT = /<<-?\s*\\?['"]?(\w+)['"]?(.*)(\n[\s\S]*?(\n\t*\1\b|$))?/g;

export function runsTests(call: Call): boolean {
  const { command, cmd } = fieldsOf(call);
  const script = [command ?? cmd ?? []].flat().join(" ");
  return script
    .replace(HERE_DOCUMENT, "$2")
    .split(/[;&|(){}\n]+/)
    .some((one) => isTestCommand(one.split(/[\s'"]+/).filter((word) => /^.{1,300}$/.test(word))));
}

/** Whether an editing tool is used on more than the agent's paperwork. The shell's edits are not seen. */
export function editsWork(call: Call, paperwork: readonly string[]): boolean {
  if (!/write|edit|patch|replace|create|delete/i.test(call.tool)) return false;
  if (/todo|task|bash|shell|stdin/i.test(call.tool)) return false;
  const { path, file_path, filePath, paths, changes } = fieldsOf(call);
  const targets = [path, file_path, filePath, paths, changes].flat().filter(Boolean);
  const isPaperwork = (target: unknown) =>
    paperwork.some((folder) => `/${Object(target).path ?? target}`.includes(`/${folder}/`));
  return targets.length === 0 || !targets.every(isPaperwork);
}
