import { setTimeout as sleep } from "node:timers/promises";
import type { BlobHash } from "@loopyard/contract";
import { gapAfterLook, type Sandbox } from "@loopyard/sandbox";
import { gradeChange } from "./checkpoints.ts";
import type { Trial } from "./open.ts";

/** A snapshot that had to hold the agent still is followed by this many times as long with none. */
const RUNNING_FACTOR = 60;

/**
 * Takes a checkpoint at each pause in a round's editing. No score depends on these, so a snapshot
 * that cannot be taken or graded is passed over and the round goes on.
 */
export class Watcher {
  private readonly trial: Trial;
  private readonly sandbox: Sandbox;
  private readonly round: number;
  private readonly stopping = new AbortController();
  private watching: Promise<void> = Promise.resolve();
  private capturing: Promise<void> = Promise.resolve();
  private grading: Promise<void> = Promise.resolve();
  private latest?: BlobHash;
  private notBefore = 0;
  /** While the agent waits in `pause`, there are no edits to look for. */
  private isAgentWaiting = false;

  private constructor(trial: Trial, sandbox: Sandbox, round: number) {
    this.trial = trial;
    this.sandbox = sandbox;
    this.round = round;
    this.latest = trial.history.now.timeline.last?.snapshot;
  }

  static async start(trial: Trial, sandbox: Sandbox, round: number): Promise<Watcher> {
    const watcher = new Watcher(trial, sandbox, round);
    // To copy a whole container stops it, so that is for round ends alone.
    if (trial.history.manifest.checkpoint === "round" || sandbox.whole) watcher.stopping.abort();
    else watcher.watching = watcher.watch(await sandbox.fingerprint(trial.station.work));
    return watcher;
  }

  /** Takes a checkpoint now, and waits until it is graded. */
  async pause(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    this.isAgentWaiting = true;
    try {
      await this.capture();
      await this.grading;
    } finally {
      this.isAgentWaiting = false;
    }
  }

  /** Takes no more snapshots. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.watching;
  }

  /** Stops, and waits for the snapshots that were taken to be graded. */
  async finish(): Promise<void> {
    await this.stop();
    await this.grading;
  }

  /** A pause in editing is a workspace that looks the same twice running. */
  private async watch(initial: string): Promise<void> {
    const { signal } = this.stopping;
    const { work } = this.trial.station;
    let [previous, captured, delay] = [initial, initial, gapAfterLook(0)];
    while (await sleep(delay, true, { signal }).catch(() => false)) {
      if (this.isAgentWaiting) continue;
      if (previous === captured) {
        previous = await this.sandbox.awaitEdit(work, captured, signal).catch(() => captured);
        continue;
      }
      const began = performance.now();
      const seen = await this.sandbox.fingerprint(work).catch(() => previous);
      delay = gapAfterLook(performance.now() - began);
      if (seen === previous && began >= this.notBefore && !signal.aborted) {
        captured = seen;
        await this.capture();
      }
      previous = seen;
    }
  }

  private capture(): Promise<void> {
    this.capturing = this.capturing.then(async () => {
      const taken = await this.sandbox.snapshot(this.trial.station.work).catch(() => undefined);
      if (taken) this.notBefore = performance.now() + RUNNING_FACTOR * taken.pausedMs;
      if (taken && taken.hash !== this.latest) this.enqueue(taken.hash);
    });
    return this.capturing;
  }

  private enqueue(snapshot: BlobHash): void {
    this.latest = snapshot;
    const afterSeq = this.trial.trace.events.length;
    const pause = { snapshot, takenAt: new Date().toISOString(), afterSeq };
    this.grading = this.grading.then(async () => {
      const isNewest = this.latest === snapshot;
      if (isNewest && (await gradeChange(this.trial, this.round, pause))) return;
      await this.trial.record({ type: "snapshot.skipped", round: this.round, ...pause });
    });
    // A trace that cannot be written fails the round in `finish`, not the process here.
    this.grading.catch(() => undefined);
  }
}
