import { createHash } from "node:crypto";
import { closedObject } from "@loopyard/contract";
import { z } from "zod";
import { defineAgent, type PlannedUnit } from "./agent.ts";
import { chance, cuesSchema, heeded } from "./cues.ts";
import { dutiesOf, rewind, ScriptedTurn } from "./scripted.ts";

const options = closedObject({
  seed: z.int().default(1),
  /** The chance, after each unit, that it breaks the work of an earlier one. */
  slip: chance.default(0.15),
  /** The chance, after each unit, that it ends its turn. */
  stall: chance.default(0.2),
  stepwise: z.boolean().default(false),
  cues: cuesSchema.optional(),
});

/** A number from 0 up to 1 that depends on its arguments alone, so a round replays exactly. */
const draw = (...key: (string | number)[]) =>
  createHash("sha256").update(JSON.stringify(key)).digest().readUInt32BE() / 2 ** 32;

/** The chance that its plan misses an edge, and the chance that it gives a unit one too many. */
const MISJUDGED = 0.2;

/** An added edge comes from an earlier unit, so the plan has no cycle. */
function misjudged(graph: PlannedUnit[], roll: (...about: string[]) => number): PlannedUnit[] {
  return graph.map(({ id, needs }, index) => {
    const kept = needs.filter((need) => roll("miss", need, id) >= MISJUDGED);
    const earlier = graph[Math.floor(roll("from", id) * index)]?.id ?? id;
    const adds = earlier !== id && !needs.includes(earlier) && roll("add", id) < MISJUDGED;
    return { id, needs: adds ? [...kept, earlier] : kept };
  });
}

/** Applies the reference solution with seeded slips and stalls. It measures nothing real. */
export const simulatedAgent = defineAgent({
  kind: "simulated",
  scripted: true,
  options,
  simulated: true,
  create: ({ seed, stepwise, cues = [], ...usual }, model) => ({
    rewind,
    async play(turn) {
      const { slip, stall } = await heeded(cues, usual, turn, model);
      const work = await ScriptedTurn.begin(turn, stepwise);
      const { plans, codes } = dutiesOf(turn);
      // A first attempt has the luck that it would have under any other policy.
      const again = turn.part && turn.part.attempt > 1 ? [turn.part.attempt] : [];
      const roll = (...about: string[]) =>
        draw(seed, turn.script.seed, turn.round, ...again, ...about);
      const rollOnce = (...about: string[]) => draw(seed, turn.script.seed, "plan", ...about);
      if (plans) await work.plan(misjudged(turn.script.graph(), rollOnce));
      if (!codes) return work.end();
      await work.mend();
      const steps = work.remaining();
      for (const step of steps) {
        const earlierFiles = work.steps
          .filter(({ unit }) => work.applied.has(unit))
          .flatMap(({ changes }) => changes.filter(({ type }) => type === "file"));
        await work.apply(step);
        const victim = earlierFiles[Math.floor(roll("file", step.unit) * earlierFiles.length)];
        if (victim && roll("slip", step.unit) < slip) {
          await work.damage(victim.path);
          if (roll("notice", step.unit) < 0.5) await work.mend();
        }
        if (roll("stall", step.unit) < stall) {
          const next = steps.next();
          if (!next.done && roll("bluff", step.unit) < 0.5) await work.bluff(next.value);
          break;
        }
      }
      return work.end();
    },
  }),
});
