import { Fault, type FileEntry, plainFile } from "@loopyard/contract";
import type { AssetRecipe } from "@loopyard/sandbox";
import type { Site } from "../agent.ts";
import { packageFiles } from "./cache.ts";
import { describePlatform, type Platform, platformOf } from "./platform.ts";

/** Some or all of an npm package. */
export interface Part {
  /** `name@version`. */
  spec: string;
  /** Its folder in the toolbox. */
  into: string;
  keep?(path: string): boolean;
}

/** A program for one platform. Its scripts find the toolbox's folder in `$LOOPYARD_TOOLBOX`. */
export interface Build {
  parts: Part[];
  /** Further files, by their path in the toolbox. */
  texts?: Record<string, string>;
  /** Shell words that start the program. */
  program: string;
  /** Shell lines that run before each start. */
  before?: string[];
  /** Runs once, in the image and without network, while the toolbox can still be written. */
  install?: string;
}

export interface Tool {
  title: string;
  /** Without Bash it would start, and then fail every command that the model gives. */
  needsBash: boolean;
  /** A text says what the image lacks. */
  build(version: string, platform: Platform): Build | string;
}

export const TOOLBOX = "$LOOPYARD_TOOLBOX";
/** The command that starts the toolbox's program. */
export const LAUNCHER = `"${TOOLBOX}/run"`;

const NODE_VERSION = "22.24.0";
const NODE_MAJOR_NEEDED = 22;

/** A native program that comes for glibc, musl and macOS. */
export const needsLibc = ({ os, libc }: Platform) =>
  os === "linux" && libc === "none" ? "glibc or musl" : undefined;

/** A program in JavaScript. Its Node is never put on `PATH`, so the agent's commands keep the image's. */
export function onNode(part: Part, entry: string, platform: Platform): Build | string {
  const { os, cpu, libc, node } = platform;
  const script = `"${TOOLBOX}/${part.into}/${entry}"`;
  if (os === "linux" && libc !== "glibc") {
    if (node >= NODE_MAJOR_NEEDED) return { parts: [part], program: `node ${script}` };
    return `glibc, or else its own Node ${NODE_MAJOR_NEEDED} or later`;
  }
  const name = os === "darwin" && cpu === "arm64" ? "node-bin" : "node";
  const runtime: Part = {
    spec: `${name}-${os}-${cpu}@${NODE_VERSION}`,
    into: "node",
    keep: (path) => path === "bin/node" || path === "LICENSE",
  };
  return { parts: [part, runtime], program: `"${TOOLBOX}/node/bin/node" ${script}` };
}

function buildFor(tool: Tool, version: string, platform: Platform): Build {
  const lacking = (what: string) => {
    const found = describePlatform(platform);
    return new Fault("task", `${tool.title} cannot run in this image (${found}): it needs ${what}`);
  };
  if (!["linux", "darwin"].includes(platform.os)) throw lacking("Linux or macOS");
  if (!["x64", "arm64"].includes(platform.cpu)) throw lacking("x64 or arm64");
  const build = tool.build(version, platform);
  if (typeof build === "string") throw lacking(build);
  if (tool.needsBash && !platform.hasBash) throw lacking("bash");
  return build;
}

/** The tool as an addition to the site's image. */
export async function toolbox(tool: Tool, version: string, site: Site): Promise<AssetRecipe> {
  const build = buildFor(tool, version, await platformOf(site));
  const { parts, texts = {}, program, before = [], install } = build;
  const launcher = ["#!/bin/sh", ...before, `exec ${program} "$@"`, ""].join("\n");
  const files: FileEntry[] = [
    { type: "file", path: "run", mode: 0o755, content: Buffer.from(launcher) },
  ];
  for (const [path, text] of Object.entries(texts)) {
    files.push(plainFile(path, text));
  }
  for (const { spec, into, keep } of parts) {
    for (const file of await packageFiles(spec, site.cacheDir, site.signal)) {
      if (!keep || keep(file.path)) files.push({ ...file, path: `${into}/${file.path}` });
    }
  }
  return { from: { files }, install, offline: true, env: {}, variable: TOOLBOX.slice(1) };
}
