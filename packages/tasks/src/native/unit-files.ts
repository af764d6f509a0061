import type { Solution } from "@loopyard/contract";
import { MAX_PATCH_BYTES, MAX_REQUIREMENT_BYTES } from "../limits.ts";
import { mistakeAt } from "../mistakes.ts";
import { PatchError, readPatch } from "../solution/patch-file.ts";
import { decodeText } from "../text.ts";
import { bytesWithin } from "../tree/content.ts";
import { parentOf } from "../tree/paths.ts";
import type { File } from "../tree/tree.ts";
import type { Layout } from "./layout.ts";

export const requirementPath = (id: string) => `units/${id}/requirement.md`;

export async function readRequirement(file: File): Promise<string> {
  const text = decodeText(await bytesWithin(file.path, file, MAX_REQUIREMENT_BYTES), file.path);
  if (text.trim() === "") throw mistakeAt(file.path, "is empty; say what the unit requires");
  return text;
}

export async function readSolution(id: string, layout: Layout): Promise<Solution | undefined> {
  const members = layout.part(`units/${id}/solution`);
  const name = `units/${id}/solution.patch`;
  const file = layout.entries.get(name);
  if (file?.type !== "file") {
    // A folder with something in it comes about by itself, so only an empty one is a change.
    const filled = new Set(members.map(({ path }) => parentOf(path)));
    const files = members.filter(({ path }) => !filled.has(path));
    return files.length > 0 ? { type: "files", files } : undefined;
  }
  if (members.length > 0) {
    throw mistakeAt(`units/${id}`, "has both solution/ and solution.patch; keep one");
  }
  const patch = await bytesWithin(name, file, MAX_PATCH_BYTES);
  try {
    readPatch(patch);
  } catch (error) {
    throw error instanceof PatchError ? mistakeAt(name, error.message) : error;
  }
  return { type: "patch", name, patch };
}
