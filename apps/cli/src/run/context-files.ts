// A spec file names instruction files by their paths. The API takes their text.
import { basename, resolve } from "node:path";
import { InputError, isRecord, type Mistake, messageOf } from "@loopyard/contract";
import { isNothing, looksLikePath } from "@loopyard/experiments";
import { readInput } from "../read-input.ts";
import { decode } from "./spec-file.ts";

const MAX_FILE_BYTES = 2 * 2 ** 20;

type Locate = (mistake: Mistake) => Mistake;

/** Each file's path in the workspace, with its text or where that is. A listed file keeps its name. */
function entriesOf(files: unknown): [string, unknown][] | undefined {
  if (isRecord(files)) return Object.entries(files);
  const paths: unknown[] = [files].flat();
  if (!paths.every((path) => typeof path === "string")) return undefined;
  return paths.map((path) => [basename(path), { from: path }]);
}

/** Gives a context in the API's form. A value of the wrong shape is left for the schema to refuse. */
export async function readContext(given: unknown, dir: string, place: string, locate: Locate) {
  if (isNothing(given)) return {};
  const isText = typeof given === "string";
  const context = isText ? { [looksLikePath(given) ? "files" : "prompt"]: given } : given;
  const entries = isRecord(context) && entriesOf(context.files);
  if (!entries) return context;
  const refuse = (message: string) => new InputError([locate({ place, message })]);
  const files = new Map<string, unknown>();
  for (const [path, source] of entries) {
    if (files.has(path)) throw refuse(`two of its files would both be ${path}`);
    if (typeof source === "string" && looksLikePath(source)) {
      throw refuse(`to read ${source} as ${path}, write ${path}: { from: ${source} }`);
    }
    const from = isRecord(source) && Object.keys(source).length === 1 ? source.from : undefined;
    try {
      const file = typeof from === "string" && resolve(dir, from);
      files.set(path, file ? decode(file, await readInput(file, MAX_FILE_BYTES)) : source);
    } catch (error) {
      throw refuse(messageOf(error));
    }
  }
  return { ...context, files: Object.fromEntries(files) };
}

/** What a matrix calls a level that is read from files, which its text alone would not tell apart. */
export function nameOfContext(given: unknown): string | undefined {
  const { files, prompt } = isRecord(given) ? given : { files: given, prompt: undefined };
  const sources = (entriesOf(files) ?? []).map(([, source]) => Object(source).from);
  const isFiled = sources.length > 0 && sources.every((from) => from && looksLikePath(from));
  return isFiled && !prompt ? sources.join(",").slice(-60) : undefined;
}

/** The agent with its context read. */
export async function withContextRead(agent: unknown, dir: string, place: string, locate: Locate) {
  if (!isRecord(agent) || agent.context === undefined) return agent;
  return { ...agent, context: await readContext(agent.context, dir, place, locate) };
}
