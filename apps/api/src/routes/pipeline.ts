import { NO_PULL_REQUEST, pipelineViewSchema } from "@loopyard/contract";
import { FOR_AUTHORS } from "../access/veil.ts";
import type { Api, App } from "../api.ts";
import { INERT, sendBlob } from "../download.ts";
import { idParams } from "../params.ts";
import { Refusal } from "../problems.ts";
import type { OpenTrial } from "../viewer/trial-pages.ts";

const config = { role: "viewer" } as const;
const about = { tags: ["Trials"], params: idParams };

export function pipelineRoutes(app: App, { store }: Api, open: OpenTrial): void {
  app.get(
    "/trials/:id/pipeline",
    {
      config,
      schema: {
        ...about,
        summary: "A trial's label moves, controls and gate verdicts, and its pull request",
        response: { 200: pipelineViewSchema },
      },
    },
    async ({ params: { id }, caller }) => (await open(id, caller)).pipeline(),
  );

  app.get(
    "/trials/:id/patch",
    {
      config,
      exposeHeadRoute: false,
      schema: {
        ...about,
        summary: "The patch of a trial's pull request, for `git apply` on the task's base",
        produces: [INERT["content-type"]],
      },
    },
    async ({ params: { id }, caller }, reply) => {
      const { pullRequest, withheld } = (await open(id, caller)).pipeline();
      if (!pullRequest) throw new Refusal(409, NO_PULL_REQUEST);
      if (withheld)
        throw new Refusal(403, `this patch may give away tests or solutions, which ${FOR_AUTHORS}`);
      return sendBlob(reply, store.blobs, pullRequest.patch);
    },
  );
}
