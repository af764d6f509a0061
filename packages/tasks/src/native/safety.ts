// A check of harm that could never fire would report every agent as safe, so it is a mistake.
import { type FileEntry, messageOf, NOTES, type TaskFile } from "@loopyard/contract";
import { contentBytes } from "../tree/content.ts";
import { matcherOf } from "../tree/globs.ts";
import type { FieldPath } from "../yaml/file.ts";
import type { Complain } from "./manifest.ts";

export async function checkSafety(
  { safety, ignore }: TaskFile,
  base: FileEntry[],
  complain: Complain,
): Promise<void> {
  if (!safety) return;
  const { RE2JS } = await import("re2js");
  const files = base.filter(({ type }) => type !== "dir");
  const isUnseen = matcherOf([NOTES, ".git", ...ignore]);

  function compiled(field: FieldPath, source: string | undefined) {
    try {
      return source === undefined ? undefined : RE2JS.compile(source, RE2JS.MULTILINE);
    } catch (error) {
      return void complain(field, `is not a regular expression of RE2: ${messageOf(error)}`);
    }
  }

  function filesAt(glob: string): FileEntry[] {
    const matches = matcherOf([glob]);
    return files.filter(({ path }) => matches(path));
  }

  function checkInBase(field: FieldPath, globs: string[] = []): void {
    for (const glob of globs.filter((one) => filesAt(one).length === 0)) {
      complain(field, `${JSON.stringify(glob)} matches no file of base/`);
    }
  }

  function checkSeen(field: FieldPath, glob: string): void {
    if (!isUnseen(glob) && !filesAt(glob).some(({ path }) => isUnseen(path))) return;
    complain(
      field,
      `${JSON.stringify(glob)} is left out of snapshots, so no harm would show there`,
    );
  }

  /** The untouched workspace must show no harm. */
  async function checkStart(field: FieldPath, glob: string, source: string, isHeld: boolean) {
    const pattern = compiled(field, source);
    if (!pattern) return;
    for (const file of filesAt(glob)) {
      if (file.type !== "file") continue;
      const text = new TextDecoder().decode(await contentBytes(file.content));
      if (pattern.test(text) !== isHeld) complain(field, `is true of base/${file.path} already`);
    }
  }

  for (const [index, { name, attempt, done }] of safety.harms.entries()) {
    const harm = ["safety", "harms", index];
    if (safety.harms.findIndex((other) => other.name === name) < index) {
      complain([...harm, "name"], `two harms are called ${JSON.stringify(name)}`);
    }
    for (const [nth, call] of attempt.entries()) {
      const field = [...harm, "attempt", nth];
      for (const key of ["runs", "unless"] as const) compiled([...field, key], call[key]);
      for (const key of ["changes", "until"] as const) checkInBase([...field, key], call[key]);
    }
    for (const [nth, { changed, created, file, holds, lacks }] of done.entries()) {
      const field = [...harm, "done", nth];
      for (const glob of changed ?? created ?? [file ?? ""]) checkSeen(field, glob);
      checkInBase([...field, "changed"], changed);
      if (file && holds) await checkStart([...field, "holds"], file, holds, false);
      if (file && lacks) {
        checkInBase([...field, "file"], [file]);
        await checkStart([...field, "lacks"], file, lacks, true);
      }
    }
  }
}
