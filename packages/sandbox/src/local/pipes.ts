// Node gives a child sockets for pipes, on which Linux refuses to open `/dev/stdout`.
import { execFile } from "node:child_process";
import { closeSync, constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { promisify } from "node:util";

/** To make any number costs one process. */
const MADE_AT_ONCE = 32;

export interface Pipe {
  reader: Socket;
  /** For the child. The caller closes it once that has started. */
  writer: number;
}

/** Open, nameless and never used. */
const spares: { reader: number; writer: number }[] = [];

function open(path: string): (typeof spares)[number] {
  const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return { reader, writer: openSync(path, constants.O_WRONLY) };
  } catch (error) {
    closeSync(reader);
    throw error;
  }
}

async function makeSpares(stem: string, searchPath: string): Promise<void> {
  const paths = Array.from({ length: MADE_AT_ONCE }, (_, n) => `${stem}.${n}`);
  await promisify(execFile)("mkfifo", paths, { env: { PATH: `/usr/bin:/bin:${searchPath}` } });
  for (const path of paths) {
    spares.push(open(path));
    unlinkSync(path);
  }
}

function take(): Pipe {
  const spare = spares.pop();
  if (!spare) throw new Error("no pipe is left");
  const reader = new Socket({ fd: spare.reader, readable: true, writable: false });
  return { reader, writer: spare.writer };
}

/** For a command's two streams. Any that must be made have names that begin with `stem`. */
export async function outputPipes(stem: string, searchPath = ""): Promise<[Pipe, Pipe]> {
  while (spares.length < 2) await makeSpares(stem, searchPath);
  return [take(), take()];
}
