import { randomUUID } from "node:crypto";
import type { PublishedVote, Vote, VoteSummary } from "@loopyard/contract";
import type { Caller } from "./access/tokens.ts";
import type { Store } from "./store.ts";

const LISTED = 20;

type Row = Omit<VoteSummary, "publishedAt"> & { createdAt: Date };

const summaryOf = ({ id, publisher, cases, createdAt }: Row): VoteSummary => {
  return { id, publisher, cases, publishedAt: createdAt.toISOString() };
};

/** Resolves to its id. */
export async function saveVote({ prisma }: Store, caller: Caller, vote: Vote): Promise<string> {
  const id = randomUUID();
  const token =
    caller.tokenId && (await prisma.token.findUnique({ where: { id: caller.tokenId } }));
  const trials = JSON.stringify(vote.members.map((member) => member.id));
  await prisma.$executeRaw`
    INSERT INTO "Vote" (id, "taskId", "taskVersion", trials, publisher, cases, body)
    VALUES (${id}::uuid, ${vote.task}, ${vote.taskVersion}, ${trials},
      ${token ? token.name : "the data folder's owner"}, ${vote.cases}::int, ${JSON.stringify(vote)})`;
  return id;
}

export async function findVote({ prisma }: Store, id: string) {
  const [row] = await prisma.$queryRaw<(Row & { body: string })[]>`
    SELECT id, publisher, cases, "createdAt", body FROM "Vote" WHERE id = ${id}::uuid`;
  return row && ({ ...JSON.parse(row.body), ...summaryOf(row) } as Omit<PublishedVote, "withheld">);
}

/** The newest votes on a version of a task that have no member but these trials. */
export async function votesAmong(
  { prisma }: Store,
  { task, taskVersion }: Pick<Vote, "task" | "taskVersion">,
  trialIds: string[],
): Promise<VoteSummary[]> {
  const rows = await prisma.$queryRaw<Row[]>`
    SELECT id, publisher, cases, "createdAt" FROM "Vote"
    WHERE "taskId" = ${task} AND "taskVersion" = ${taskVersion}
      AND trials::jsonb <@ ${JSON.stringify(trialIds)}::text::jsonb
    ORDER BY "createdAt" DESC LIMIT ${LISTED}::int`;
  return rows.map(summaryOf);
}

export async function removeVote({ prisma }: Store, id: string): Promise<void> {
  await prisma.$executeRaw`DELETE FROM "Vote" WHERE id = ${id}::uuid`;
}
