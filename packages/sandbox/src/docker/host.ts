// What the machine behind an engine has to offer.
import { statfs } from "node:fs/promises";
import { hostname } from "node:os";
import type { SandboxChoice } from "@loopyard/contract";
import { frames, STDOUT } from "../frames.ts";
import { CUT_SHORT, within } from "../waiting.ts";
import { attach, connect, type Engine } from "./engine.ts";
import { Resources } from "./resources.ts";
import { sidecarImageOf, sidecarSettings } from "./settings.ts";
import { idOf } from "./sources.ts";

const ANSWER_MS = 20_000;
const PROBE_EVERY_MS = 60_000;
const PRINT_FREE_BYTES = `const { bavail, bsize } = fs.statfsSync("/"); console.log("%d", bavail * bsize)`;

interface EngineInfo {
  ID: string;
  Name: string;
  OSType: string;
  Architecture: string;
  NCPU: number;
  MemTotal: number;
  DockerRootDir: string;
}

export interface HostFacts {
  /** The same for all who use this engine. */
  machine: string;
  platform: string;
  cpus: number;
  memoryBytes: number;
  /** Where the engine keeps images and volumes. Undefined until it can be measured. */
  freeDiskBytes: number | undefined;
}

export async function freeBytesAt(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

export const platformOf = (info: { OSType: string; Architecture: string }) =>
  `${info.OSType}/${info.Architecture}`;

async function outputOf(socket: AsyncIterable<Uint8Array>): Promise<string> {
  let output = "";
  for await (const { channel, content } of frames(socket))
    if (channel === STDOUT) output += content;
  return output;
}

export class DockerHost {
  readonly #choice: SandboxChoice;
  readonly #installation: string;
  #known?: { at: number; info: EngineInfo };
  #probed?: { at: number; freeBytes: number };

  constructor(choice: SandboxChoice, installation: string) {
    this.#choice = choice;
    this.#installation = installation;
  }

  async facts(): Promise<HostFacts> {
    const engine = await connect(this.#choice, ANSWER_MS);
    const info = await this.#infoOf(engine);
    const isHere = engine.address.startsWith("unix:") && info.Name === hostname();
    const seen = isHere ? await freeBytesAt(info.DockerRootDir).catch(() => undefined) : undefined;
    return {
      // Machines made from one disk image share the engine's id.
      machine: `${info.Name} ${info.ID}`,
      platform: platformOf(info),
      cpus: info.NCPU,
      memoryBytes: info.MemTotal,
      freeDiskBytes: seen ?? (await this.#freeBytesInside(engine)),
    };
  }

  /** The engine starts programs to answer `info`, so most looks only check that it is there. */
  async #infoOf({ api }: Engine): Promise<EngineInfo> {
    const known = this.#known;
    // An engine that has been away may come back with other limits.
    this.#known = undefined;
    if (known && performance.now() - known.at < PROBE_EVERY_MS) {
      await api.ping();
      this.#known = known;
      return known.info;
    }
    const info: EngineInfo = await api.info();
    this.#known = { at: performance.now(), info };
    return info;
  }

  /** The engine's API does not tell, and its disk may be on another machine, so a container looks. */
  async #freeBytesInside(engine: Engine): Promise<number | undefined> {
    if (this.#probed && performance.now() - this.#probed.at < PROBE_EVERY_MS) {
      return this.#probed.freeBytes;
    }
    const image = await idOf(engine, sidecarImageOf(this.#choice));
    if (!image) return undefined;
    const resources = new Resources(engine, this.#installation);
    try {
      const id = await resources.container("probe", sidecarSettings(image, PRINT_FREE_BYTES, []));
      const socket = await attach(engine, id);
      await engine.api.getContainer(id).start();
      const output = await within(outputOf(socket), ANSWER_MS).finally(() => socket.destroy());
      if (output === CUT_SHORT || !/^\d+\s*$/.test(output)) return this.#probed?.freeBytes;
      this.#probed = { at: performance.now(), freeBytes: Number(output) };
      return this.#probed.freeBytes;
    } finally {
      await resources.remove();
    }
  }
}
