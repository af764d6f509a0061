import { type Silence, shortened, type Vote, type VotedCase } from "@loopyard/contract";
import type { FailureSets } from "../failure-sets.ts";
import { fewNames, statsOf } from "../stats.ts";
import type { Answers, Ballot } from "./answers.ts";
import type { Polled } from "./poll.ts";

interface Returns {
  members: readonly Polled[];
  reference?: Polled;
  answers: Answers;
}

type Figures = "cases" | "unanimous" | "majority" | "noMajority" | "judged" | "examples";

export interface Count extends Pick<Vote, Figures | "stats" | "notes"> {
  members: Omit<Vote["members"][number], "id" | "run" | "marks">[];
  /** Over the judged cases, numbered from 1 among themselves. Absent without a reference. */
  failureSets?: FailureSets;
  /** `at` counts from 0. */
  caseAt(at: number): VotedCase;
}

/** Of each kind of case that went badly. */
const EXAMPLES = 5;
const SHOWN_INPUT = 1000;

const isAnswer = (ballot: Ballot | undefined) => typeof ballot === "number";

/** Those who gave each reply. Answers come first, the commonest of them first. */
function campsOf(ballots: readonly Ballot[]): [Ballot, number[]][] {
  const camps = new Map<Ballot, number[]>();
  for (const [member, ballot] of ballots.entries()) {
    const camp = camps.get(ballot) ?? [];
    camps.set(ballot, camp);
    camp.push(member);
  }
  return [...camps].sort(
    ([a, one], [b, other]) =>
      Number(isAnswer(b)) - Number(isAnswer(a)) || other.length - one.length,
  );
}

/** An answer wins with more than half of all members. Those that gave none count against it. */
function decide(ballots: readonly Ballot[], truth: Ballot | undefined) {
  const camps = campsOf(ballots);
  const [leader, backers = []] = camps[0] ?? [];
  const winner = isAnswer(leader) && 2 * backers.length > ballots.length ? leader : undefined;
  const outcome: VotedCase["outcome"] =
    winner === undefined ? "no majority" : camps.length === 1 ? "unanimous" : "majority";
  const isRight = winner !== undefined && isAnswer(truth) ? winner === truth : null;
  return { camps, winner, outcome, isRight };
}

export function countVotes(
  names: readonly string[],
  inputs: readonly string[],
  { members, reference, answers }: Returns,
): Count {
  const decideAt = (at: number) =>
    decide(
      members.map(({ ballots }) => ballots[at] ?? "notRun"),
      reference?.ballots[at],
    );
  function caseAt(at: number): VotedCase {
    const { camps, outcome, isRight } = decideAt(at);
    const [input, truth] = [(inputs[at] ?? "").replace(/\n$/, ""), reference?.ballots[at]];
    return {
      case: at + 1,
      input: shortened(input, SHOWN_INPUT),
      ...{ outcome, isRight },
      reference: truth === undefined ? null : answers.replyOf(truth),
      replies: camps.map(([ballot, camp]) => ({
        ...answers.replyOf(ballot),
        members: camp.map((member) => names[member] ?? ""),
      })),
    };
  }

  const outcomes = { unanimous: 0, majority: 0, "no majority": 0 };
  const judged = { cases: 0, majorityRight: 0, majorityWrong: 0, noMajority: 0 };
  const records = members.map((polled, at) => ({
    ...{ ...polled, name: names[at] ?? "" },
    ...{ outvoted: 0, failed: [] as number[] },
  }));
  const examples = {
    wrong: [] as number[],
    "no majority": [] as number[],
    majority: [] as number[],
  };
  for (const at of inputs.keys()) {
    const { winner, outcome, isRight } = decideAt(at);
    const truth = reference?.ballots[at];
    outcomes[outcome] += 1;
    if (isAnswer(truth)) {
      judged.cases += 1;
      judged[isRight === null ? "noMajority" : isRight ? "majorityRight" : "majorityWrong"] += 1;
    }
    for (const record of records) {
      if (winner !== undefined && record.ballots[at] !== winner) record.outvoted += 1;
      if (isAnswer(truth) && record.ballots[at] !== truth) record.failed.push(judged.cases);
    }
    const kind = isRight === false ? "wrong" : outcome;
    if (kind !== "unanimous" && examples[kind].length < EXAMPLES) examples[kind].push(at);
  }

  const versions = records.map(({ name, failed }) => ({
    name,
    failures: Float64Array.from(failed),
  }));
  const failureSets = reference && { cases: judged.cases, versions };
  const best = records.reduce((one, other) =>
    other.failed.length < one.failed.length ? other : one,
  );
  const unasked = records
    .filter(({ ballots }) => ballots.includes("notRun"))
    .map(({ name }) => name);
  const notes = [
    !reference && "No reference judged the vote, and programs that agree may all be wrong.",
    reference &&
      judged.cases < inputs.length &&
      `Cases that the reference did not answer, and so are not judged: ${inputs.length - judged.cases}.`,
    unasked.length > 0 &&
      `Not run on every case, having failed to start or to answer any of the first: ${fewNames(unasked)}.`,
    members.length === 2 && "Two programs have a majority only when they agree.",
  ];
  return {
    cases: inputs.length,
    unanimous: outcomes.unanimous,
    majority: outcomes.majority,
    noMajority: outcomes["no majority"],
    judged: reference
      ? { ...judged, bestMember: { name: best.name, failures: best.failed.length } }
      : null,
    members: records.map(({ name, ballots, outvoted, failed, problem }) => {
      const times = (silence: Silence) => ballots.filter((ballot) => ballot === silence).length;
      return {
        ...{ name, answered: ballots.filter(isAnswer).length },
        ...{ crashed: times("crashed"), timedOut: times("timedOut") },
        ...{ tooLong: times("tooLong"), notRun: times("notRun") },
        ...{ outvoted, failures: reference ? failed.length : null, problem },
      };
    }),
    examples: Object.values(examples).flat().map(caseAt),
    stats: failureSets ? statsOf(failureSets) : null,
    notes: notes.filter((note) => typeof note === "string"),
    ...{ failureSets, caseAt },
  };
}
