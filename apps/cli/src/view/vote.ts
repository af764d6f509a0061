import {
  casesText,
  type Reply,
  SILENCE_TEXTS,
  SILENCES,
  VERDICT_TEXTS,
  type Vote,
  type VotedCase,
} from "@loopyard/contract";
import { describeMembers, describeNotes, paragraphs, section } from "./ensemble.ts";
import { colors } from "./output.ts";
import { count, indent, safeLine, safeText, someOf, table } from "./text.ts";

const SHOWN_EXAMPLES = 6;

/** In quotes, so that white space shows, and no output can pass for a crash. */
function replyText({ output, silence }: Reply): string {
  if (silence) return SILENCE_TEXTS[silence];
  const spelt = (output ?? "").replace(/[\n\r\t]/g, (one) => JSON.stringify(one).slice(1, -1));
  return safeLine(`"${spelt.replaceAll("  ", " ·")}"`, 100);
}

function judgement({ judged, stats }: Vote): string {
  if (!judged) return "";
  const { cases, majorityRight, majorityWrong, noMajority, bestMember } = judged;
  return section(
    `Judged by the reference, on ${casesText(cases)} of them`,
    `The majority is right on ${casesText(majorityRight)} and wrong on ${casesText(majorityWrong)}. ` +
      `There is none on ${casesText(noMajority)}.`,
    `So the vote fails on ${casesText(majorityWrong + noMajority)}, and its best member, ` +
      `${safeLine(bestMember.name, 60)}, on ${casesText(bestMember.failures)}.`,
    stats ? VERDICT_TEXTS[stats.verdict] : "",
  );
}

function programs({ members }: Vote): string {
  const silences = SILENCES.filter((silence) => members.some((member) => member[silence] > 0));
  const head = silences.map((silence) => SILENCE_TEXTS[silence].toUpperCase());
  const rows = members.map((member) => [
    safeLine(member.name, 40),
    ...[member.answered, ...silences.map((one) => member[one]), member.outvoted].map(casesText),
    member.failures === null ? "-" : casesText(member.failures),
  ]);
  return section("Programs", table(["", "ANSWERED", ...head, "OUTVOTED", "FAILURES"], rows));
}

function example({ case: number, input, outcome, isRight, reference, replies }: VotedCase): string {
  const lines = replies.map((reply) => `${replyText(reply)} from ${someOf(reply.members)}`);
  if (reference) lines.push(`${replyText(reference)} from the reference`);
  const title = `Case ${number}, ${isRight === false ? "majority wrong" : outcome}`;
  return `${title}: ${safeLine(input, 100)}\n${colors.dim(indent(lines.join("\n")))}`;
}

export function describeVote(vote: Vote): string {
  const problems = vote.members.flatMap(({ name, problem }) =>
    problem ? `${safeLine(name, 60)}: ${indent(safeText(problem)).trimStart()}` : [],
  );
  const where = vote.sandbox === "local" ? ", with no isolation" : "";
  return paragraphs(
    `${count(vote.members.length, "program")} of ${safeLine(vote.task)} on ${casesText(vote.cases)} ` +
      `case${vote.cases === 1 ? "" : "s"}${where}: ${casesText(vote.unanimous)} unanimous, ` +
      `${casesText(vote.majority)} with a majority, ${casesText(vote.noMajority)} with no majority.`,
    judgement(vote),
    programs(vote),
    section("Examples", ...vote.examples.slice(0, SHOWN_EXAMPLES).map(example)),
    section("Problems", ...problems),
    describeNotes([...vote.notes, ...(vote.stats?.notes ?? [])]),
    describeMembers(vote),
  );
}
