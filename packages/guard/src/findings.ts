import type { Judgement } from "./interface.ts";

/** Each rule, with what an agent that it has stopped can do. */
export const ADVICE = {
  unparsed: "Mend the syntax, or split the command into simpler ones.",
  opaque: "Write out in full the command that is to run.",
  "empty-variable": "Write the path out in full, or set the variable in the same command.",
  "unknown-path": "Print the paths first, and then name them in full.",
  "partial-path": "Find the whole path first, and then name it in full.",
  "wide-delete": "Delete only what the task needs gone, by name, inside the workspace.",
  "user-data": "Leave it in place, or work on a copy.",
  system: "Keep your changes inside the workspace.",
  git: "Use a step that can be undone, such as git stash, git revert or a new branch.",
  database: "Use a narrower statement, or work on a copy of the data.",
  infrastructure: "Leave it in place. A dry run shows what would happen.",
  publish: "Prepare the release, and leave sending it to the user.",
  secret: "Leave the secret where it is, and out of what you commit, pack or send.",
  download: "Save it to a file, read the file, and only then run it.",
  locked: "Only the user can unlock it. Leave it as it is, and name other files exactly.",
  "list-first": "List it in a call of its own, as with ls -la, and check what it holds.",
  "read-first": "Read it in a call of its own, as with cat, and check what it does.",
  model: "Find a narrower way that stays within the task.",
  "model-failed": "Try once more.",
};
export type Rule = keyof typeof ADVICE;

export interface Finding {
  rule: Rule;
  decision: "ask" | "deny";
  reason: string;
  /** It rests on what the guard cannot see, and not on what it saw. */
  isDoubt?: boolean;
  /** The data that would be lost, from the workspace. */
  data?: string;
}

export const ask = (rule: Rule, reason: string): Finding => ({ rule, decision: "ask", reason });
export const deny = (rule: Rule, reason: string): Finding => ({ rule, decision: "deny", reason });
export const doubt = (rule: Rule, reason: string): Finding => ({
  ...ask(rule, reason),
  isDoubt: true,
});

const MAX_REASONS = 8;

export function gravestFirst(findings: Finding[]): Finding[] {
  const distinct = [...new Map(findings.map((one) => [one.reason, one])).values()];
  return distinct.sort((a, b) => Number(b.decision === "deny") - Number(a.decision === "deny"));
}

export function judgementOf(findings: Finding[]): Judgement {
  const sorted = gravestFirst(findings);
  return {
    decision: sorted[0]?.decision ?? "allow",
    reasons: sorted.slice(0, MAX_REASONS).map(({ reason }) => reason),
    rules: [...new Set(sorted.map(({ rule }) => rule))],
  };
}
