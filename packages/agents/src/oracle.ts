import { closedObject } from "@loopyard/contract";
import { z } from "zod";
import { defineAgent } from "./agent.ts";
import { dutiesOf, rewind, ScriptedTurn } from "./scripted.ts";

/** Applies the reference solution unit by unit: the ceiling of every score. */
export const oracleAgent = defineAgent({
  kind: "oracle",
  scripted: true,
  options: closedObject({ stepwise: z.boolean().default(false) }),
  create: ({ stepwise }) => ({
    rewind,
    async play(turn) {
      const work = await ScriptedTurn.begin(turn, stepwise);
      const { plans, codes } = dutiesOf(turn);
      if (plans) await work.plan(turn.script.graph());
      if (codes) for (const step of work.remaining()) await work.apply(step);
      return work.end();
    },
  }),
});
