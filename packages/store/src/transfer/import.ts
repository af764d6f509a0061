import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type BlobHash, InputError, type TaskView } from "@loopyard/contract";
import { blobsOf } from "../storage/blobs.ts";
import type { Store } from "../store.ts";
import { wouldSaveTask } from "../tasks.ts";
import { commit, isStored } from "./commit.ts";
import {
  blobName,
  HEADER,
  type Header,
  MAX_DOCUMENT_BYTES,
  type Member,
  mistake,
  readHeader,
  traceName,
} from "./format.ts";
import { NamedBlobs } from "./named.ts";
import { StagedBlobs } from "./staged-blobs.ts";
import { StagedRows } from "./staged-rows.ts";
import { readTrial } from "./trace.ts";

type Incoming = Member & { chunks: AsyncIterable<Uint8Array> };

export interface Importer {
  tokenId: string | null;
  /** These two reject a bundle that could not be posted. */
  readTask(bundle: AsyncIterable<Uint8Array>): Promise<TaskView>;
  hashFolder(bundle: AsyncIterable<Uint8Array>): Promise<string>;
  /** Told of the run as soon as it is known. */
  onRun(id: string): void;
}

interface Stage {
  header: Header;
  blobs: StagedBlobs;
  rows: StagedRows;
}

const foreign = () =>
  new InputError(`this is not an exported run: its first member is not ${HEADER}`);

async function contentOf({ name, size, chunks }: Incoming): Promise<Buffer> {
  if (size > MAX_DOCUMENT_BYTES) {
    throw mistake(name, `is over the limit of ${MAX_DOCUMENT_BYTES} bytes`);
  }
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts);
}

/** A bundle must be the very version, or folder, that it is stored as. */
async function stageBundles({ header, blobs, rows }: Stage, importer: Importer): Promise<void> {
  const within = (hash: BlobHash) => (error: unknown) => {
    const isUnplaced = error instanceof InputError && !error.message.startsWith(blobName(hash));
    throw isUnplaced ? mistake(blobName(hash), error.message) : error;
  };
  for (const { id, version, bundle } of header.tasks) {
    const view = await importer.readTask(blobs.open(bundle)).catch(within(bundle));
    if (view.id !== id || view.version !== version) {
      throw mistake(blobName(bundle), `is not the task version that ${HEADER} says it is`);
    }
    await rows.addTask(view, bundle);
  }
  for (const { hash, bundle } of header.uploads) {
    if ((await importer.hashFolder(blobs.open(bundle)).catch(within(bundle))) !== hash) {
      throw mistake(blobName(bundle), `is not the agent's folder that ${HEADER} says it is`);
    }
  }
}

/** Takes all that follows the header. */
async function stageTrials(stage: Stage, members: AsyncIterable<Incoming>, importer: Importer) {
  const { header, blobs, rows } = stage;
  const ids = new Set<string>();
  for await (const member of members) {
    const { name } = member;
    const [, hash] = /^blobs\/([0-9a-f]{64})$/.exec(name) ?? [];
    if (hash) {
      await blobs.receive(hash, member.size, member.chunks);
      continue;
    }
    const position = ids.size + 1;
    if (name !== traceName(position) || position > header.trials) {
      throw mistake(JSON.stringify(name.slice(0, 200)), "has no place here in an exported run");
    }
    if (position === 1) await stageBundles(stage, importer);
    const trial = readTrial(name, await contentOf(member), header);
    const { record, events, outcome, manifest } = trial;
    if (ids.add(record.id).size < position) throw mistake(name, "has an earlier trial's id");
    const agent = header.agents[record.agent];
    if (agent && manifest?.agent.simulated) agent.simulated = true;
    if (outcome.status === "cancelled") header.status = "cancelled";
    const named = new NamedBlobs();
    for (const { body } of events) named.add(body, outcome.status);
    await rows.addTrial(header, position, trial, await blobs.want(name, named));
  }
  if (ids.size < header.trials) {
    throw new InputError(`the file is cut short: it has ${ids.size} of ${header.trials} trials`);
  }
}

/**
 * Checks all of an archive, in a folder beside the blobs, before it stores any of it. Throws an
 * `InputError`, `NotTheAuthor` or `RunConflict`.
 */
export async function importRun(
  store: Store,
  members: AsyncGenerator<Incoming>,
  importer: Importer,
): Promise<{ id: string; created: boolean }> {
  const dir = await mkdtemp(join(blobsOf(store).shelf.drafts, "import-"));
  try {
    const first = await members.next();
    if (first.done || first.value.name !== HEADER) throw foreign();
    const header = readHeader(await contentOf(first.value));
    const { id } = header;
    importer.onRun(id);
    const stage = { header, blobs: new StagedBlobs(dir), rows: new StagedRows(dir) };
    await stageTrials(stage, members, importer);

    if (await isStored(store, header, stage.rows)) return { id, created: false };
    for (const task of header.tasks) await wouldSaveTask(store, task, importer.tokenId);
    await stage.blobs.moveTo(blobsOf(store));
    const created = await commit(store, header, stage.rows, importer.tokenId);
    // Another import got there first, and this throws unless that was of the same run.
    if (!created) await isStored(store, header, stage.rows);
    return { id, created };
  } finally {
    await members.return(undefined);
    await rm(dir, { recursive: true, force: true });
  }
}
