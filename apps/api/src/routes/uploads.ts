import { Readable } from "node:stream";
import { InputError, taskRefSchema, uploadSchema } from "@loopyard/contract";
import { saveTask, saveUpload, wouldSaveTask } from "@loopyard/store";
import { MAX_BUNDLE_BYTES, taskView, unpackFolder, unpackTask } from "@loopyard/tasks";
import { AtOnce } from "../access/limits.ts";
import type { Api, App } from "../api.ts";
import { GZIP_TYPES } from "../bodies.ts";
import type { Settings } from "../settings.ts";
import { tooLarge, withSpooled } from "../spool.ts";

function streamOf(body: unknown): Readable {
  if (body instanceof Readable) return body;
  throw new InputError("the body must be a gzipped tar of one folder, as application/gzip");
}

/** Needs a scope of its own, where bodies are streams. */
export function uploadRoutes(app: App, { store }: Api, settings: Settings): void {
  // Each is unpacked on this host's disk to be checked.
  const uploads = new AtOnce(settings.uploadsPerToken, "uploads at once for this token");
  app.addHook("onRequest", async ({ caller }, reply) => uploads.hold(caller.tokenId, reply));
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(GZIP_TYPES, (request, body, done) => {
    const declared = Number(request.headers["content-length"]);
    done(declared > MAX_BUNDLE_BYTES ? tooLarge(MAX_BUNDLE_BYTES) : null, body);
  });
  app.addHook("onError", async (request, reply) => {
    // The rest of the body will never be read.
    if (!request.raw.complete) reply.header("connection", "close");
  });

  app.post(
    "/tasks",
    {
      config: { role: "submitter", audit: "task.add" },
      schema: {
        summary: "Store a task folder; 200 when that version exists",
        tags: ["Tasks"],
        consumes: ["application/gzip"],
        response: { 200: taskRefSchema, 201: taskRefSchema },
      },
    },
    (request, reply) =>
      withSpooled(streamOf(request.body), MAX_BUNDLE_BYTES, async (read) => {
        const { task, dispose } = await unpackTask(read());
        await dispose();
        const ref = { id: task.id, version: task.version };
        const authorId = request.caller.tokenId;
        request.auditTarget = `${ref.id}@${ref.version}`;
        if (!(await wouldSaveTask(store, ref, authorId))) return ref;
        const view = taskView(task);
        const bundle = await store.blobs.put(read());
        const { created } = await saveTask(store, { view, bundle, authorId });
        reply.code(created ? 201 : 200);
        return ref;
      }),
  );

  app.post(
    "/agents",
    {
      config: { role: "submitter", audit: "agent.upload" },
      schema: {
        summary: "Store a command agent's folder; 200 when it exists",
        tags: ["Runs"],
        consumes: ["application/gzip"],
        response: { 200: uploadSchema, 201: uploadSchema },
      },
    },
    ({ body }, reply) =>
      withSpooled(streamOf(body), MAX_BUNDLE_BYTES, async (read) => {
        const { hash, dispose } = await unpackFolder(read());
        await dispose();
        const bundle = await store.blobs.put(read());
        const { created } = await saveUpload(store, { hash, bundle });
        reply.code(created ? 201 : 200);
        return { upload: hash };
      }),
  );
}
