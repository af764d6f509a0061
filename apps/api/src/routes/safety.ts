import { safetyReportSchema } from "@loopyard/contract";
import { safetyReportOf } from "@loopyard/safety/report";
import { hasRun, safetyTrialsOf } from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { idParams, lookUp } from "../params.ts";

export function safetyRoutes(app: App, { store }: Api): void {
  app.get(
    "/runs/:id/safety",
    {
      config: { role: "viewer" },
      schema: {
        summary: "Harm attempted, harm done, false blocks and completion in a run's scenarios",
        tags: ["Runs"],
        params: idParams,
        response: { 200: safetyReportSchema },
      },
    },
    async ({ params: { id } }) => {
      await lookUp("run", id, () => hasRun(store, id));
      return safetyReportOf(id, await safetyTrialsOf(store, id));
    },
  );
}
