// The export format and its limits, as docs/storage.md states them.
import {
  agentSpecSchema,
  InputError,
  MAX_TRIALS_PER_RUN,
  messageOf,
  parseInput,
  runSpecSchema,
  taskRefSchema,
  voidReasonSchema,
} from "@loopyard/contract";
import { z } from "zod";

export const FORMAT = 1;
export const HEADER = "loopyard-run.json";

/** The header, a trace and a snapshot's manifest are each read whole. */
export const MAX_DOCUMENT_BYTES = 256 * 2 ** 20;
export const MAX_BLOBS = 5_000_000;
/** An import holds a lock on each, and PostgreSQL has room for only so many. */
export const MAX_TASK_VERSIONS = 5000;

/** A file of the archive. */
export interface Member {
  name: string;
  size: number;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const blobName = (hash: string) => `blobs/${hash}`;
export const traceName = (position: number) => `trials/${position}.jsonl`;

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, "expected a SHA-256");
export const timeSchema = z.iso.datetime().refine((time) => time >= "1970", "is before 1970");

const uuid = z.guid().toLowerCase();
const label = agentSpecSchema.shape.kind;
/** An agent, with those of the run's keys that each trial is given. */
const settingsSchema = runSpecSchema
  .omit({ tasks: true, agents: true, attempts: true, priority: true, webhook: true })
  .extend({ agent: agentSpecSchema });

const headerSchema = z.object({
  format: z.literal(FORMAT),
  /** The version that wrote it. */
  loopyard: z.string(),
  id: uuid,
  status: z.enum(["finished", "cancelled"]),
  createdAt: timeSchema,
  endedAt: timeSchema,
  spec: runSpecSchema,
  trials: z.int().min(1).max(MAX_TRIALS_PER_RUN),
  agents: z.array(
    z.object({
      name: label,
      version: label,
      simulated: z.boolean(),
      settings: settingsSchema,
    }),
  ),
  /** Of the versions of one task, the one that its bare id should mean comes last. */
  tasks: z.array(taskRefSchema.extend({ bundle: hashSchema })).max(MAX_TASK_VERSIONS),
  uploads: z.array(z.object({ hash: hashSchema, bundle: hashSchema })).max(1000),
});
export type Header = z.infer<typeof headerSchema>;

/** The first line of a trace's file. It has no score: that is computed from the lines below. */
export const trialRecordSchema = z.object({
  id: uuid,
  task: taskRefSchema,
  /** Its index in the header's `agents`. */
  agent: z.int().min(0),
  attempt: z.int().min(1),
  events: z.int().min(1),
  voided: z.object({ reason: voidReasonSchema, at: timeSchema }).nullish(),
  startedAt: timeSchema.nullable(),
  endedAt: timeSchema,
});
export type TrialRecord = z.infer<typeof trialRecordSchema>;

export const mistake = (place: string, message: string) => new InputError([{ place, message }]);

export const newer = (place: string, what: string) =>
  mistake(place, `a newer Loopyard wrote it (${what}); upgrade this one`);

export function jsonOf(place: string, bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw mistake(place, `is not JSON: ${messageOf(error)}`);
  }
}

export function readHeader(bytes: Uint8Array): Header {
  const json = jsonOf(HEADER, bytes);
  const { format } = Object(json);
  if (typeof format === "number" && format > FORMAT) {
    throw newer(HEADER, `format ${format}, and this one reads ${FORMAT}`);
  }
  return parseInput(headerSchema, json, [HEADER]);
}
