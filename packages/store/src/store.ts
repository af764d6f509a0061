import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import type { BlobStore } from "@loopyard/contract";
import { PrismaPg } from "@prisma/adapter-pg";
import { type Prisma, PrismaClient } from "../generated/prisma/client.ts";
import { connect, type Database } from "./database/connect.ts";
import { migrate } from "./database/migrate.ts";
import { signBlobs } from "./storage/tenants.ts";

export const DEFAULT_LEASE_MS = 60_000;

/** Hints that spare this process a wait. What other processes do is only found by polling. */
type Changes = EventEmitter<{
  /** A trial may have become admissible. */
  admissible: [];
  /** Events were added to the trace of this trial or, without an id, to many. */
  traced: [trialId?: string];
  cancelling: [runId: string];
  pausing: [runId: string];
}>;

export interface Store {
  /** For this package's functions only. */
  readonly prisma: PrismaClient;
  readonly blobs: BlobStore;
  readonly changes: Changes;
  /** Keeps this database's sandboxes and queues apart from those of any other. */
  readonly installation: string;
  /** How long a silent worker keeps a trial. */
  readonly leaseMs: number;
  close(): Promise<void>;
}

export type Transaction = Prisma.TransactionClient;

interface StoreOptions {
  database: Database;
  blobs: BlobStore;
  leaseMs?: number;
}

async function installationKey(prisma: PrismaClient): Promise<string> {
  const data = { id: 1, key: randomBytes(8).toString("hex") };
  await prisma.installation.createMany({ data, skipDuplicates: true });
  return (await prisma.installation.findUniqueOrThrow({ where: { id: 1 } })).key;
}

/** Connects, and brings the database up to this version's schema. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { database, blobs, leaseMs = DEFAULT_LEASE_MS } = options;
  const connections = await connect(database, leaseMs);
  const prisma = new PrismaClient({
    adapter: new PrismaPg(connections.pool),
    // Prisma's few seconds would fail good work that only waits its turn on a busy machine.
    transactionOptions: { maxWait: 600_000, timeout: 600_000 },
  });
  const close = async () => {
    await prisma.$disconnect();
    await connections.close();
  };
  try {
    await migrate(connections.pool);
    const changes: Changes = new EventEmitter();
    changes.setMaxListeners(0);
    const installation = await installationKey(prisma);
    await signBlobs(blobs, installation);
    return { prisma, blobs, changes, leaseMs, installation, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function checkDatabase({ prisma }: Store): Promise<void> {
  await prisma.$queryRaw`SELECT 1`;
}
