import { setTimeout as sleep } from "node:timers/promises";
import { gcReportSchema, gcRequestSchema } from "@loopyard/contract";
import { findGcReport, startGc } from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { idParams, lookUp } from "../params.ts";
import { transferRoutes } from "./transfer.ts";

const tags = ["Storage"];
/** Less than a proxy's patience. */
const WAIT_MS = 10_000;

export function storageRoutes(app: App, api: Api): void {
  const { store, logger } = api;
  app.register(async (scope: App) => transferRoutes(scope, api));

  const closing = new AbortController();
  let collecting: Promise<unknown> = Promise.resolve();
  app.addHook("onClose", async () => {
    closing.abort(new Error("its server was stopped"));
    await collecting;
  });

  const reportOf = (id: string) => lookUp("gc", id, () => findGcReport(store, id));

  app.post(
    "/gc",
    {
      config: { role: "admin", audit: "gc" },
      schema: {
        summary: "Free blobs and images by the retention rule; 202 while it is still running",
        tags,
        body: gcRequestSchema.nullish(),
        response: { 200: gcReportSchema, 202: gcReportSchema },
      },
    },
    async (request, reply) => {
      const asked = request.body ?? gcRequestSchema.parse({});
      const { id, ended } = await startGc(store, asked, closing.signal);
      request.auditTarget = `${id} (${asked.dryRun ? "dry run, " : ""}keep ${asked.keepDays} days)`;
      collecting = ended.catch((err) => logger.error({ err, gc: id }, "could not record a gc"));
      await Promise.race([collecting, sleep(WAIT_MS, undefined, { ref: false })]);
      const report = await reportOf(id);
      reply.code(report.status === "running" ? 202 : 200);
      return report;
    },
  );

  app.get(
    "/gc/:id",
    {
      config: { role: "admin" },
      schema: {
        summary: "How far a gc has got, or how it ended",
        tags,
        params: idParams,
        response: { 200: gcReportSchema },
      },
    },
    ({ params }) => reportOf(params.id),
  );
}
