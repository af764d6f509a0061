// Runs each program in a sandbox of its own.
import { InputError, type Task } from "@loopyard/contract";
import {
  equip,
  forEach,
  type GraderParts,
  Graders,
  type Granted,
  logOf,
  referenceWorkspace,
  Server,
  snapshotWorkspace,
  TEST_ENVIRONMENT,
} from "@loopyard/grader";
import { quote, type Sandbox } from "@loopyard/sandbox";
import { Answers, type Ballot } from "./answers.ts";
import { type Asking, ask, type Driver } from "./driver.ts";

interface Candidate {
  name: string;
  snapshot: string;
}

export interface Poll extends Omit<GraderParts, "image">, Granted {
  candidates: readonly Candidate[];
  /** Present when the task's reference is to be asked too. */
  reference?: { finishesByScript: boolean };
  /** Each as standard input gets it. */
  inputs: readonly string[];
  driver: Driver;
  atOnce: number;
  onProgress?(name: string, done: number): void;
}

export interface Polled {
  /** One for each input. */
  ballots: Ballot[];
  /** Why it did not start, or what its first crash said. */
  problem: string | null;
}

const DRIVER_FOLDER = "driver";
const BATCH = { each: 100, lines: 1000, characters: 2 ** 20 };
const QUOTED_CHARACTERS = 300;
const DEFAULT_SETUP_MS = 10 * 60_000;

/** Some runtimes put the cause first, and some last. */
function quoting(what: string, log: string): string {
  const text = log.trim();
  const ends = [text.slice(0, QUOTED_CHARACTERS), "…", text.slice(-QUOTED_CHARACTERS)];
  return [what, ...(text.length > 2 * QUOTED_CHARACTERS ? ends : [text])].join("\n").trim();
}

function* batchesOf(inputs: readonly string[], { lines, outputBytes }: Driver) {
  // A batch's outputs are held together.
  const most = lines ? BATCH.lines : Math.min(BATCH.each, Math.ceil(2 ** 27 / outputBytes));
  for (let at = 0; at < inputs.length; ) {
    const batch: string[] = [];
    for (let size = 0; at < inputs.length && batch.length < most && size < BATCH.characters; at++) {
      batch.push(inputs[at] ?? "");
      size += inputs[at]?.length ?? 0;
    }
    yield batch;
  }
}

/** Standard error is dropped while cases run, so one case is run again for it. */
async function firstCrash(asking: Asking, inputs: readonly string[], ballots: Ballot[]) {
  const { sandbox, driver, env, signal } = asking;
  const at = ballots.indexOf("crashed");
  if (at === -1) return null;
  const { command, timeoutMs } = driver;
  // Under a shell of its own, as it first ran: a program may signal its parent.
  const script = `sh -c ${quote(command)}; exit`;
  const { stderr } = await sandbox.exec({ script, env, timeoutMs, signal, stdin: inputs[at] });
  const log = logOf(sandbox, { stdout: new Uint8Array(), stderr });
  return quoting(`its first crash is on case ${at + 1}`, log);
}

async function askAll(poll: Poll, asking: Asking, name: string, answers: Answers): Promise<Polled> {
  const { inputs, driver, onProgress } = poll;
  const ballots: Ballot[] = [];
  let hasAnswered = false;
  cases: for (const batch of batchesOf(inputs, driver)) {
    for await (const outputs of ask(asking, batch)) {
      for (const output of outputs) {
        hasAnswered ||= typeof output !== "string";
        ballots.push(typeof output === "string" ? output : answers.numberOf(output));
        if (!hasAnswered && ballots.length === driver.giveUpAfter) break cases;
      }
      onProgress?.(name, ballots.length);
    }
  }
  const problem = await firstCrash(asking, inputs, ballots);
  return { ballots: inputs.map((_, at) => ballots[at] ?? "notRun"), problem };
}

/** The last unit's, which has to build the most. */
const jobOf = (task: Task) => task.units.findLast(({ tests }) => tests)?.tests ?? task.baseline;

/** A program that does not build or serve answers nothing, which is a result. */
async function runProgram(poll: Poll, sandbox: Sandbox, name: string, answers: Answers) {
  const { task, driver, inputs, signal } = poll;
  const unstarted = (why: string, log: string): Polled => ({
    ballots: inputs.map(() => "notRun"),
    problem: quoting(why, log),
  });
  const { serve, setup, setupTimeoutMs: timeoutMs = DEFAULT_SETUP_MS } = jobOf(task) ?? {};
  const files = driver.files.map((file) => ({ ...file, path: `${DRIVER_FOLDER}/${file.path}` }));
  await sandbox.put("scratch", files);
  const env: Record<string, string> = {
    ...TEST_ENVIRONMENT,
    LOOPYARD_DRIVER_DIR: `${sandbox.paths.scratch}/${DRIVER_FOLDER}`,
  };

  const script = driver.setup ?? setup;
  if (script) {
    const limit = Math.max(timeoutMs, driver.setup ? DEFAULT_SETUP_MS : 0);
    const result = await sandbox.exec({ script, env, timeoutMs: limit, signal });
    const how = result.timedOut ? "timed out" : `exited with status ${result.exitCode}`;
    if (result.exitCode !== 0) return unstarted(`setup ${how}`, logOf(sandbox, result));
  }
  let server: Server | undefined;
  try {
    if (serve !== undefined) {
      const port = await sandbox.freePort();
      env.PORT = String(port);
      server = new Server(sandbox, serve, port, env);
      const failure = await server.listening(timeoutMs, signal);
      if (failure) return unstarted(failure.reason, failure.log);
    }
    return await askAll(poll, { sandbox, driver, env, signal }, name, answers);
  } finally {
    await server?.stop();
  }
}

/** No hidden test enters these sandboxes, and the solution only the reference's own. */
export async function poll(options: Poll) {
  const { task, blobs, owner, signal, candidates, inputs } = options;
  const { sandboxes } = await equip(task, options.sandboxes, options, signal);
  const image = await sandboxes.prepare({ ...task.environment, base: task.base }, signal);
  const graders = new Graders({ task, image, sandboxes, blobs, owner, signal });
  const answers = new Answers();
  async function run(name: string, workspace: (sandbox: Sandbox) => Promise<void>) {
    const sandbox = await graders.fresh();
    try {
      await workspace(sandbox);
      const polled = await runProgram(options, sandbox, name, answers);
      options.onProgress?.(name, inputs.length);
      return polled;
    } finally {
      await sandbox.destroy();
    }
  }

  try {
    let reference: Polled | undefined;
    if (options.reference) {
      graders.finishesByScript = options.reference.finishesByScript;
      // First, since it shows a wrong command before the others have spent their time.
      reference = await run("the reference", await referenceWorkspace(graders));
      const [first] = reference.ballots;
      if (reference.ballots.every((ballot) => typeof ballot === "string")) {
        throw new InputError(
          "the task's reference answered no case, so check the command, its setup and its limits: " +
            (reference.problem ??
              `case 1 ${first === "timedOut" ? "timed out" : "printed too much"}`),
        );
      }
    }
    const members: Polled[] = [];
    await forEach([...candidates.entries()], options.atOnce, async ([at, { name, snapshot }]) => {
      members[at] = await run(name, snapshotWorkspace(task, blobs, snapshot));
    });
    return { members, reference, answers };
  } finally {
    await graders.close();
  }
}
