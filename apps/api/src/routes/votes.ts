// A vote runs where its command does. The API only keeps what it is told, and says who told it.
import {
  InputError,
  MAX_ENSEMBLE_TRIALS,
  MAX_VOTE_CASES,
  publishedVoteSchema,
  type Vote,
  voteIdSchema,
  voteSchema,
} from "@loopyard/contract";
import {
  type Caller,
  findTrials,
  findVote,
  maySeeHidden,
  removeVote,
  type Store,
  saveVote,
} from "@loopyard/store";
import { z } from "zod";
import { BLANK } from "../access/veil.ts";
import type { Api, App } from "../api.ts";
import { idParams, isUuid, lookUp, plainText } from "../params.ts";
import { Refusal } from "../problems.ts";

const tags = ["Trials"];

const newVoteSchema = voteSchema.extend({
  task: plainText,
  taskVersion: plainText,
  cases: z.int().min(1).max(MAX_VOTE_CASES),
  members: voteSchema.shape.members.min(2).max(MAX_ENSEMBLE_TRIALS),
});

/** A member's run and marks are the server's own, whatever was sent. */
async function withKnownMembers(store: Store, vote: Vote): Promise<Vote> {
  const trials = await findTrials(store, vote.members.map(({ id }) => id).filter(isUuid));
  const members = vote.members.map((member, at) => {
    const trial = trials.find(({ id }) => id === member.id);
    if (trial?.task === vote.task && trial.taskVersion === vote.taskVersion) {
      return { ...member, run: trial.run, marks: trial.marks };
    }
    const message = `is not a trial of ${vote.task}@${vote.taskVersion}`;
    throw new InputError([{ place: `members[${at}].id`, message }]);
  });
  return { ...vote, members };
}

/** Outputs and errors may come from the reference, and an author's command may name its parts. */
const veiled = (vote: Vote) => ({
  command: BLANK,
  examples: [],
  members: vote.members.map((member) => ({ ...member, problem: null })),
});

export function voteRoutes(app: App, { store }: Api): void {
  const voteNamed = (id: string) => lookUp("vote", id, () => findVote(store, id));
  const isAuthor = (caller: Caller, { task, taskVersion }: Vote) =>
    maySeeHidden(store, caller, task, taskVersion);
  async function requireAuthor(caller: Caller, vote: Vote, action: string): Promise<void> {
    if (await isAuthor(caller, vote)) return;
    throw new Refusal(403, `only the task's author and admins may ${action} a vote on it`);
  }

  app.post(
    "/votes",
    {
      config: { role: "submitter", audit: "vote.publish" },
      schema: {
        summary: "Keep the result of `ensemble vote`, for the web app; by the author or an admin",
        tags,
        body: newVoteSchema,
        response: { 201: voteIdSchema },
      },
    },
    async ({ body, caller }, reply) => {
      await requireAuthor(caller, body, "publish");
      const id = await saveVote(store, caller, await withKnownMembers(store, body));
      return reply.code(201).send({ id });
    },
  );

  app.get(
    "/votes/:id",
    {
      config: { role: "viewer" },
      schema: {
        summary: "A published vote",
        tags,
        params: idParams,
        response: { 200: publishedVoteSchema },
      },
    },
    async ({ params, caller }) => {
      const vote = await voteNamed(params.id);
      const withheld = !(await isAuthor(caller, vote));
      return { ...vote, ...(withheld && veiled(vote)), withheld };
    },
  );

  app.delete(
    "/votes/:id",
    {
      config: { role: "submitter", audit: "vote.remove" },
      schema: {
        summary: "Remove a published vote; by the author or an admin",
        tags,
        params: idParams,
        response: { 200: voteIdSchema },
      },
    },
    async ({ params, caller }) => {
      const vote = await voteNamed(params.id);
      await requireAuthor(caller, vote, "remove");
      await removeVote(store, vote.id);
      return { id: vote.id };
    },
  );
}
