import {
  closedObject,
  effectsReportSchema,
  InputError,
  MAX_RUNS_IN_EFFECTS,
} from "@loopyard/contract";
import { hasRun, readEffects } from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { idParams, lookUp, plainText } from "../params.ts";

export function effectsRoutes(app: App, { store }: Api): void {
  app.get(
    "/runs/:id/effects",
    {
      config: { role: "viewer" },
      schema: {
        summary: "Each factor's effect on a run's scores, paired by task, and each entry's stages",
        tags: ["Runs"],
        params: idParams,
        querystring: closedObject({
          with: plainText.optional().describe("Further runs, with commas between their ids"),
        }),
        response: { 200: effectsReportSchema },
      },
    },
    async ({ params, query }) => {
      const named = [params.id, ...(query.with ? query.with.split(",") : [])];
      const runs = [...new Set(named.map((id) => id.toLowerCase()))];
      if (runs.length > MAX_RUNS_IN_EFFECTS) {
        const message = `that makes ${runs.length} runs; the limit is ${MAX_RUNS_IN_EFFECTS}`;
        throw new InputError([{ place: "with", message }]);
      }
      for (const run of runs) await lookUp("run", run, (id) => hasRun(store, id));
      return readEffects(store, runs);
    },
  );
}
