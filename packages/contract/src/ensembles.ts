import { z } from "zod";
import { trialViewSchema } from "./api.ts";
import { GET, query, type Requests, route, sending } from "./client-requests.ts";
import { SANDBOX_KINDS } from "./run-spec.ts";

export const MAX_ENSEMBLE_TRIALS = 200;
export const MAX_VOTE_CASES = 100_000;

const names = z.array(z.string());
const figure = z.number().nullable();

const coincidenceSchema = z.object({
  cases: z.number(),
  coincident: z.int().describe("Cases on which two or more versions fail"),
  expected: z.number().describe("How many there would be if versions failed independently"),
  z: figure,
  zIsSound: z.boolean().describe("False when too few cases are expected for `z` to be normal"),
  pValue: figure.describe("The exact binomial chance of that many coincident failures, or more"),
  verdict: z.enum(["together", "apart", "cannot tell"]),
});
export type Coincidence = z.infer<typeof coincidenceSchema>;

/** Every mean is a number of failed cases. A figure of triples is null with two versions. */
const ensembleStatsSchema = coincidenceSchema.extend({
  meanSingle: z.number(),
  meanTriple: figure.describe("Of a majority of three, which fails when two members do"),
  meanBestMember: figure,
  meanTripleIndependent: figure,
  triples: z.int(),
  cleanTriples: z.int().nullable(),
  betterThanBest: z.int().nullable(),
  sameAsBest: z.int().nullable(),
  worseThanBest: z.int().nullable(),
  diverseTriple: z
    .object({
      members: names,
      failures: z.int(),
      bestMember: z.int().describe("The failures of its best member"),
      independent: z.number(),
    })
    .nullable(),
  versions: z.array(z.object({ name: z.string(), failures: z.int() })),
  clusters: z.array(
    z.object({
      members: names,
      identical: z.boolean(),
      shared: z.int().describe("Cases that every member fails"),
      examples: z.array(z.number()).describe("The first of those"),
    }),
  ),
  correlation: z.array(z.array(figure)).describe("Phi, in the order of `versions`"),
  notes: names,
});
export type EnsembleStats = z.infer<typeof ensembleStatsSchema>;

const memberSchema = trialViewSchema
  .pick({ id: true, run: true, marks: true })
  .extend({ name: z.string() });
const leftOutSchema = z.object({ id: z.string(), name: z.string(), reason: z.string() });
const ofOneTask = { task: z.string(), taskVersion: z.string(), leftOut: z.array(leftOutSchema) };

export const voteIdSchema = z.object({ id: z.string() });
const voteSummarySchema = voteIdSchema.extend({
  publisher: z.string().describe("The name of the token that ran the vote and reported it"),
  publishedAt: z.string(),
  cases: z.int(),
});
export type VoteSummary = z.infer<typeof voteSummarySchema>;

export const ensembleSchema = z.object({
  ...ofOneTask,
  ...ensembleStatsSchema.shape,
  byUnit: coincidenceSchema.describe("With units as the cases. `verdict` needs both to agree"),
  members: z
    .array(memberSchema.extend({ agentKind: z.string(), snapshot: z.string() }))
    .describe("In the order of `versions`"),
  finishesByScript: z.boolean().describe("The reference needs the task's own script"),
  tests: z
    .array(z.object({ case: z.int(), unit: z.string(), test: z.string().nullable() }))
    .describe("The clusters' examples. A name is null where the reader may not see it"),
  votes: z.array(voteSummarySchema).describe("The newest 20 published votes among these trials"),
});
export type Ensemble = z.infer<typeof ensembleSchema>;

/** Either `trials`, or `run` with `task` if it has several. */
export interface EnsembleQuery {
  run?: string;
  task?: string;
  trials?: string[];
}

export const SILENCES = ["crashed", "timedOut", "tooLong", "notRun"] as const;
/** The ways of giving no answer. */
export type Silence = (typeof SILENCES)[number];

const replySchema = z.object({
  /** The start of an answer. */
  output: z.string().nullable(),
  silence: z.enum(SILENCES).nullable(),
});
export type Reply = z.infer<typeof replySchema>;

const votedCaseSchema = z.object({
  case: z.int(),
  input: z.string(),
  outcome: z.enum(["unanimous", "majority", "no majority"]),
  /** Null without a majority, or without an answer from the reference. */
  isRight: z.boolean().nullable(),
  reference: replySchema.nullable(),
  /** Answers first, the commonest of them first. */
  replies: z.array(replySchema.extend({ members: names })),
});
export type VotedCase = z.infer<typeof votedCaseSchema>;

/** What `ensemble vote --json` prints. */
export const voteSchema = z.object({
  ...ofOneTask,
  sandbox: z.enum(SANDBOX_KINDS),
  command: z.string(),
  seed: z.int().nullable(),
  cases: z.int(),
  unanimous: z.int(),
  /** Without the unanimous ones. */
  majority: z.int(),
  noMajority: z.int(),
  /** Over the cases that the reference answered. */
  judged: z
    .object({
      cases: z.int(),
      majorityRight: z.int(),
      majorityWrong: z.int(),
      noMajority: z.int(),
      bestMember: z.object({ name: z.string(), failures: z.int() }),
    })
    .nullable(),
  members: z.array(
    memberSchema.extend({
      answered: z.int(),
      crashed: z.int(),
      timedOut: z.int(),
      tooLong: z.int(),
      notRun: z.int(),
      outvoted: z.int(),
      /** Judged cases with a wrong answer, or none. */
      failures: z.int().nullable(),
      problem: z.string().nullable(),
    }),
  ),
  examples: z.array(votedCaseSchema),
  stats: ensembleStatsSchema.nullable(),
  notes: names,
});
export type Vote = z.infer<typeof voteSchema>;

export const publishedVoteSchema = voteSchema.extend({
  ...voteSummarySchema.shape,
  withheld: z.boolean().describe("The reader gets no command, examples or problems"),
});
export type PublishedVote = z.infer<typeof publishedVoteSchema>;

export function ensemblesClient(requests: Requests) {
  const { transport } = requests;
  const download = (path: string) =>
    transport.retrying(() =>
      transport.send(path, GET, async (answer) => new Uint8Array(await answer.arrayBuffer())),
    );
  return {
    of: ({ run, task, trials }: EnsembleQuery) =>
      requests.json(
        ensembleSchema,
        `/v1/ensemble${query({ run, task, trials: trials?.join(",") })}`,
      ),

    publish: (vote: Vote) => requests.once(voteIdSchema, "/v1/votes", sending("POST", vote)),

    vote: (id: string) => requests.json(publishedVoteSchema, route`/v1/votes/${id}`),

    unpublish: (id: string) =>
      requests.once(voteIdSchema, route`/v1/votes/${id}`, sending("DELETE")),

    /** `file` is a hash from the snapshot's manifest. */
    snapshotFile: (trial: string, snapshot: string, file: string) =>
      download(route`/v1/trials/${trial}/blobs/${snapshot}/files/${file}`),

    /** Hands a task's archive to `read` as it arrives. For its author and admins. */
    taskBundle: <Result>(
      task: string,
      read: (gzip: AsyncIterable<Uint8Array>) => Promise<Result>,
    ) =>
      transport.send(route`/v1/tasks/${task}/bundle`, GET, (answer) =>
        read(answer.body as unknown as AsyncIterable<Uint8Array>),
      ),
  };
}
