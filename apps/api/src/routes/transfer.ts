import { Readable } from "node:stream";
import { InputError, importedRunSchema } from "@loopyard/contract";
import {
  blobsOf,
  describeRun,
  exportRun,
  findRun,
  importRun,
  maySeeHidden,
  ownerOfRun,
} from "@loopyard/store";
import { taskView, unpackFolder, unpackTask } from "@loopyard/tasks";
import { AtOnce } from "../access/limits.ts";
import { FOR_AUTHORS } from "../access/veil.ts";
import type { Api, App } from "../api.ts";
import { GZIP_TYPES } from "../bodies.ts";
import { INERT } from "../download.ts";
import { requireOwner } from "../ownership.ts";
import { idParams, lookUp } from "../params.ts";
import { Refusal } from "../problems.ts";
import { packMembers } from "../transfer/pack.ts";
import { checkSize, unpackMembers } from "../transfer/unpack.ts";

const DEFAULT_LIMIT_MB = 65_536;
const TRANSFERS_PER_TOKEN = 4;

function importLimitOf({ LOOPYARD_IMPORT_LIMIT_MB: given }: Api["env"]): number {
  const text = given?.trim() || String(DEFAULT_LIMIT_MB);
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text) * 2 ** 20;
  const message = `expected a whole number from 1, not ${JSON.stringify(text)}`;
  throw new InputError([{ place: "LOOPYARD_IMPORT_LIMIT_MB", message }]);
}

const bundleReaders = {
  async readTask(bundle: AsyncIterable<Uint8Array>) {
    const { task, dispose } = await unpackTask(bundle);
    await dispose();
    return taskView(task);
  },
  async hashFolder(bundle: AsyncIterable<Uint8Array>) {
    const { hash, dispose } = await unpackFolder(bundle);
    await dispose();
    return hash;
  },
};

/** Needs a scope of its own, where bodies are streams. */
export function transferRoutes(app: App, { store, env }: Api): void {
  const maxBytes = importLimitOf(env);
  const transfers = new AtOnce(TRANSFERS_PER_TOKEN, "exports and imports at once for this token");
  app.addHook("onRequest", async ({ caller }, reply) => transfers.hold(caller.tokenId, reply));
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(GZIP_TYPES, (_request, body, done) => done(null, body));

  app.get(
    "/runs/:id/export",
    {
      config: { role: "submitter", audit: "run.export" },
      exposeHeadRoute: false,
      schema: {
        summary: "Download an ended run whole; for admins, and a submitter who wrote all its tasks",
        tags: ["Runs"],
        params: idParams,
        produces: ["application/gzip"],
      },
    },
    async ({ params, caller, log }, reply) => {
      const run = await lookUp("run", params.id, (id) => ownerOfRun(store, id));
      requireOwner(caller, run.submitterId, "export this run");
      const header = await describeRun(store, run.id);
      for (const { id, version } of header.tasks) {
        if (await maySeeHidden(store, caller, id, version)) continue;
        const hidden = `the tests and solutions of ${JSON.stringify(id)}`;
        throw new Refusal(403, `an export holds ${hidden}, which ${FOR_AUTHORS}`);
      }
      const archive = packMembers(await exportRun(store, header));
      archive.on("error", (err) => log.error({ err, run: run.id }, "an export broke off"));
      return reply.headers(INERT).type("application/gzip").send(archive);
    },
  );

  app.post(
    "/runs/import",
    {
      config: { role: "submitter", audit: "run.import" },
      schema: {
        summary: "Store an exported run; 200 when it is here already",
        tags: ["Runs"],
        consumes: ["application/gzip"],
        response: { 200: importedRunSchema, 201: importedRunSchema },
      },
    },
    async (request, reply) => {
      const { body, headers, caller } = request;
      if (!(body instanceof Readable)) {
        throw new InputError("the body must be an exported run, as application/gzip");
      }
      const room = { maxBytes, folder: blobsOf(store).shelf.drafts };
      try {
        checkSize(Number(headers["content-length"] ?? 0), room);
        const { id, created } = await importRun(store, unpackMembers(body, room), {
          ...bundleReaders,
          tokenId: caller.tokenId,
          onRun(id) {
            request.auditTarget = id;
          },
        });
        reply.code(created ? 201 : 200);
        return { ...(await lookUp("run", id, () => findRun(store, id))), created };
      } finally {
        // To hang up on a client that is still sending would lose it the refusal.
        body.on("data", () => {}).resume();
      }
    },
  );
}
