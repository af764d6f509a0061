import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BlobHash, sizeAskedBy, type TaskView } from "@loopyard/contract";
import type { Prisma } from "../../generated/prisma/client.ts";
import type { Header } from "./format.ts";
import type { ReadTrial } from "./trace.ts";

const BATCH_CHARACTERS = 2 ** 20;

/** Rows that may be inserted in this order, once those of all earlier batches have been. */
export interface Batch {
  tasks: { view: TaskView; bundle: BlobHash }[];
  trials: (Prisma.TrialCreateManyInput & { lastSeq: number; lastAt?: string })[];
  events: {
    trialId: string;
    seq: number;
    type: string;
    version: number;
    at: string;
    body: string;
  }[];
  blobs: { trialId: string; hash: BlobHash }[];
}

const emptyBatch = (): Batch => ({ tasks: [], trials: [], events: [], blobs: [] });
const textOf = (value: unknown) => (value === undefined ? null : JSON.stringify(value));

/** Checked rows, which wait on disk so that the transaction has nothing to do but insert them. */
export class StagedRows {
  readonly #dir: string;
  /** What a trial of each task version takes up of a worker, should it be reopened. */
  readonly #sizes = new Map<string, { cpus: number; memoryBytes: number }>();
  #batch = emptyBatch();
  #characters = 0;
  #written = 0;

  constructor(dir: string) {
    this.#dir = dir;
  }

  addTask(view: TaskView, bundle: BlobHash): Promise<void> {
    this.#sizes.set(view.version, { cpus: view.cpus ?? 0, memoryBytes: view.memoryBytes ?? 0 });
    return this.#add("tasks", { view, bundle });
  }

  async addTrial(
    { id: runId, agents }: Header,
    position: number,
    trial: ReadTrial,
    blobs: BlobHash[],
  ) {
    const { record, events, outcome } = trial;
    const { id: trialId, attempt, startedAt, endedAt } = record;
    const own = this.#sizes.get(record.task.version);
    const asked = sizeAskedBy(agents[record.agent]?.settings.agent.environment);
    await this.#add("trials", {
      id: trialId,
      runId,
      position,
      attempt,
      startedAt,
      endedAt,
      taskId: record.task.id,
      taskVersion: record.task.version,
      cpus: Math.max(own?.cpus ?? 0, asked.cpus ?? 0),
      memoryBytes: Math.max(own?.memoryBytes ?? 0, asked.memoryBytes ?? 0),
      agentPosition: record.agent,
      status: outcome.status,
      outcome: textOf(outcome),
      manifest: textOf(trial.manifest),
      regradeFailure: textOf(trial.regradeFailure),
      reopenedSeq: trial.reopenedSeq,
      voidedAt: record.voided?.at,
      voidReason: record.voided?.reason,
      lastSeq: events.length,
      lastAt: events.at(-1)?.at,
      // A first lease would pass for a whole trial, and teach how long its task takes.
      fence: 1,
    });
    for (const { body, ...stamp } of events) {
      await this.#add("events", { trialId, ...stamp, body: JSON.stringify(body) });
    }
    for (const hash of blobs) await this.#add("blobs", { trialId, hash });
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Batch> {
    for (let index = 0; index < this.#written; index++) {
      yield JSON.parse(await readFile(join(this.#dir, `rows-${index}`), "utf8"));
    }
    yield this.#batch;
  }

  async #add<Table extends keyof Batch>(table: Table, row: Batch[Table][number]): Promise<void> {
    (this.#batch[table] as unknown[]).push(row);
    this.#characters += JSON.stringify(row).length;
    if (this.#characters < BATCH_CHARACTERS) return;
    await writeFile(join(this.#dir, `rows-${this.#written++}`), JSON.stringify(this.#batch));
    this.#batch = emptyBatch();
    this.#characters = 0;
  }
}
