// The program that runs beside an agent. It serves HTTP/2 on its standard input and output.
import { createServer, type ServerHttp2Stream } from "node:http2";
import { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import pLimit from "p-limit";
import type { Watcher } from "../backend.ts";
import { ByteReader } from "../bytes.ts";
import { frame, readFrame } from "../frames.ts";
import { watchFolders } from "../tree/folders.ts";
import { readChunks, sizeOf } from "../tree/read.ts";
import { applyWrites } from "../tree/write.ts";
import {
  type Call,
  DATA,
  END,
  ERROR,
  MOUNTS,
  SESSION_OPTIONS,
  SESSION_WINDOW_BYTES,
  TUNNEL_PATH,
} from "./protocol.ts";
import { Relay } from "./relay.ts";

const relay = new Relay();
let watcher: Watcher | undefined;
// A write that the worker gave up on must be over before the next begins.
const inTurn = pLimit(1);

function watching(): Watcher {
  if (!watcher) throw new Error("nothing is being watched");
  return watcher;
}

async function answer(
  call: Exclude<Call, { call: "read" }>,
  body: ByteReader,
  signal: AbortSignal,
): Promise<unknown> {
  switch (call.call) {
    case "watch":
      watcher = await watchFolders(MOUNTS);
      return null;
    case "listen":
      return relay.listen();
    case "scan":
    case "fingerprint":
      return watching()[call.call](call.selection);
    case "awaitEdit":
      return watching().awaitEdit(call.selection, call.known, signal);
    case "originals":
      return watching().originals(call.paths);
    case "size":
      return sizeOf(MOUNTS[call.root], call.path) ?? null;
    case "write": {
      const writes = call.writes.map((write) =>
        write.type === "file" ? { ...write, open: () => body.stream(write.size) } : write,
      );
      await inTurn(applyWrites, MOUNTS[call.root], writes, call.user);
      return null;
    }
  }
}

async function* reply(stream: ServerHttp2Stream): AsyncGenerator<Buffer> {
  const unwanted = new AbortController();
  stream.once("close", () => unwanted.abort());
  try {
    const body = new ByteReader(stream.iterator({ destroyOnReturn: false }));
    const call: Call = JSON.parse((await readFrame(body)).content.toString());
    const chunks =
      call.call === "read"
        ? readChunks(MOUNTS[call.root], call.path, call.size)
        : [Buffer.from(JSON.stringify(await answer(call, body, unwanted.signal)))];
    for await (const chunk of chunks) yield frame(DATA, chunk);
    yield frame(END);
  } catch (error) {
    yield frame(ERROR, Buffer.from(String(error)));
  }
}

const server = createServer(SESSION_OPTIONS);
server.on("session", (session) => session.setLocalWindowSize(SESSION_WINDOW_BYTES));
server.on("stream", (stream: ServerHttp2Stream, headers) => {
  // The only way for a reply to fail is that the worker no longer wants it.
  stream.on("error", () => {});
  if (stream.closed) return;
  if (headers[":path"] === TUNNEL_PATH) return relay.offer(stream);
  stream.respond({ ":status": 200 });
  pipeline(reply(stream), stream).catch(() => {});
});
process.stdin.on("end", () => process.exit(0));
server.emit("connection", Duplex.from({ readable: process.stdin, writable: process.stdout }));
