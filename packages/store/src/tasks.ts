import {
  type BlobHash,
  type Page,
  type TaskRef,
  type TaskSummary,
  type TaskView,
  taskSummarySchema,
} from "@loopyard/contract";
import { type PageRequest, toPage } from "./paging.ts";
import type { Store, Transaction } from "./store.ts";

export class NotTheAuthor extends Error {
  override name = "NotTheAuthor";

  constructor(taskId: string) {
    const task = JSON.stringify(taskId);
    super(
      `only its author or an admin may post a new version of ${task}; rename your task's folder`,
    );
  }
}

/**
 * What posting a version would do. Another's version that exists is left alone, and a new one
 * throws. A null poster is the owner of the private socket, who is an admin.
 */
export async function rightsOver(
  db: Transaction,
  { id, version }: TaskRef,
  posterId: string | null,
) {
  const earlier = await db.taskVersion.findFirst({ where: { id }, select: { authorId: true } });
  if (!earlier) return { mayWrite: true, authorId: posterId };
  const mayWrite =
    posterId === null ||
    posterId === earlier.authorId ||
    (await db.token.count({ where: { id: posterId, role: "admin" } })) > 0;
  if (!mayWrite && (await db.taskVersion.count({ where: { id, version } })) === 0) {
    throw new NotTheAuthor(id);
  }
  return { mayWrite, authorId: earlier.authorId };
}

/** Whether `saveTask` would write anything, to be asked before storing the bundle. Throws as it does. */
export async function wouldSaveTask(store: Store, task: TaskRef, posterId: string | null) {
  return (await rightsOver(store.prisma, task, posterId)).mayWrite;
}

/**
 * Stores a version unless it exists, and makes it what its bare id means either way. `authorId` is
 * who posts it. The first to post an id is the author of all its versions, so that a regrade never
 * shows one author's snapshots to the tests of another.
 */
export async function saveTask(
  { prisma }: Store,
  task: { view: TaskView; bundle: BlobHash; authorId: string | null },
): Promise<{ created: boolean }> {
  const { view, bundle } = task;
  const { id, version } = view;
  const summary = JSON.stringify(taskSummarySchema.parse(view));
  return prisma.$transaction(async (tx) => {
    // Of two who post a new id at once, only one may become its author.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('task'), hashtext(${id}))`;
    const { mayWrite, authorId } = await rightsOver(tx, view, task.authorId);
    if (!mayWrite) return { created: false };
    const { count } = await tx.taskVersion.createMany({
      data: { id, version, bundle, authorId, summary, view: JSON.stringify(view) },
      skipDuplicates: true,
    });
    // The newest bundle is known to be in the blob store, so posting again mends a lost one.
    const data = { bundle, view: JSON.stringify(view) };
    await tx.taskVersion.updateMany({ where: { id, version }, data });
    await tx.task.createMany({ data: { id, version }, skipDuplicates: true });
    await tx.task.updateMany({ where: { id }, data: { version } });
    return { created: count > 0 };
  });
}

export async function listTasks(
  { prisma }: Store,
  { cursor, limit }: PageRequest<string>,
): Promise<Page<TaskSummary>> {
  const rows = await prisma.task.findMany({
    where: { id: { gt: cursor } },
    select: { id: true, latest: { select: { summary: true } } },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const { items, nextCursor } = toPage(rows, limit, (row) => row.id);
  return { items: items.map((row) => JSON.parse(row.latest.summary)), nextCursor };
}

/** Every stored version, by id. `latest` marks those that a bare id means. */
export function listTaskVersions({ prisma }: Store): Promise<(TaskRef & { latest: boolean })[]> {
  return prisma.$queryRaw`
    SELECT v.id, v.version, v.version = t.version AS latest
    FROM "TaskVersion" v JOIN "Task" t USING (id) ORDER BY v.id`;
}

/** The ids of those that are graded on their whole container. */
export async function wholeContainersAmong({ prisma }: Store, tasks: readonly TaskRef[]) {
  const [ids, versions] = [tasks.map(({ id }) => id), tasks.map(({ version }) => version)];
  // By its text, since Postgres cannot parse JSON that holds a NUL, as an instruction may.
  const rows = await prisma.$queryRaw<{ id: string }[]>`
    SELECT id FROM unnest(${ids}::text[], ${versions}::text[]) AS named (id, version)
      JOIN "TaskVersion" USING (id, version)
    WHERE strpos(view, '"wholeContainer":true') > 0 ORDER BY id`;
  return rows.map(({ id }) => id);
}

/** `name` is an id, or `id@version`. */
export async function findTask({ prisma }: Store, name: string): Promise<TaskView | undefined> {
  const at = name.lastIndexOf("@");
  const pinned = { id: name.slice(0, at), version: name.slice(at + 1) };
  const ref = (await prisma.task.findUnique({ where: { id: name } })) ?? (at > 0 && pinned);
  const row = ref && (await prisma.taskVersion.findUnique({ where: { id_version: ref } }));
  return row ? JSON.parse(row.view) : undefined;
}

/** The blob of a version's gzipped tar, which holds its tests and solutions. The version must exist. */
export async function bundleOfTask({ prisma }: Store, { id, version }: TaskRef): Promise<BlobHash> {
  const where = { id_version: { id, version } };
  return (await prisma.taskVersion.findUniqueOrThrow({ where, select: { bundle: true } })).bundle;
}

/** Whether this process's blob store is the one that tasks are posted to. Undefined before any is. */
export async function holdsPostedTasks({ prisma, blobs }: Store): Promise<boolean | undefined> {
  const newest = await prisma.taskVersion.findMany({
    select: { bundle: true },
    orderBy: { createdAt: "desc" },
    // Several, so that one lost blob does not condemn the store.
    take: 5,
  });
  for (const { bundle } of newest) if (await blobs.has(bundle)) return true;
  return newest.length === 0 ? undefined : false;
}
