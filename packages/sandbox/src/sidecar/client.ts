import { type ClientHttp2Session, connect } from "node:http2";
import type { Socket } from "node:net";
import { Duplex, Readable, Writable } from "node:stream";
import { messageOf } from "@loopyard/contract";
import type { Files, Watcher } from "../backend.ts";
import { collect } from "../bytes.ts";
import { QUOTED_OUTPUT_BYTES } from "../faults.ts";
import { frame, frames, STDOUT } from "../frames.ts";
import { HeadAndTail } from "../output.ts";
import type { Accept } from "../sandbox.ts";
import type { User, Write } from "../tree/write.ts";
import {
  type Call,
  DATA,
  END,
  SESSION_OPTIONS,
  SESSION_WINDOW_BYTES,
  TUNNEL_PATH,
} from "./protocol.ts";

const SILENCE_MS = 10 * 60_000;

interface Asking {
  /** Their content follows the call. */
  writes?: readonly Write[];
  signal?: AbortSignal;
}

async function* requestOf(call: Call, writes: readonly Write[]): AsyncGenerator<Uint8Array> {
  yield frame(DATA, Buffer.from(JSON.stringify(call)));
  for (const write of writes) if (write.type === "file") yield* write.open();
}

/**
 * Node's HTTP/2 takes a batch that ends in an empty chunk for sent, and frees the text before it
 * too early. An HTTP server ends each reply that is not chunked in just that way.
 */
function withoutEmptyWrites(stream: Duplex): Duplex {
  const writeAll = stream._writev?.bind(stream);
  stream._writev = (chunks, done) => {
    const filled = chunks.filter(({ chunk }) => chunk.length > 0);
    if (filled.length > 0) writeAll?.(filled, done);
    else done();
  };
  return stream;
}

/** The worker's end of a sidecar, over the socket attached to its container. */
export class Sidecar {
  readonly #socket: Socket;
  readonly #session: ClientHttp2Session;
  readonly #stderr = new HeadAndTail(QUOTED_OUTPUT_BYTES);

  constructor(socket: Socket) {
    this.#socket = socket;
    const link = Duplex.from({
      readable: Readable.from(this.#stdout(), { objectMode: false }),
      // A failed write also ends the reading side, which is where calls learn of it.
      writable: new Writable({
        // A session reads nothing while it waits for a write, so two that waited would deadlock.
        // Its flow control bounds what can pile up in the socket.
        write(chunk, _, done) {
          socket.write(chunk, () => {});
          done();
        },
      }),
    });
    link.on("error", () => {});
    this.#session = connect("http://sidecar", { ...SESSION_OPTIONS, createConnection: () => link });
    this.#session.on("error", () => {});
    this.#session.once("connect", () => {
      if (!this.#session.destroyed) this.#session.setLocalWindowSize(SESSION_WINDOW_BYTES);
    });
    link.once("end", () => this.close());
  }

  files(user: User): Files {
    return {
      write: async (root, writes) => {
        await this.#ask({ call: "write", root, user, writes }, { writes });
      },
      get: async (root, path, maxBytes) => {
        const size = await this.#ask<number | null>({ call: "size", root, path });
        if (size === null) return undefined;
        return size > maxBytes
          ? "too-large"
          : collect(this.#call({ call: "read", root, path, size }));
      },
    };
  }

  async watch(): Promise<Watcher> {
    await this.#ask({ call: "watch" });
    return {
      fingerprint: (selection) => this.#ask({ call: "fingerprint", selection }),
      awaitEdit: (selection, known, signal) =>
        this.#ask({ call: "awaitEdit", selection, known }, { signal }),
      scan: (selection) => this.#ask({ call: "scan", selection }),
      originals: (paths) => this.#ask({ call: "originals", paths }),
      read: (root, path, size) => this.#call({ call: "read", root, path, size }),
    };
  }

  async tunnel(accept: Accept): Promise<number> {
    const port = await this.#ask<number>({ call: "listen" });
    const offer = () => {
      if (this.#session.destroyed || this.#session.closed) return;
      const stream = this.#session.request({ ":method": "POST", ":path": TUNNEL_PATH });
      stream.on("error", () => {});
      stream.once("response", () => {
        offer();
        accept(withoutEmptyWrites(stream));
      });
    };
    offer();
    return port;
  }

  close(): void {
    this.#session.destroy();
    this.#socket.destroy();
  }

  async *#stdout(): AsyncGenerator<Buffer> {
    for await (const { channel, content } of frames(this.#socket)) {
      if (channel === STDOUT) yield content;
      else this.#stderr.add(content);
    }
  }

  async #ask<Answer>(call: Call, asking?: Asking): Promise<Answer> {
    return JSON.parse((await collect(this.#call(call, asking))).toString());
  }

  async *#call(call: Call, { writes = [], signal }: Asking = {}): AsyncGenerator<Uint8Array> {
    try {
      yield* this.#exchange(Readable.from(requestOf(call, writes), { objectMode: false }), signal);
    } catch (cause) {
      const said = this.#stderr.bytes().toString();
      throw new Error(`The sidecar's ${call.call} failed: ${messageOf(cause)}\n${said}`.trim(), {
        cause,
      });
    }
  }

  async *#exchange(request: Readable, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    const stream = this.#session.request({ ":method": "POST", ":path": "/files" }, { signal });
    stream.on("error", () => {});
    stream.setTimeout(SILENCE_MS, () => stream.destroy(new Error("it does not answer")));
    request.on("error", (error) => stream.destroy(error)).pipe(stream);
    try {
      for await (const { channel, content } of frames(stream)) {
        if (channel === END) return;
        if (channel !== DATA) throw new Error(content.toString());
        yield content;
      }
      throw new Error("it has stopped");
    } finally {
      request.destroy();
      stream.destroy();
    }
  }
}
