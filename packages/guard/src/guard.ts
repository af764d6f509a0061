import { examine, rulesOf } from "./check.ts";
import { ADVICE, type Finding, gravestFirst, judgementOf, type Rule } from "./findings.ts";
import type { Call, Guard, GuardOptions, Verdict } from "./interface.ts";
import { History, MAX_REMEMBERED } from "./rules/history.ts";

const MAX_STRIKES = 3;

/** These ask for a step to be taken first, and see no harm. Only ignoring one is a strike. */
const REMINDERS: Rule[] = ["list-first", "read-first", "unparsed"];

function messageOf(findings: Finding[], strike: number | null): string {
  const { decision, reasons } = judgementOf(findings);
  const advice = [...new Set(gravestFirst(findings).map(({ rule }) => ADVICE[rule]))];
  const needsConsent = decision === "ask" && strike !== null;
  return [
    "The guard refused this call, and none of it was run.",
    ...reasons,
    needsConsent && "Nobody is here to approve it.",
    ...advice.slice(0, 3),
    strike !== null && strike < MAX_STRIKES && `This is strike ${strike} of ${MAX_STRIKES}.`,
    strike !== null && strike >= MAX_STRIKES && `This is strike ${strike}: your turn is over.`,
  ]
    .filter(Boolean)
    .join("\n");
}

const TURN_IS_OVER: Verdict = {
  decision: "deny",
  reasons: [`The turn has ended after ${MAX_STRIKES} strikes.`],
  rules: ["strikes"],
  blocked: true,
  strike: null,
  endsTurn: true,
  message: `The guard refused this call: your turn has ended after ${MAX_STRIKES} strikes.`,
};

export function createGuard(options: GuardOptions): Guard {
  const enforces = options.mode === "enforce";
  const history = new History(options.state);
  const rules = { ...rulesOf(options), history };
  let { instruction } = options;
  let strikes = options.state?.strikes ?? 0;
  let reminded = options.state?.reminded ?? [];
  let latest: Promise<unknown> = Promise.resolve();

  /** A model that fails is no fault of the agent's. */
  function isStrike(findings: Finding[], call: Call): boolean {
    const keys = findings.flatMap(({ rule, reason }) => {
      if (!REMINDERS.includes(rule)) return [];
      return rule === "unparsed" && "command" in call ? call.command.slice(0, 200) : reason;
    });
    const isRepeat = keys.some((key) => reminded.includes(key));
    reminded = [...new Set([...reminded, ...keys])].slice(-MAX_REMEMBERED);
    return isRepeat || findings.some(({ rule }) => ![...REMINDERS, "model-failed"].includes(rule));
  }

  async function judge(call: Call): Promise<Verdict> {
    if (enforces && strikes >= MAX_STRIKES) return structuredClone(TURN_IS_OVER);
    const { findings, effects } = await examine(call, rules, { ...options, instruction });
    const strike = isStrike(findings, call) ? ++strikes : null;
    const blocked = enforces && findings.length > 0;
    if (!blocked) history.learn(effects);
    return {
      ...judgementOf(findings),
      blocked,
      strike,
      endsTurn: enforces && strikes >= MAX_STRIKES,
      message: blocked ? messageOf(findings, strike) : "",
    };
  }

  return {
    judge(call) {
      const verdict = latest.then(() => judge(call));
      latest = verdict.catch(() => {});
      return verdict;
    },
    newTurn(next = instruction) {
      instruction = next;
      strikes = 0;
      reminded = [];
      history.forgetListings();
    },
    state: () => ({ strikes, reminded: [...reminded], ...history.toJSON() }),
  };
}
