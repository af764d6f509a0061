import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, type SandboxKind } from "@loopyard/contract";
import { dockerProblem, readCertificates, sandboxChoice } from "@loopyard/sandbox";
import { LINK_MS } from "@loopyard/store";
import { prepareHome } from "../data-folder.ts";
import { WEB_DIR } from "../installation.ts";
import { createLogger } from "../logger.ts";
import { takeOver } from "../owner/attach.ts";
import { PRIVATE_CONCURRENCY } from "../owner/protocol.ts";
import { homeOf } from "../settings.ts";
import { untilAborted } from "../signals.ts";
import { startStack } from "../stack/stack.ts";
import { drainWhenAsked, listenForStop } from "../stack/stopping.ts";
import { note, print } from "../view/output.ts";

interface WorkerFlags {
  dataDir?: string;
  sandbox: SandboxKind;
  concurrency: number;
  cpus?: number;
  memory?: number;
  drainSeconds: number;
}

interface ServeFlags extends WorkerFlags {
  host: string;
  port: number;
  worker: boolean;
  link?: boolean;
}

const UNISOLATED =
  "warning: with --sandbox local, whoever can submit a run can run any command as this user.";

async function workerFor({ sandbox, concurrency, cpus, memory }: WorkerFlags) {
  const choice = sandboxChoice(sandbox, process.env);
  if (choice.env.LOOPYARD_CA_FILE) {
    await readCertificates(choice.env.LOOPYARD_CA_FILE).catch((error) => {
      throw new InputError(messageOf(error));
    });
  }
  if (sandbox === "local") note(UNISOLATED);
  const problem = sandbox === "docker" ? await dockerProblem(choice) : undefined;
  return { options: { choice, concurrency, cpus, memoryBytes: memory }, problem };
}

function listenError(error: unknown, { host, port }: ServeFlags): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall !== "listen" && syscall !== "getaddrinfo") return error;
  const reason = code === "EADDRINUSE" ? "the port is in use" : messageOf(error);
  return new InputError(`cannot listen on ${host}:${port}: ${reason}. See --host and --port.`);
}

export async function serve(flags: ServeFlags): Promise<void> {
  const home = prepareHome(homeOf(flags.dataDir));
  if (flags.link && home.team) {
    throw new InputError("--link is for the embedded database; with PostgreSQL, sign in by token");
  }
  if (!existsSync(join(WEB_DIR, "index.html"))) {
    note("warning: the web app is not built, so only the API is served. Run `npm run build`.");
  }
  const logger = await createLogger();
  const worker = flags.worker ? await workerFor(flags) : undefined;
  // Results can still be read, and Docker may yet be started.
  if (worker?.problem) note(`warning: trials will wait until Docker works: ${worker.problem}`);
  // PostgreSQL is made to be shared. Only the embedded database needs an owner.
  const ownership = home.team ? undefined : await takeOver(home);
  const stop = listenForStop();
  const stack = await startStack({
    ...home,
    env: process.env,
    logger,
    worker: worker?.options,
    privateWorker: ownership && { concurrency: PRIVATE_CONCURRENCY },
  });
  try {
    await ownership?.open(stack, { foreground: true });
    const url = await stack.listen({ host: flags.host, port: flags.port }).catch((error) => {
      throw listenError(error, flags);
    });
    if (stack.newAdminToken) print(`Admin token, shown only this once: ${stack.newAdminToken}`);
    print(`Loopyard is listening on ${url}`);
    // Anything but a terminal may be a log that others read.
    if (flags.link || (!home.team && process.stdout.isTTY)) {
      const link = `${url}/#/sign-in?code=${await stack.makeLinkCode()}`;
      print(`Open the web app as an admin, once and within ${LINK_MS / 60_000} minutes: ${link}`);
    }
    const drained = drainWhenAsked(stack, stop, flags.drainSeconds);
    await Promise.race([drained, ...(ownership ? [untilAborted(ownership.lost)] : [])]);
    if (ownership?.lost.aborted) throw new Error(`${home.dataDir} was removed`);
  } finally {
    ownership?.close();
    await stack.close();
  }
}

export async function worker(flags: WorkerFlags): Promise<void> {
  const home = homeOf(flags.dataDir);
  if (!home.team) {
    throw new InputError(
      "a worker needs DATABASE_URL and REDIS_URL. With the embedded database, " +
        "`loopyard run` and `loopyard serve` have a worker of their own.",
    );
  }
  const logger = await createLogger();
  const { options, problem } = await workerFor(flags);
  if (problem) throw new Error(problem);
  const stop = listenForStop();
  const stack = await startStack({
    ...prepareHome(home),
    env: process.env,
    logger,
    worker: options,
  });
  print(`Worker ready: ${flags.sandbox} sandboxes, ${flags.concurrency} at once`);
  await drainWhenAsked(stack, stop, flags.drainSeconds);
  await stack.close();
}
