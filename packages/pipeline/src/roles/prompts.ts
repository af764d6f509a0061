// What each role is asked to do. Every role starts in a fresh context, and hands on a file.
import { type AgentRole, NOTES } from "@loopyard/contract";
import {
  deadlineSection,
  joined,
  listOf,
  type Round,
  remainingSection,
  rulesSection,
  section,
} from "@loopyard/loops";
import { GATE_RULES } from "../gate/words.ts";

export const FOLDER = `${NOTES}/pipeline`;
export const PATCH_PATH = `${FOLDER}/change.diff`;

export const REPORT_PATHS = {
  planner: `${FOLDER}/plan.md`,
  tester: `${FOLDER}/review.md`,
  analyst: `${FOLDER}/analysis.md`,
  writer: `${FOLDER}/pull-request.md`,
} satisfies Partial<Record<AgentRole, string>>;

/** A role that reads, and writes only its report. */
export type Reader = keyof typeof REPORT_PATHS;

const READ_ONLY =
  "You may read and run anything. Whatever else you change is undone when you finish.";

const DUTIES: Record<AgentRole, (round: Round) => string[]> = {
  planner: ({ paperwork }) => [
    `Read the requirements and the current folder. Write to ${REPORT_PATHS.planner} what is to be changed, in which files and in what order, and what could break. A coder will follow it, who sees nothing else of your work.`,
    `You may also record the order of the units in ${paperwork.plan}, with an edge from each unit to those that need it: {"nodes":[{"id":"a"},{"id":"b"}],"edges":[{"from":"a","to":"b"}]}`,
    READ_ONLY,
  ],
  reproducer: ({ paperwork }) => [
    "Write tests that fail now, and will pass once the requirements are met. They are run when you finish, and are thrown away unless one fails. Assert only what the requirements say.",
    `Put them in new files${paperwork.tests ? ` in ${paperwork.tests}/` : ", beside the project's tests"}, named and written so that the project's test runner takes them. Any other change is undone. If nothing is left that a test could show, write none.`,
  ],
  coder: () => [
    "Make the change that the requirements ask for. The reproducer's tests, if there are any, must pass, and you cannot change them.",
    "Changes to CI workflows and to files of keys or credentials are undone. A patch that holds a secret, or is very large, is refused.",
  ],
  tester: () => [
    `The coder's change breaks no test that passed before. It is in the current folder, and as a patch in ${PATCH_PATH}. Try it against the requirements, above all where no test does.`,
    `Write what you found to ${REPORT_PATHS.tester}. End with the line "VERDICT: pass", or with "VERDICT: fail" if you have seen it fall short of a requirement.`,
    READ_ONLY,
  ],
  analyst: () => [
    `The coder's attempt, which is in the current folder, has failed. Find the cause. Write to ${REPORT_PATHS.analyst} what the coder should do about it.`,
    'If the fault is in the reproducer\'s tests, end with the line "REPRODUCTION: wrong", and they are removed.',
    READ_ONLY,
  ],
  writer: () => [
    `Write the pull request for the patch in ${PATCH_PATH} to ${REPORT_PATHS.writer}: a title on the first line, and then what it changes and why, in Markdown. Claim nothing that you have not seen. The results of the checks are added for you.`,
    READ_ONLY,
  ],
};

/** Texts for a role, by their headings. */
export type Inputs = Record<string, string | undefined>;

export function rolePrompt(
  round: Round,
  role: AgentRole,
  instruction: string,
  inputs: Inputs,
  deadline: Date,
): string {
  return joined(
    instruction,
    section(
      `Your role: ${role}`,
      "Six roles take turns at this task. Play only yours.",
      ...DUTIES[role](round),
    ),
    section("Units and their requirements", listOf(round.told)),
    round.number > 1 && role !== "writer" ? remainingSection(round) : "",
    ...Object.entries(inputs).map(([title, text]) => section(title, text)),
    ...(role === "coder" ? [rulesSection(round), GATE_RULES] : []),
    deadlineSection(deadline),
  );
}

/** The last of a report's lines that reads `KEY: word`, in whatever markup. */
export function answerIn(report: string, key: string): string | undefined {
  const line = new RegExp(`^[ \\t#>*_\`"-]{0,9}${key}[ *_\`]{0,9}:[ *_\`]{0,9}([a-z]+)`, "gim");
  return [...report.matchAll(line)].at(-1)?.[1]?.toLowerCase();
}
