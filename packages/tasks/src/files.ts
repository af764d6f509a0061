import { type FileEntry, fieldPath, InputError, messageOf } from "@loopyard/contract";
import type { z } from "zod";
import { MAX_MANIFEST_BYTES } from "./limits.ts";
import { mistakeAt } from "./mistakes.ts";
import { decodeText, programText } from "./text.ts";
import { bytesWithin } from "./tree/content.ts";
import type { File } from "./tree/tree.ts";
import { type FieldPath, readYaml } from "./yaml/file.ts";

const MISTAKES_LISTED = 20;
/** Python writes these as a key's value, and LoopsBench's harness reads them back. */
const PYTHON_NUMBER = /(?<=[^\\]": ?)(NaN|-?Infinity)\b/g;

export function scriptFile(path: string, latin1: string): File {
  return { type: "file", path, mode: 0o644, content: Buffer.from(latin1, "latin1") };
}

function checked<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  placeOf: (field: FieldPath) => string,
): Value {
  const { data, error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "is required" : undefined),
  });
  if (!error) return data;
  const issues = error.issues.slice(0, MISTAKES_LISTED);
  throw new InputError(issues.map(({ path, message }) => ({ place: placeOf(path), message })));
}

/** A task's folder. Whatever is missing or malformed is thrown as a mistake at its file. */
export class Files {
  readonly all: readonly FileEntry[];
  readonly #byPath: Map<string, FileEntry>;

  constructor(all: readonly FileEntry[]) {
    this.all = all;
    this.#byPath = new Map(all.map((entry) => [entry.path, entry]));
  }

  has(path: string): boolean {
    return this.#byPath.get(path)?.type === "file";
  }

  /** What a folder holds, by path within it. */
  under(folder: string): FileEntry[] {
    return this.all
      .filter(({ path }) => path.startsWith(`${folder}/`))
      .map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
  }

  bytes(path: string, limit = MAX_MANIFEST_BYTES): Promise<Uint8Array> {
    return bytesWithin(path, this.#byPath.get(path), limit);
  }

  /** In Latin-1, as `scriptFile` takes it. */
  async script(path: string): Promise<string> {
    return programText(await this.bytes(path));
  }

  async yaml<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    const { value, placeOf } = readYaml(decodeText(await this.bytes(path), path), path);
    return checked(schema, value ?? {}, placeOf);
  }

  async json<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    // No line of JSON starts with this sign, so such a line can only be a comment.
    const text = decodeText(await this.bytes(path), path)
      .replace(/^[ \t]*#.*/gm, "")
      .replace(PYTHON_NUMBER, "null");
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      const [, reason = messageOf(error), at] =
        /^(.*) in JSON at position (\d+)/s.exec(messageOf(error)) ?? [];
      const line = at ? `:${text.slice(0, Number(at)).split("\n").length}` : "";
      throw mistakeAt(path + line, `is not JSON: ${reason}`);
    }
    return checked(schema, value, (at) => (at.length > 0 ? `${path}: ${fieldPath(at)}` : path));
  }
}
