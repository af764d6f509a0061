import { type FileEntry, type ImageSource, MAX_GLOB_LENGTH } from "@loopyard/contract";
import picomatch from "picomatch";
import { ignoredBy } from "../dockerignore.ts";
import { type Files, scriptFile } from "../files.ts";
import { Mistakes } from "../mistakes.ts";
import { isWithin, tidyPath } from "../tree/paths.ts";
import { PATCHES, SOLUTION } from "./solutions.ts";
import { SCRIPT, TESTS } from "./tests.ts";
import { GRAPH, SLUGS } from "./units.ts";

/** What would give away the solution, the tests or the graph. */
const HIDDEN = [SOLUTION, PATCHES, SCRIPT, TESTS, GRAPH, SLUGS, "module_dag.yaml"];
const DEPENDENCY_LIST = /^tests\/(.*\/)?requirements[^/]*\.txt$/;

/** These only make a build faster. */
const DISPENSABLE = /(?<=\s)--(mount=\S*type=(cache|tmpfs)\S*|link(=\w+)?(?=\s))/g;
const BUILDKIT_OPTION =
  /^(?:RUN|COPY|ADD|FROM)\s+(?:--\S+\s+)*?(--(?:mount|network|security|chmod|parents|exclude|checksum|keep-git-dir)\b|--platform=\$)/i;
const HERE_DOCUMENT = /^(?:RUN|COPY|ADD)\s.*?(?<!<)<<-?["']?([A-Za-z_]\w*)/i;

interface Instruction {
  line: number;
  raw: string;
  code: string;
}

function instructionsOf(text: string): Instruction[] {
  const instructions: Instruction[] = [];
  let goesOn = false;
  for (const [index, raw] of text.split(/(?<=\n)/).entries()) {
    const open = goesOn ? instructions.pop() : undefined;
    const { line = index + 1, raw: before = "", code = "" } = open ?? {};
    const isCode = !/^\s*(#|$)/.test(raw);
    const more = isCode ? raw.trim().replace(/\\$/, " ") : "";
    if (isCode) goesOn = raw.trimEnd().endsWith("\\");
    instructions.push({ line, raw: before + raw, code: code + more });
  }
  return instructions;
}

/** The Dockerfile as the engine's classic builder can take it. */
function withoutBuildKit(name: string, text: string): Instruction[] {
  const mistakes = new Mistakes();
  const lines = new Set(text.split("\n").map((line) => line.trim()));
  const instructions = instructionsOf(text).map(({ line, raw, code }) => {
    const options = /^\s*(RUN|COPY|ADD)([\s\\]+--\S+)+\s/i;
    const plain = (text: string) => text.replace(options, (all) => all.replace(DISPENSABLE, ""));
    const end = HERE_DOCUMENT.exec(code)?.[1];
    const feature =
      end && lines.has(end) ? "a here-document" : BUILDKIT_OPTION.exec(plain(code))?.[1];
    if (feature) {
      const remedy = "which Loopyard does not build with; rewrite the instruction without it";
      mistakes.add(`${name}:${line}`, `${feature} needs BuildKit, ${remedy}`);
    }
    return { line, raw: plain(raw), code };
  });
  mistakes.throwIfAny();
  return instructions;
}

/**
 * The build, which sees nothing hidden. So that a Dockerfile which copies such things in still
 * builds, each one that it could name is there, and empty.
 */
export async function readImage(
  files: Files,
  dockerfile: string,
  // Their harness works there, whatever the image says.
  ending = "WORKDIR /workspace\n",
): Promise<ImageSource> {
  const instructions = withoutBuildKit(dockerfile, await files.script(dockerfile));
  const sources = instructions
    .filter(({ code }) => /^(COPY|ADD)\s/i.test(code))
    .flatMap(({ code }) => code.split(/[\s[\]",]+/).map(tidyPath))
    .filter((source) => source && source.length <= MAX_GLOB_LENGTH);
  const isNamed = picomatch(sources, { dot: true, nonegate: true });
  const isIgnored = await ignoredBy(files);
  const context = files.all.flatMap((entry): FileEntry[] => {
    const { path } = entry;
    if (path === dockerfile || isIgnored(path)) return [];
    if (!HIDDEN.some((hidden) => isWithin(path, hidden))) return [entry];
    if (!HIDDEN.includes(path) && !isNamed(path)) return [];
    if (entry.type === "dir" || DEPENDENCY_LIST.test(path)) return [entry];
    return [scriptFile(path, "")];
  });
  const text = `${instructions.map(({ raw }) => raw).join("")}\n${ending}`;
  return { dockerfile, context: [...context, scriptFile(dockerfile, text)] };
}
