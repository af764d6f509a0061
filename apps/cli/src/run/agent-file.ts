import { readdir } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { InputError, isRecord, type Mistake } from "@loopyard/contract";
import { BUNDLED_AGENTS_DIR } from "../installation.ts";
import { withContextRead } from "./context-files.ts";
import { readSpecFile, type SpecFile } from "./spec-file.ts";

const isPath = (kind: string) => /[/\\]|\.(ya?ml|json)$/i.test(kind);

interface Filed {
  agent: unknown;
  /** Undefined for a mistake that is not the file's. Its place starts inside the agent. */
  locate?(mistake: Mistake): Mistake | undefined;
}

async function fileOf(kind: unknown, from: string): Promise<SpecFile | undefined> {
  if (typeof kind !== "string") return undefined;
  const read = (path: string) => readSpecFile(path, "an agent's keys, such as `command`");
  if (isPath(kind)) return read(from === "." ? kind : resolve(from, kind));
  const bundled = await readdir(BUNDLED_AGENTS_DIR).catch((): string[] => []);
  const name = `${kind}.yaml`;
  return bundled.includes(name) ? read(join(BUNDLED_AGENTS_DIR, name)) : undefined;
}

async function expand(given: unknown, from: string): Promise<Filed> {
  const file = isRecord(given) && (await fileOf(given.kind, from));
  if (!file) return { agent: given };
  const { kind: path, ...over } = given;
  const read = await withContextRead(file.content, file.dir, "context", file.locate);
  const content = isRecord(read) ? read : file.content;
  if ("agents" in content) {
    throw new InputError([{ place: file.path, message: "is a run spec: give it with -f" }]);
  }
  const agent: Record<string, unknown> = {
    kind: "custom",
    name: parse(String(path)).name,
    ...content,
    ...(typeof content.dir === "string" && content.dir && { dir: resolve(file.dir, content.dir) }),
    ...over,
  };
  for (const key of ["env", "loop"]) {
    const [below, above] = [content[key], over[key]];
    if (isRecord(below) && isRecord(above)) agent[key] = { ...below, ...above };
  }
  return {
    agent,
    locate(mistake) {
      const key = /^unknown key "([^"]*)"/.exec(mistake.message)?.[1];
      const top = mistake.place.split(/[.[]/)[0] || key || "";
      const isOwn = !(top in over) && (top !== "model" || top in content);
      return isOwn ? file.locate(mistake) : undefined;
    },
  };
}

/** Puts a file's keys in place of each `kind` that is its path, or the name of a bundled one. */
export async function readAgentFiles(given: unknown, from: string) {
  const filed = Array.isArray(given)
    ? await Promise.all(given.map((one) => expand(one, from)))
    : [];
  return {
    agents: Array.isArray(given) ? filed.map(({ agent }) => agent) : given,
    locate({ place, message }: Mistake): Mistake | undefined {
      const [, index, inner = ""] = /^agents\[(\d+)]\.?(.*)$/.exec(place) ?? [];
      return filed[Number(index)]?.locate?.({ place: inner, message });
    },
  };
}
