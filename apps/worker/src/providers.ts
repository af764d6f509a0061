import type { SandboxChoice, TaskRef } from "@loopyard/contract";
import {
  DockerHost,
  dockerProblem,
  KeptImages,
  openSandboxes,
  type SandboxProvider,
} from "@loopyard/sandbox";
import { type Claim, knownImages, type Lease, latestLease, type Store } from "@loopyard/store";
import type { Logger } from "pino";
import { notedImages, sharedImages } from "./shared-images.ts";

const keyOf = ({ kind, env }: SandboxChoice) => JSON.stringify([kind, Object.entries(env).sort()]);

export interface ProviderParts {
  store: Store;
  cacheDir: string;
  logger: Logger;
  /** Set where the shared pool may have workers on other engines. */
  sharesImages?: boolean;
}

interface Opened {
  choice: SandboxChoice;
  provider: SandboxProvider;
  /** These two are of use for Docker only. */
  host: DockerHost;
  kept: KeptImages;
}

/** One sandbox provider for each choice, so that trials share its images. */
export class Providers {
  readonly #opened = new Map<string, Opened>();
  readonly #parts: ProviderParts;

  constructor(parts: ProviderParts) {
    this.#parts = parts;
  }

  /** The provider as one trial uses it: its sandboxes bear its lease, and its images are kept. */
  forTrial(choice: SandboxChoice, { lease, sandbox }: Claim, task: TaskRef): SandboxProvider {
    const { store, sharesImages } = this.#parts;
    const { provider, kept } = this.#open(choice);
    const logger = this.#parts.logger.child({ run: lease.runId, trial: lease.trialId });
    const images = sharesImages && !sandbox ? sharedImages : notedImages;
    return {
      ...provider,
      ...(choice.kind === "docker" && images(provider, { store, lease, task, kept, logger })),
      start: (spec, signal) => provider.start({ ...spec, fence: lease.fence }, signal),
    };
  }

  host(choice: SandboxChoice): DockerHost {
    return this.#open(choice).host;
  }

  /** Every engine that was used so far. */
  hosts(): DockerHost[] {
    const opened = [...this.#opened.values()];
    return opened.filter(({ provider }) => provider.kind === "docker").map(({ host }) => host);
  }

  /** Removes ended leases' sandboxes and forgotten images, for `choices` and all used so far. */
  async tidy(choices: readonly SandboxChoice[]): Promise<void> {
    const { store, logger } = this.#parts;
    const isLive = async (owner: string, madeUnder?: number) => {
      const lease = await latestLease(store, owner);
      // A copy of a database has the same installation key, and trials that this one lacks.
      if (!lease) return true;
      const fence = madeUnder ?? lease.fence;
      if (fence > lease.fence || (fence === lease.fence && lease.isHeld)) return true;
      logger.info({ trial: owner, fence }, "reaping a sandbox");
      return false;
    };
    for (const choice of choices) this.#open(choice);
    for (const { choice, provider, kept } of this.#opened.values()) {
      try {
        await provider.reap(isLive);
        if (provider.kind === "docker") await kept.sweep((ids) => knownImages(store, ids));
      } catch (err) {
        // An engine that is away is reported once, by the survey or by the trial that needed it.
        if (choice.kind === "docker" && (await dockerProblem(choice))) continue;
        logger.warn({ err }, "could not reap sandboxes and images");
      }
    }
  }

  /** Removes one trial's sandboxes, except those of a later holder. */
  async reapTrial(choice: SandboxChoice, { runId, trialId, fence }: Lease): Promise<void> {
    const { store, logger } = this.#parts;
    const isLive = async (owner: string, madeUnder?: number) => {
      if (owner !== trialId) return true;
      if (madeUnder !== undefined) return madeUnder > fence;
      return (await latestLease(store, owner))?.fence !== fence;
    };
    try {
      await this.#open(choice).provider.reap(isLive);
    } catch (err) {
      logger.warn({ err, run: runId, trial: trialId }, "could not reap sandboxes");
    }
  }

  #open(choice: SandboxChoice): Opened {
    const { store, cacheDir } = this.#parts;
    const { blobs, installation } = store;
    const opened = this.#opened.get(keyOf(choice)) ?? {
      choice,
      provider: openSandboxes(choice, { blobs, installation, cacheDir }),
      host: new DockerHost(choice, installation),
      kept: new KeptImages(choice, store),
    };
    this.#opened.set(keyOf(choice), opened);
    return opened;
  }
}
