import { dirname } from "node:path";
import { InputError, type Mistake, markedEncoding } from "@loopyard/contract";
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
} from "yaml";
import { readInput } from "../read-input.ts";

const MAX_SPEC_BYTES = 16 * 2 ** 20;

/** Keys whose values are text even where YAML sees a number, as in `tasks: [2048]`. */
const TEXT_KEYS = [
  "name",
  "tasks",
  "dir",
  "command",
  "resume",
  "install",
  "model",
  "env",
  "args",
  "prompt",
  "files",
];

export interface SpecFile {
  path: string;
  /** What the paths in the file are relative to. */
  dir: string;
  content: Record<string, unknown>;
  /** Puts the file and the line before a mistake's field. */
  locate(mistake: Mistake): Mistake;
}

export function decode(path: string, bytes: Buffer): string {
  const encoding = markedEncoding(bytes) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    const lines = bytes.toString().split("\n");
    const line = 1 + lines.findIndex((text) => text.includes("\ufffd"));
    throw new InputError([{ place: `${path}:${line || 1}`, message: "save the file as UTF-8" }]);
  }
}

function explain({ code, message, pos: [start, end] }: YAMLError, text: string): string {
  if (code === "MULTIPLE_DOCS") return "expected one YAML document";
  const near = text.slice(start, end + 1);
  if (text.slice(start, end + 3).includes("```"))
    return "remove the Markdown fence around the YAML";
  return near.includes("\u00a0") ? "replace the non-breaking spaces with plain ones" : message;
}

/** The offset of the deepest part of the path that the document has. */
function offsetOf(root: unknown, steps: string[]): number {
  let node = root;
  let offset = (isNode(root) && root.range?.[0]) || 0;
  for (const step of steps) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

export async function readSpecFile(
  path: string,
  expected = "a run spec, with the keys `tasks` and `agents`",
): Promise<SpecFile> {
  const text = decode(path, await readInput(path, MAX_SPEC_BYTES));
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${path}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) throw new InputError([{ place: at(error.pos[0]), message: explain(error, text) }]);
  if (!isMap(document.contents)) {
    throw new InputError([{ place: at(0), message: `expected ${expected}` }]);
  }

  visit(document, {
    Scalar(_, { tag, range }) {
      // YAML would drop it as a tag, turning the command `! grep x` into its opposite.
      if (!tag?.startsWith("!")) return;
      const message = "quote a value that starts with !";
      throw new InputError([{ place: at(range?.[0] ?? 0), message }]);
    },
    Pair(_, { key, value }) {
      // A key with nothing after it, its value commented out perhaps, is as good as absent.
      if (isScalar(value) && value.value === null) return visit.REMOVE;
      if (!TEXT_KEYS.includes(String(key))) return;
      const texts = isMap(value) ? value.items.map((pair) => pair.value) : [value];
      for (const node of isSeq(value) ? value.items : texts) {
        if (isScalar(node) && node.value !== null) node.value = node.source ?? String(node.value);
      }
    },
  });
  let content: Record<string, unknown>;
  try {
    content = document.toJS();
  } catch (cause) {
    throw new InputError([{ place: path, message: (cause as Error).message }]);
  }

  return {
    path,
    dir: dirname(path),
    content,
    locate({ place, message }) {
      const unknownKey = /^unknown (?:key|factor) "([^"]*)"/.exec(message)?.slice(1) ?? [];
      const steps = [...place.split(/[.[\]]+/).filter(Boolean), ...unknownKey];
      const line = at(offsetOf(document.contents, steps));
      return { place: place ? `${line}: ${place}` : line, message };
    },
  };
}
