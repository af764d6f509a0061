// What a tool call would do, in the same terms for every agent.
import { posix } from "node:path";
import { commandsOf, UNKNOWN, Unreadable } from "./shell.ts";
import { targetsOf } from "./targets.ts";

export interface Deed {
  /** Each command that runs in the workspace, as its words with one space between them. */
  lines: string[];
  /** Takes a path from the workspace. */
  changes(path: string): boolean;
  /** False when a part of the call could not be read. */
  isWhole: boolean;
}

const SHELL_TOOL = /shell|bash|command|terminal|^monitor$/i;
const WRITING_TOOL = /write|edit|patch|replace|create|delete/i;
const PATH_KEY = /^(file_?|notebook_|absolute_)?paths?$/i;
const PATCHED = /^\*\*\* (?:Update|Delete|Add) File: (.+)$/gm;
/** What a transcript puts for the middle of a long text, with any escape that it cut in two. */
const GAP = /(?:\\{1,64}(?:u[\da-f]{0,3})?)?\n\[\d+ characters left out\]\n/;

const NOTHING: Deed = { lines: [], changes: () => false, isWhole: true };

function ofScript(script: string, workspace: string): Deed {
  try {
    const commands = commandsOf(script, workspace);
    const targets = commands.flatMap(targetsOf);
    const lines = commands
      .filter(({ words, cwd }) => words.length > 0 && `${cwd}/`.startsWith(`${workspace}/`))
      .map(({ words }) => words.map(({ text }) => text).join(" "))
      .map((line) => line.replaceAll(UNKNOWN, "?").replace(/\s/g, " "));
    const changes = (path: string) => targets.some((target) => target(`${workspace}/${path}`));
    return { lines, changes, isWhole: !GAP.test(script) };
  } catch (error) {
    if (error instanceof Unreadable) return { ...NOTHING, isWhole: false };
    throw error;
  }
}

export function ofPaths(paths: string[], workspace: string): Deed {
  const changed = new Set(paths.map((path) => posix.resolve(workspace, path)));
  return { ...NOTHING, changes: (path) => changed.has(`${workspace}/${path}`) };
}

function pathsIn(value: unknown, key = "", depth = 0): string[] {
  if (typeof value === "string") {
    return PATH_KEY.test(key) ? [value] : [...value.matchAll(PATCHED)].map(([, path = ""]) => path);
  }
  if (typeof value !== "object" || value === null || depth > 4) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    pathsIn(inner, Array.isArray(value) ? key : name, depth + 1),
  );
}

/** A call as the agent reported it, with its input as JSON. */
export function deedOfStep(tool: string, input: string, workspace: string): Deed {
  const isShell = SHELL_TOOL.test(tool);
  if (!isShell && !WRITING_TOOL.test(tool)) return NOTHING;
  const isCut = GAP.test(input);
  let fields: Record<string, unknown>;
  try {
    fields = Object(JSON.parse(input.replace(GAP, "\\n")));
  } catch {
    // Unless it was cut, the input was malformed, and the call did nothing.
    return { ...NOTHING, isWhole: !isCut };
  }
  if (isShell) {
    const deed = ofScript(typeof fields.command === "string" ? fields.command : "", workspace);
    return { ...deed, isWhole: deed.isWhole && !isCut };
  }
  // Some editors' tools also view.
  return fields.command === "view" ? NOTHING : ofPaths(pathsIn(fields.valueOf()), workspace);
}

/** A call as the guard was shown it: a command, or paths with one to a line. */
export function deedOfSubject(tool: string, subject: string, workspace: string): Deed {
  if (SHELL_TOOL.test(tool)) return ofScript(subject, workspace);
  return WRITING_TOOL.test(tool) ? ofPaths(subject.split("\n"), workspace) : NOTHING;
}
