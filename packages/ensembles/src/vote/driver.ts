// Puts inputs to one program in its sandbox. One call to the sandbox carries many cases.
import { randomUUID } from "node:crypto";
import { type FileEntry, MAX_DURATION_MS, type Silence } from "@loopyard/contract";
import { quote, type Sandbox } from "@loopyard/sandbox";

/** How a user has said that a program is to be asked. */
export interface Driver {
  /** Reads a case on standard input, and prints the answer. */
  command: string;
  /** Put at `$LOOPYARD_DRIVER_DIR`. */
  files: FileEntry[];
  /** In place of the task's. */
  setup?: string;
  /** The command answers each line with one line, so one process can take many cases. */
  lines: boolean;
  timeoutMs: number;
  outputBytes: number;
  /** A program that answers none of so many first cases is asked no more. 0 for never. */
  giveUpAfter: number;
}

export interface Asking {
  sandbox: Sandbox;
  driver: Driver;
  env: Record<string, string>;
  signal: AbortSignal;
}

export type Output = Buffer | Silence;

/** How long a sandbox may take to start a command or a case. It does not count against a case. */
const STARTING_MS = 120_000;
const STATUS_DIGITS = 3;
/** No exit status is this high. */
const BEGINNING = 999;

type Cut = "timedOut" | "tooLong";

/**
 * Runs a script in which each part of the output lies between `begin` and `frame STATUS`, and gives
 * those parts. The limits apply to each part, and are kept from outside, so the image needs nothing
 * but `sh`. The first part to break one ends the script, and is the last one given.
 */
async function framed(
  { sandbox, driver, env, signal }: Asking,
  script: string,
  { parts, maxBytes }: { parts: number; maxBytes: number },
): Promise<Output[]> {
  const marker = randomUUID();
  const frameBytes = marker.length + STATUS_DIGITS;
  const outputs: Output[] = [];
  const cutting = new AbortController();
  let [chunks, size, tail] = [[] as Buffer[], 0, Buffer.alloc(0) as Buffer];
  let [hasBegun, timer] = [false, undefined as NodeJS.Timeout | undefined];

  function cut(why: Cut): void {
    if (cutting.signal.aborted || outputs.length === parts) return;
    outputs.push(why);
    cutting.abort();
  }
  function startClock(limitMs: number): void {
    clearTimeout(timer);
    const done = outputs.length;
    // If this process was busy, the answer may be waiting to be read.
    const expire = () => setImmediate(() => outputs.length === done && cut("timedOut"));
    timer = setTimeout(expire, limitMs);
  }
  function keep(bytes: Buffer): void {
    if (!hasBegun) return;
    chunks.push(bytes);
    size += bytes.length;
    if (size > maxBytes) cut("tooLong");
  }
  function onStdout(chunk: Uint8Array): void {
    let rest = Buffer.concat([tail, chunk]);
    while (!cutting.signal.aborted && outputs.length < parts) {
      const at = rest.indexOf(marker);
      if (at === -1 || at + frameBytes > rest.length) {
        // The end may be the start of a frame.
        const safe = Math.max(0, rest.length - frameBytes);
        keep(rest.subarray(0, safe));
        tail = rest.subarray(safe);
        return;
      }
      keep(rest.subarray(0, at));
      if (cutting.signal.aborted) return;
      const status = Number(rest.toString("latin1", at + marker.length, at + frameBytes));
      if (hasBegun) outputs.push(status === 0 ? Buffer.concat(chunks) : "crashed");
      hasBegun = status === BEGINNING;
      [chunks, size, rest] = [[], 0, rest.subarray(at + frameBytes)];
      startClock(hasBegun ? driver.timeoutMs : STARTING_MS);
    }
  }

  const frame = `frame() { printf '%s%0${STATUS_DIGITS}d' ${marker} "$1"; }`;
  const begin = `begin() { frame ${BEGINNING}; }`;
  const stop = () => cutting.abort();
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  try {
    await sandbox.exec({
      ...{ script: `${frame}\n${begin}\n${script}`, env, onStdout, keepBytes: 0 },
      timeoutMs: Math.min(STARTING_MS + parts * driver.timeoutMs, MAX_DURATION_MS),
      signal: cutting.signal,
    });
    // The program has killed the shell that was asking it.
    if (outputs.length < parts && !cutting.signal.aborted) outputs.push("crashed");
  } catch (error) {
    signal.throwIfAborted();
    if (!cutting.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    cutting.abort();
    signal.removeEventListener("abort", stop);
  }
  return outputs;
}

/** One process for each input. It gives the outputs of the first one or more. */
function askEach(asking: Asking, inputs: readonly string[]): Promise<Output[]> {
  const { sandbox, driver } = asking;
  // A file, and not a pipe, so that a case costs one process. A busy disk may hold up the writing,
  // which is none of the program's time.
  const file = quote(`${sandbox.paths.scratch}/case`);
  const run = `sh -c ${quote(driver.command)} <${file} 2>/dev/null`;
  const script = [
    `rm -rf ${file} 2>/dev/null`,
    `ask() { printf '%s' "$1" >${file}; begin; ${run}; frame $?; }`,
    ...inputs.map((input) => `ask ${quote(input)}`),
  ];
  return framed(asking, script.join("\n"), { parts: inputs.length, maxBytes: driver.outputBytes });
}

/** Each with its line feed, if it has one. */
function linesOf(output: Buffer): Buffer[] {
  const lines = [];
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf(0x0a, start) + 1 || output.length;
    lines.push(output.subarray(start, end));
    start = end;
  }
  return lines;
}

/** An empty line is how a command that goes on after an error says that it has no answer. */
const unlessEmpty = (output: Output): Output =>
  typeof output !== "string" && output.length <= 1 && (output[0] ?? 0x0a) === 0x0a
    ? "crashed"
    : output;

/** One process for all the inputs, in the time of one. Undefined unless each got just one line. */
async function askTogether(asking: Asking, inputs: readonly string[]) {
  const { command, outputBytes } = asking.driver;
  const run = `printf '%s' ${quote(inputs.join(""))} | sh -c ${quote(command)} 2>/dev/null`;
  const maxBytes = Math.max(outputBytes, 2 ** 24);
  const [output] = await framed(asking, `begin; ${run}; frame $?`, { parts: 1, maxBytes });
  const lines = output instanceof Buffer ? linesOf(output) : [];
  if (lines.length !== inputs.length) return undefined;
  return lines.map((line) => (line.length > outputBytes ? "tooLong" : unlessEmpty(line)));
}

/** A batch that fails is cut into so many, until its parts are too small to be worth a call. */
const SPLIT = 10;

/** Gives an output for each input, in order, some at a time. */
export async function* ask(asking: Asking, inputs: readonly string[]): AsyncGenerator<Output[]> {
  const { lines } = asking.driver;
  const together = lines && inputs.length > 1 && (await askTogether(asking, inputs));
  if (together) return yield together;
  if (lines && inputs.length > 2 * SPLIT) {
    const size = Math.ceil(inputs.length / SPLIT);
    for (let at = 0; at < inputs.length; at += size)
      yield* ask(asking, inputs.slice(at, at + size));
    return;
  }
  for (let done = 0; done < inputs.length; ) {
    const outputs = await askEach(asking, inputs.slice(done));
    done += outputs.length;
    yield lines ? outputs.map(unlessEmpty) : outputs;
  }
}
