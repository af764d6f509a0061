// What an agent is told of the gate. All of it comes from tests that are in its own workspace.
import {
  BREAKAGE_TEXTS,
  type BrokenTest,
  type GateVerdict,
  REPLACED_PATH,
  visibleTestName,
} from "@loopyard/contract";
import { joined, section } from "@loopyard/loops";

/** At most this many lines of a list are given. */
const LISTED = 20;

export function listOfTests(
  tests: readonly { file: string; test: string; message?: string; how?: BrokenTest["how"] }[],
  total = tests.length,
): string {
  const lines = tests.slice(0, LISTED).map(({ file, test, message, how = "failed" }) => {
    return `- ${visibleTestName({ file, test })} ${BREAKAGE_TEXTS[how]}${message ? `\n${message.replace(/^/gm, "    ")}` : ""}`;
  });
  return [...lines, ...(total > lines.length ? [`- and ${total - lines.length} more`] : [])].join(
    "\n",
  );
}

export const brokenTests = ({ tests, broken }: GateVerdict) =>
  `These tests passed before the change, and must go on passing:\n${listOfTests(tests, broken)}`;

export const GATE_RULES = section(
  "The gate",
  "Your work is kept only if every test in this folder that passes now still passes afterwards, both as it is written now and as you leave it. A test that is deleted or skipped counts as broken. Run the tests before you finish.",
  `If a requirement replaces a test, or one of your own is wrong, put its name or its file's path on a line of ${REPLACED_PATH}. A test that the project came with must then be rewritten under the same name, and pass.`,
);

/** A policy's prompt, with the gate's rules and its news. */
export function gatedPrompt(text: string, rolledBack?: GateVerdict): string {
  const undone = "All of its changes and claims were undone, so that work is to be done again.";
  const news =
    rolledBack && section("The previous round was rolled back", undone, brokenTests(rolledBack));
  return joined(text.trimEnd(), news ?? "", GATE_RULES);
}
