// The cases of a vote, from a file or from the user's generator.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { InputError, MAX_VOTE_CASES } from "@loopyard/contract";
import { decodeText } from "@loopyard/tasks";
import { readInput } from "../read-input.ts";

export interface InputFlags {
  inputs?: string;
  generate?: string;
  seed?: number;
  count?: number;
  quoted?: boolean;
}

const MAX_BYTES = 256 * 2 ** 20;
const GENERATOR = "the generator's output";

/** Each as standard input is to get it. An empty line is no case, but unquoted spaces are one. */
function casesIn(bytes: Uint8Array, place: string, isQuoted = false): string[] {
  return decodeText(bytes, place)
    .split("\n")
    .flatMap((line, at) => {
      if (!isQuoted) return line === "" ? [] : `${line}\n`;
      if (line.trim() === "") return [];
      let value: unknown;
      try {
        value = JSON.parse(line);
      } catch {}
      if (typeof value === "string" && !/[\0\p{Cs}]/u.test(value)) return value;
      const message = 'with --quoted, a line is a JSON string of text, such as "one\\ntwo\\n"';
      throw new InputError([{ place: `${place}:${at + 1}`, message }]);
    });
}

/** It is the user's own command, so it runs here. One that prints for ever is stopped at `count`. */
async function generated(command: string, seed: number, count: number): Promise<Buffer> {
  const env = { ...process.env, LOOPYARD_SEED: String(seed), LOOPYARD_COUNT: String(count) };
  const child = spawn("sh", ["-c", command], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const chunks: Buffer[] = [];
  let [size, lines, previous] = [0, 0, 0x0a];
  try {
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      for (let at = 0; at < chunk.length; at++) {
        const byte = chunk[at] ?? 0;
        if (byte === 0x0a && previous !== 0x0a) lines += 1;
        if (byte !== 0x0d) previous = byte;
        if (lines === count) return Buffer.concat([...chunks, chunk.subarray(0, at)]);
      }
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) throw new InputError(`${GENERATOR} is over ${MAX_BYTES / 2 ** 20} MiB`);
    }
    const [status, signal] = await exited;
    if (status !== 0) throw new InputError(`the generator ended with status ${status ?? signal}`);
    return Buffer.concat(chunks);
  } finally {
    child.kill();
  }
}

export async function inputsOf(flags: InputFlags) {
  const { inputs: file, generate, seed = 1, count = 1000, quoted } = flags;
  if (generate !== undefined) {
    const inputs = casesIn(await generated(generate, seed, count), GENERATOR, quoted);
    if (inputs.length === count) return { inputs, seed };
    throw new InputError(
      `--count asks for ${count} cases, and the generator printed ${inputs.length}: ` +
        "it should print $LOOPYARD_COUNT lines",
    );
  }
  if (file === undefined) throw new InputError("give the cases: --generate CMD or --inputs FILE");
  const inputs = casesIn(await readInput(file, MAX_BYTES), file, quoted);
  if (inputs.length > 0 && inputs.length <= MAX_VOTE_CASES) return { inputs, seed: null };
  const message = `has ${inputs.length} cases, and a vote takes from 1 to ${MAX_VOTE_CASES}`;
  throw new InputError([{ place: file, message }]);
}
