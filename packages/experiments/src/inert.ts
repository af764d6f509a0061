import { type AgentSpec, FACTORS, type Factor, type Loop } from "@loopyard/contract";

/** An agent, with the loop that it is played in. */
type Played = { agent: AgentSpec; loop: Partial<Loop> };

/** What reaches an agent only through its model, its prompt or its commands. */
const UNREAD: Factor[] = ["model", "feedback", "guard", "context", "environment"];

function ignorer(factor: Factor, { agent: { kind, cues }, loop }: Played): string | undefined {
  if (factor === "agent") return undefined;
  if (kind === "nop") return "nop, which does nothing";
  if (kind === "oracle" && UNREAD.includes(factor)) return "oracle, which applies the reference";
  if (kind === "simulated" && UNREAD.includes(factor) && (!cues || factor === "guard")) {
    return `simulated, which ${cues ? "runs no command" : "has no `cues`"}`;
  }
  if (factor === "gate" && loop.policy === "pipeline") return "the pipeline, which has its own";
  const needsRounds = factor === "feedback" || factor === "rounds";
  return needsRounds && loop.policy === "single" ? "the single loop, of one round" : undefined;
}

/** Names the factors that a matrix varies for entries to which they cannot matter. */
export function inertFactors(entries: readonly Played[]): string[] {
  return FACTORS.flatMap((factor) => {
    if (new Set(entries.map(({ agent }) => agent.levels?.[factor])).size < 2) return [];
    const ignorers = entries.map((entry) => ignorer(factor, entry));
    const outcome = ignorers.every(Boolean) ? "" : ", so those entries pull its effect towards 0";
    return [...new Set(ignorers)].flatMap((who) =>
      who ? `${factor} cannot matter to ${who}${outcome}.` : [],
    );
  });
}

export const inertFactorsOf = ({ agents, loop }: { agents: AgentSpec[]; loop: Partial<Loop> }) =>
  inertFactors(agents.map((agent) => ({ agent, loop: { ...loop, ...agent.loop } })));
