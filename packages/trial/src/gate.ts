import { describeVerdict } from "@loopyard/contract";
import type { Moves } from "@loopyard/loops";
import { gatedPrompt } from "@loopyard/pipeline";
import type { Desk } from "./desk.ts";
import type { Trial } from "./open.ts";

/**
 * `gate: baseline` around one round of any policy. It is the engine's and no move of the policy's,
 * so that it also closes on a round that was cut off.
 */
export async function openGate({ history, policy }: Trial, desk: Desk, round: number) {
  if (history.manifest.loop.gate !== "baseline" || policy.isGated) return undefined;
  const before = await desk.snapshot();
  const verdicts = history.played[round - 1]?.process.filter((one) => one.type === "gate.judged");
  const rolledBack = verdicts?.slice(-1).find(({ outcome }) => outcome === "broken");
  return {
    rolledBack,
    telling: (moves: Moves): Moves => ({
      ...moves,
      prompt: (text, options) => moves.prompt(gatedPrompt(text, rolledBack), options),
    }),
    async close(): Promise<void> {
      const verdict = await desk.gate(before, await desk.snapshot());
      if (verdict.outcome !== "broken") return;
      await desk.restore(before);
      await desk.record({ type: "work.undone", why: describeVerdict(verdict) });
    },
  };
}
