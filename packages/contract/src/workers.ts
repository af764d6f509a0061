import { z } from "zod";
import { pageOf } from "./api.ts";
import type { Requests } from "./client-requests.ts";
import type { BlobHash } from "./files.ts";
import { SANDBOX_KINDS } from "./run-spec.ts";

const WORKER_STATES = ["ready", "blocked", "draining", "silent"] as const;
export type WorkerState = (typeof WORKER_STATES)[number];

const sizeSchema = z.object({ cpus: z.number(), memoryBytes: z.number() });

/** What a trial takes up of a worker: what its task declares, and 0 for what it does not. */
export type Size = z.infer<typeof sizeSchema>;

const capacitySchema = z.object({
  trials: z.int(),
  cpus: z.number().nullable(),
  memoryBytes: z.number().nullable(),
});

/** The most that a worker takes on at once. Null is no limit. */
export type Capacity = z.infer<typeof capacitySchema>;

/** Ten times 0.1 CPUs must fit into one. */
export const CPU_ROUNDING = 1e-6;

export function holds({ cpus, memoryBytes }: Capacity, size: Size): boolean {
  return (
    size.cpus <= (cpus ?? Infinity) + CPU_ROUNDING && size.memoryBytes <= (memoryBytes ?? Infinity)
  );
}

const workerReportSchema = z.object({
  host: z.string(),
  pid: z.int(),
  version: z.string(),
  /** Null for a data folder's own worker, where each run brings its choice. */
  sandbox: z.enum(SANDBOX_KINDS).nullable(),
  /** Of its Docker engine, such as `linux/x86_64`. */
  platform: z.string().nullable(),
  capacity: capacitySchema,
  /** The model providers that it has keys or addresses for. */
  providers: z.array(z.string()).optional(),
  freeDiskBytes: z.number().nullable(),
  /** Why it can take no trial. */
  problem: z.string().nullable(),
});

/** What a worker says of itself. */
export type WorkerReport = z.infer<typeof workerReportSchema> & { draining: boolean };

const workerViewSchema = workerReportSchema.extend({
  id: z.string(),
  pool: z.enum(["shared", "private"]),
  state: z.enum(WORKER_STATES),
  /** What its running trials count for against `capacity`. */
  load: sizeSchema.extend({ trials: z.int() }),
  running: z.array(z.object({ trial: z.string(), run: z.string(), task: z.string() })),
  startedAt: z.string(),
  seenAt: z.string(),
});
export type WorkerView = z.infer<typeof workerViewSchema>;

/** Why a run's next trials do not start, where the reason is more than busy workers. */
const hindranceSchema = z.object({ run: z.string(), reason: z.string() });
export type Hindrance = z.infer<typeof hindranceSchema>;

export const workerListSchema = pageOf(workerViewSchema).extend({
  waiting: z.array(hindranceSchema),
});
export type WorkerList = z.infer<typeof workerListSchema>;

export const workersClient = (requests: Requests) => ({
  /** Every worker, and the runs that none of them can serve. */
  async list(): Promise<Pick<WorkerList, "items" | "waiting">> {
    const { items, nextCursor, waiting } = await requests.json(workerListSchema, "/v1/workers");
    if (nextCursor !== null) {
      for await (const more of requests.items(workerViewSchema, "/v1/workers", nextCursor)) {
        items.push(more);
      }
    }
    return { items, waiting };
  },
});

/** One entry of an image's archive. Each layer is a blob, so images with one parent share it. */
export type ImageMember =
  | { name: string; type: "directory" }
  | { name: string; type: "symlink"; linkname: string }
  | { name: string; type: "file"; size: number; blob: BlobHash };

/** A size as people read it, such as `1.5 GiB`. */
export function sizeText(bytes: number): string {
  const [size, unit] = bytes >= 2 ** 30 ? [bytes / 2 ** 30, "GiB"] : [bytes / 2 ** 20, "MiB"];
  return `${Number(size.toFixed(1))} ${unit}`;
}
