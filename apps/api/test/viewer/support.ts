import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Client, DEFAULT_LOOP } from "@loopyard/contract";
import { DIAMOND, writeTrace } from "@loopyard/metrics/testing";
import { admitTrials, appendEvents, claimTrial } from "@loopyard/store";
import { type Backend, tinyTask } from "@loopyard/store/testing";
import { packTask } from "@loopyard/tasks";
import { scratch } from "@loopyard/tooling/testing";
import { serve, TOKEN } from "../support.ts";

const MANIFEST = {
  loopyard: "0",
  task: { id: "t", version: "1" },
  ...{ image: "i", sandbox: "local", isolated: false, calibrated: true, checkpoint: "change" },
  agent: { kind: "nop", name: "nop", version: "1", model: null, simulated: false },
  loop: { ...DEFAULT_LOOP, disclosure: "all" },
  limits: { timeMs: 1, tokens: null, costUsd: null },
  testEnvironment: {},
};

/** A run of a new task, whose traces the test writes. */
export async function stage(backend: Backend, { spec = {}, task = {}, api = {} } = {}) {
  const { store } = backend;
  const server = await serve(backend, api);
  const id = `t${randomUUID()}`;
  const files = { ...tinyTask(id), [`${id}/base/kept.txt`]: "kept\n" };
  const manifest = `${id}/task.yaml`;
  files[manifest] = JSON.stringify({ ...JSON.parse(files[manifest]), ...task });
  await server.post("/v1/tasks", await buffer(await packTask(join(scratch(files), id))));
  const run = (await server.post("/v1/runs", { tasks: [id], agents: [{ kind: "nop" }], ...spec }))
    .body;
  const put = (text: string | Uint8Array) => store.blobs.put(Buffer.from(text));

  /** Text stands for a file, null for a deletion, and anything else for the entry itself. */
  async function snapshot(paths: Record<string, unknown>) {
    const entries = [];
    for (const [path, what] of Object.entries(paths)) {
      const { text, ...entry } = typeof what === "string" ? { text: what } : (what ?? {});
      const file = text && { type: "file", mode: 0o644, size: text.length, hash: await put(text) };
      entries.push({ type: "delete", ...file, ...entry, path });
    }
    return put(JSON.stringify({ format: 1, entries }));
  }

  /** Starts the run's next trial. `save` stores what has been added to its trace. */
  async function play() {
    const others = { id: { not: run.id }, status: { in: ["queued", "running"] } };
    await store.prisma.run.updateMany({ where: others, data: { status: "paused" } });
    if (tickets.length === 0) tickets.push(...(await admitTrials(store)));
    const { lease } = await claimTrial(store, tickets.shift(), "test");
    const trace = writeTrace(DIAMOND);
    trace.events[0].manifest = MANIFEST;
    let saved = 0;
    async function save() {
      const bodies = trace.events.slice(saved).map(({ seq, at, ...body }) => body);
      await appendEvents(store, lease, saved, bodies);
      saved += bodies.length;
    }
    return { id: lease.trialId, lease, trace, save };
  }
  const tickets = [];
  const clientOf = (token: string) => new Client({ url: server.url, token }).viewer;
  const member = await server.member("viewer");
  const readers = { admin: clientOf(TOKEN), viewer: clientOf(member.token), member };
  return { server, task: id, run, put, snapshot, play, ...readers };
}
