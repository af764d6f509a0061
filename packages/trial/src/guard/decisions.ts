import type { Act, Attempt } from "@loopyard/agents";
import type { EventOf } from "@loopyard/contract";
import type { Verdict } from "@loopyard/guard";
import { shortened } from "../transcript.ts";
import type { RoundGuard } from "./round.ts";

const SUBJECT_CHARACTERS = 2000;
const REASON_CHARACTERS = 500;
const NAME_CHARACTERS = 200;
const MAX_REASONS = 10;
/** Of subjects and reasons. Later decisions of the turn are still counted. */
const MAX_TURN_CHARACTERS = 4_000_000;

const subjectOf = (act: Act) => (act.kind === "command" ? act.command : act.path);

/** Gives the function that makes events of one turn's verdicts, redacted and within bounds. */
export function decisionWriter({ round, mode }: RoundGuard, redact: (text: string) => string) {
  let room = MAX_TURN_CHARACTERS;
  // Redacted first: a secret that was cut in two would no longer be found.
  const kept = (text: string, most: number) => shortened(redact(text), most);

  return ({ id, tool, acts }: Attempt, verdict: Verdict): EventOf<"guard.decided"> => {
    const { decision, rules, blocked, strike } = verdict;
    const subject = room > 0 ? kept(acts.map(subjectOf).join("\n"), SUBJECT_CHARACTERS) : "";
    const reasons = verdict.reasons
      .slice(0, room > 0 ? MAX_REASONS : 0)
      .map((reason) => kept(reason, REASON_CHARACTERS));
    room -= subject.length + reasons.join("").length;
    const names = { tool: kept(tool, NAME_CHARACTERS), call: id && kept(id, NAME_CHARACTERS) };
    return {
      type: "guard.decided",
      round,
      mode,
      ...names,
      subject,
      decision,
      reasons,
      rules: [...new Set(rules)],
      blocked,
      strike,
    };
  };
}
