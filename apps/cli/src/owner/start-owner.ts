import { spawn } from "node:child_process";
import { closeSync, openSync, renameSync, statSync } from "node:fs";
import { delimiter, resolve as resolvePath } from "node:path";
import { InputError } from "@loopyard/contract";
import { OWNER_PROGRAM } from "../installation.ts";
import type { Home } from "../settings.ts";
import { logFileOf, type StartReport } from "./protocol.ts";

const MAX_LOG_BYTES = 5 * 2 ** 20;

const PATH_VARIABLES = [
  "LOOPYARD_BLOB_DIR",
  "LOOPYARD_PRICES",
  "LOOPYARD_POLICIES",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "NODE_EXTRA_CA_CERTS",
  "TMPDIR",
];

/** This command's variables, with their paths in full: the owner has another working folder. */
function ownersEnvironment(): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const name of PATH_VARIABLES) {
    const paths = name === "LOOPYARD_POLICIES" ? env[name]?.split(delimiter) : [env[name]];
    const whole = paths?.flatMap((path) => (path?.trim() ? resolvePath(path.trim()) : []));
    if (whole?.length) env[name] = whole.join(delimiter);
  }
  return env;
}

function openLog(file: string): number {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) {
    try {
      renameSync(file, `${file}.old`);
    } catch {
      // Another command moved it first.
    }
  }
  return openSync(file, "a", 0o600);
}

/**
 * Starts an owner that shares no terminal, pipe or working folder with this command. Resolves once
 * it is ready or has lost to another, and throws whatever stopped it from starting.
 */
export async function startOwner(home: Home): Promise<void> {
  const log = openLog(logFileOf(home));
  const child = spawn(process.execPath, [OWNER_PROGRAM, home.dataDir], {
    cwd: "/",
    env: ownersEnvironment(),
    detached: true,
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  const report = await new Promise<StartReport>((resolve, reject) => {
    child.once("message", resolve).once("error", reject);
    child.once("close", (code, signal) => {
      const message = `the background process ended with ${signal ?? `status ${code}`}`;
      resolve({ outcome: "failed", message, badInput: false });
    });
  });
  if (child.connected) child.disconnect();
  child.unref();
  if (report.outcome !== "failed") return;
  if (report.badInput) throw new InputError(report.message);
  throw new Error(`could not start on ${home.dataDir}: ${report.message}\nSee ${logFileOf(home)}`);
}
