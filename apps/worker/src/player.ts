import {
  type BlobHash,
  type EndReason,
  Fault,
  type SandboxChoice,
  type TrialOutcome,
} from "@loopyard/contract";
import { outcomeOf } from "@loopyard/metrics";
import { type Claim, type Ending, findUpload, grantsOf, type Store } from "@loopyard/store";
import { unpackFolder, unpackTask } from "@loopyard/tasks";
import type { TrialParts } from "@loopyard/trial";
import type { Logger } from "pino";
import { openAccount } from "./account.ts";
import { BundleCache } from "./bundle-cache.ts";
import { sharedCalibrations } from "./calibrations.ts";
import type { Outfits } from "./outfit.ts";
import type { Providers } from "./providers.ts";
import { openTrace, persist } from "./stored-trace.ts";

const IDLE_BUNDLES = 4;

export type Engine = (parts: TrialParts) => Promise<EndReason>;

interface Score {
  ending: Ending;
  outcome: TrialOutcome;
}

/** The two ways to end a trial's play early: at once, and at a round boundary. */
export type Reins = Pick<TrialParts, "signal" | "betweenRounds">;

export interface Player {
  /** Plays a claimed trial to its score, or rejects with what prevented one. */
  play(claim: Claim, choice: SandboxChoice, reins: Reins): Promise<Score>;
  close(): Promise<void>;
}

/** Wires trials to real parts, and owns what they share. */
export function createPlayer(parts: {
  store: Store;
  providers: Providers;
  outfits: Outfits;
  cacheDir: string;
  engine: Engine;
  logger: Logger;
}): Player {
  const { store, providers, outfits, cacheDir, engine, logger } = parts;
  const { blobs } = store;
  const tasks = new BundleCache(async (hash) => unpackTask(await blobs.open(hash)), IDLE_BUNDLES);
  const folders = new BundleCache(
    async (hash) => unpackFolder(await blobs.open(hash)),
    IDLE_BUNDLES,
  );
  const calibrationsFor = sharedCalibrations(store);
  const tidy = (removal: Promise<unknown>) =>
    removal.catch((err) => logger.warn({ err }, "could not remove an unpacked bundle"));

  async function play(claim: Claim, choice: SandboxChoice, reins: Reins) {
    const { lease, spec, bundle } = claim;
    const { signal } = reins;
    const trace = await openTrace(store, lease);
    const task = await tasks.borrow(bundle);
    const loans: { release(): Promise<void> }[] = [task];

    async function upload(hash: BlobHash) {
      const stored = await persist(store, () => findUpload(store, hash));
      if (!stored) throw new Fault("infrastructure", `the agent's folder ${hash} is not stored`);
      const folder = await folders.borrow(stored);
      loans.push(folder);
      return folder.value.files;
    }

    try {
      const sandboxes = providers.forTrial(choice, claim, task.value.task);
      const isRegrade = trace.events.some((event) => "cause" in event && event.cause === "regrade");
      const outfit = await outfits.of(claim.sandbox, isRegrade);
      const account = await openAccount(store, claim, outfit.models);
      const stored = await persist(store, () => grantsOf(store, task.value.task));
      signal.throwIfAborted();
      const endReason = await engine({
        spec,
        task: task.value.task,
        trace,
        sandboxes,
        blobs,
        calibrations: calibrationsFor(lease, signal),
        upload,
        cacheDir,
        account,
        grants: [...stored, ...(claim.sandbox?.grants ?? [])],
        ...outfit,
        ...reins,
      });
      await trace.flush();
      signal.throwIfAborted();
      const ending: Ending = { type: "trial.ended", status: "scored", endReason, fault: null };
      return { ending, outcome: outcomeOf([...trace.events, ending]) };
    } finally {
      await Promise.allSettled([trace.flush(), ...loans.map((loan) => tidy(loan.release()))]);
    }
  }

  return {
    play,
    close: async () => void (await tidy(Promise.all([tasks.clear(), folders.clear()]))),
  };
}
