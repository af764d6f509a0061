import { messageOf } from "@loopyard/contract";
import { parsePatch, type StructuredPatch } from "diff";
import { programText } from "../text.ts";
import { pathProblem, tidyPath } from "../tree/paths.ts";

/** A patch that cannot be read or applied. The message does not name the patch. */
export class PatchError extends Error {
  override name = "PatchError";
}

/** What a patch does to one file. */
export interface FilePatch {
  action: "create" | "edit" | "delete" | "rename" | "copy";
  path: string;
  /** Where the old content is: `path`, unless the file is renamed or copied. */
  from: string;
  oldMode?: number;
  newMode?: number;
  /** Its lines are in Latin-1, a character a byte, so that a file in any encoding survives. */
  diff: StructuredPatch;
  /** The text of a `GIT binary patch`, in place of hunks. */
  binary?: string;
  /** It applies wherever `patch` would let it. */
  isLoose?: boolean;
}

const NOWHERE = "/dev/null";
const SUBMODULE = 0o160000;

/** `diff -N` marks an absent file by the start of 1970, in the local time zone. */
const isAbsent = (name: string, time = "") =>
  name === NOWHERE || Date.parse(time.replace(/\.0+ /, " ")) === 0;

/** Without its first folder, such as `a/`, as `git apply` reads it. */
function pathOf(name: string): string {
  const path = name.startsWith("/") ? name : name.slice(name.indexOf("/") + 1);
  const problem = pathProblem(path) ?? (tidyPath(path) ? undefined : "is no file");
  if (problem) throw new PatchError(`names ${JSON.stringify(name)}, which ${problem}`);
  return tidyPath(path);
}

function filePatchOf(named: StructuredPatch, diff: StructuredPatch): FilePatch {
  const { oldFileName, newFileName } = named;
  if (oldFileName === undefined || newFileName === undefined) {
    throw new PatchError("has a change without the name of its file; make it with git diff");
  }
  const [oldMode, newMode] = [named.oldMode, named.newMode].map((mode) =>
    mode ? Number.parseInt(mode, 8) : undefined,
  );
  if (oldMode === SUBMODULE || newMode === SUBMODULE) {
    throw new PatchError("changes a submodule; use a solution/ folder instead");
  }
  if (diff.hunks.some(({ oldStart, oldLines }) => Number.isNaN(oldStart + oldLines))) {
    throw new PatchError(`has a damaged @@ line for ${newFileName}`);
  }
  let action: FilePatch["action"] = "edit";
  if (named.isRename) action = "rename";
  else if (named.isCopy) action = "copy";
  else if (named.isDelete || isAbsent(newFileName, named.newHeader)) action = "delete";
  else if (named.isCreate || isAbsent(oldFileName, named.oldHeader)) action = "create";
  const path = pathOf(action === "delete" ? oldFileName : newFileName);
  const from = action === "rename" || action === "copy" ? pathOf(oldFileName) : path;
  return { action, path, from, oldMode, newMode, diff };
}

function parse(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch (error) {
    throw new PatchError(`is not a valid patch: ${messageOf(error).slice(0, 300)}`);
  }
}

export function readCommit(latin1: string): FilePatch[] {
  // The parser passes over the mode on an `index` line, the only word on that of an image's file.
  const text = latin1.replace(/(?<=\n)index \w+\.\.\w+ (\d{6})(?=\n)/g, "old mode $1");
  // Parsed twice, since names are UTF-8 whatever the content is.
  const named = parse(Buffer.from(text, "latin1").toString("utf8"));
  return parse(text).flatMap((diff, index) => {
    const isProse = !diff.isGit && diff.oldFileName === undefined && diff.hunks.length === 0;
    return isProse ? [] : [filePatchOf(named[index] ?? diff, diff)];
  });
}

/** The commits of a patch: several from `git format-patch`, otherwise one. */
export function commitsOf(text: string, read: typeof readCommit, mayBeEmpty: boolean) {
  const commits = text.split(/(?<=\n)(?=From [0-9a-f]{40,64} )/).map(read);
  if (commits.flat().length === 0 && !mayBeEmpty) {
    throw new PatchError("is not a patch; make it with git diff");
  }
  return commits;
}

export function readPatch(bytes: Uint8Array): FilePatch[][] {
  const text = programText(bytes);
  if (/(^|\n)(GIT binary patch\n|Binary files .* differ(\n|$))/.test(text)) {
    throw new PatchError("changes a binary file; use a solution/ folder instead");
  }
  return commitsOf(text, readCommit, text.trim() === "");
}
