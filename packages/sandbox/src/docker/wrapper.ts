import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import type Docker from "dockerode";
import { frames, STDOUT } from "../frames.ts";
import type { Output } from "../output.ts";
import { deferred } from "../waiting.ts";
import { UpToMarker } from "./markers.ts";
import { STAYING } from "./scripts.ts";

/** One command's part of a wrapper's output. Neither promise rejects. */
export interface Exchange {
  /** For the wrapper's input. */
  marker: string;
  /** The wrapper's process id, or undefined if the output ended without it. */
  greeted: Promise<number | undefined>;
  /** The exit status, or undefined if the output ended without one. */
  finished: Promise<number | undefined>;
}

/** The worker's end of a shell in a container that runs commands; see `scripts.ts`. */
export class Wrapper {
  readonly exec: Docker.Exec;
  /** Who it runs as, in Docker's form. */
  readonly user: string | undefined;
  readonly socket: Socket;
  /** Whether it has said, after its latest command, that it will take another. */
  isStaying = false;
  #listener?: { hear(channel: number, content: Buffer): void; end(): void };
  #isOver = false;

  constructor(exec: Docker.Exec, user: string | undefined, socket: Socket) {
    this.exec = exec;
    this.user = user;
    this.socket = socket;
    // Reading goes on after the markers, or a background process would block on its output.
    const read = async () => {
      for await (const { channel, content } of frames(socket))
        this.#listener?.hear(channel, content);
    };
    const end = () => {
      this.#isOver = true;
      this.#listener?.end();
    };
    void read().then(end, end);
  }

  /** Listens for the next command. */
  expect(output: Output): Exchange {
    this.isStaying = false;
    const marker = randomBytes(16).toString("hex");
    const opening = new UpToMarker(marker, () => {});
    const stdout = new UpToMarker(marker, (chunk) => output.addStdout(chunk));
    const stderr = new UpToMarker(marker, (chunk) => output.stderr.add(chunk));
    const [greeted, finished] = [deferred<number | undefined>(), deferred<number | undefined>()];
    const end = () => {
      this.#listener = undefined;
      stdout.flush();
      stderr.flush();
      greeted.resolve(opening.number);
      finished.resolve(stdout.number === undefined ? undefined : stdout.number % STAYING);
    };
    const hear = (channel: number, content: Buffer) => {
      if (channel === STDOUT) stdout.add(opening.add(content));
      else stderr.add(content);
      if (opening.number !== undefined) greeted.resolve(opening.number);
      if (stdout.number === undefined || stderr.number === undefined) return;
      this.isStaying = stdout.number >= STAYING;
      end();
    };
    this.#listener = { hear, end };
    if (this.#isOver) end();
    return { marker, greeted: greeted.promise, finished: finished.promise };
  }

  hangUp(): void {
    this.socket.destroy();
  }
}
