// Drives the built command as a user would. `npm run build` must have run.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { providerVariables } from "@loopyard/gateway/catalog";
import { scratch, writeTree } from "@loopyard/tooling/testing";
import { afterAll, onTestFinished, vi } from "vitest";
import { type Holder, holderOf, isAlive } from "../src/owner/lock.ts";

const BIN = fileURLToPath(new URL("../bin/loopyard.js", import.meta.url));

/** Points Docker at a socket that is not there. */
export const withoutDocker = () => ({ DOCKER_HOST: `unix://${join(scratch(), "absent.sock")}` });

export interface Options {
  /** Laid over an environment that has none of the developer's own Loopyard settings or keys. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
  /** Another copy of the command. */
  bin?: string;
  /** What it ends with, if not the current test. */
  owner?: { onTestFinished: typeof onTestFinished };
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output as one JSON document. */
  // biome-ignore lint/suspicious/noExplicitAny: tests check the shape by what they expect of it.
  json(): any;
}

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 100_000, interval: 100 });

function cleanEnvironment(owner: Options["owner"]): Record<string, string | undefined> {
  // Further authorities are of no use on loopback, and slow each start of Node fivefold.
  const isOwn =
    /^(LOOPYARD_(?!SIDECAR_IMAGE)|(DATABASE_URL|REDIS_URL|FORCE_COLOR|NODE_EXTRA_CA_CERTS)$)/;
  const keys = providerVariables(process.env);
  const kept = Object.entries(process.env).filter(
    ([name]) => !isOwn.test(name) && (!(name in keys) || /proxy$/i.test(name)),
  );
  // A test that names no data folder must still stay out of the developer's.
  return { ...Object.fromEntries(kept), XDG_DATA_HOME: scratch({}, owner) };
}

/** Starts the command. It is ended with the test, if it has not ended by itself. */
export function startLoopyard(args: string[], options: Options = {}) {
  const { env, cwd, input, bin = BIN, owner = { onTestFinished } } = options;
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...cleanEnvironment(owner), ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const json = () => {
    if (output.stdout === "") throw new Error(`no JSON was printed:\n${output.stderr}`);
    return JSON.parse(output.stdout);
  };
  // "close" also waits for the pipes, so an owner that kept one open would hang every test.
  const ended = new Promise<Outcome>((resolve) =>
    child.on("close", (status) => resolve({ status, ...output, json })),
  );
  owner.onTestFinished(async () => {
    child.kill("SIGTERM");
    await ended;
  });

  /** Resolves once either stream has shown a match. */
  async function shows(pattern: RegExp): Promise<RegExpExecArray> {
    const look = () => pattern.exec(`${output.stdout}\n${output.stderr}`);
    await Promise.race([ended, vi.waitUntil(look, { timeout: 100_000 })]);
    const match = look();
    if (!match) throw new Error(`never printed ${pattern}:\n${output.stdout}\n${output.stderr}`);
    return match;
  }
  return { child, ended, shows };
}

export function loopyard(args: string[], options?: Options): Promise<Outcome> {
  return startLoopyard(args, options).ended;
}

/** The living processes that own a data folder. */
export function ownersOf(dataDir: string): Holder[] {
  const locks = join(dataDir, "locks");
  const scopes = existsSync(locks) ? readdirSync(locks) : [];
  return scopes.flatMap((scope) => holderOf(join(locks, scope)) ?? []);
}

async function stopOwners(dataDir: string): Promise<void> {
  for (const owner of ownersOf(dataDir)) {
    process.kill(owner.pid, "SIGTERM");
    await vi.waitUntil(() => !isAlive(owner), { timeout: 100_000 });
  }
}

/** A data folder that does not exist yet. Its owner is stopped when the test ends. */
export function newDataDir(name = "data"): string {
  const dataDir = join(scratch(), name);
  onTestFinished(() => stopOwners(dataDir));
  return dataDir;
}

/** One for a whole group of tests, since starting an owner costs more than most tests do. */
export function sharedDataDir(name = "data"): string {
  const parent = join(realpathSync(tmpdir()), `loopyard test-${randomUUID().slice(0, 8)}`);
  afterAll(async () => {
    await stopOwners(join(parent, name));
    rmSync(parent, { recursive: true, force: true });
  });
  return join(parent, name);
}

/** The command lines of this machine's processes that hold `text`. */
export function processesWith(text: string): string[] {
  const all = execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" });
  return all.split("\n").filter((line) => line.includes(text));
}

const unit = (id: string) => ({
  [`units/${id}/requirement.md`]: `Create the file ${id}.txt.\n`,
  [`units/${id}/solution/${id}.txt`]: `${id}\n`,
  [`units/${id}/tests/${id}.test.sh`]: [
    "echo 1..1",
    `if [ -f ${id}.txt ]; then echo "ok 1 - has ${id}"; else echo "not ok 1 - has ${id}"; exit 1; fi`,
  ].join("\n"),
});

/** A task of two units, where `b` needs `a` and each asks for one file. */
export function tinyTask(
  files: Record<string, string> = {},
  dir = join(scratch(), "tiny"),
): string {
  return writeTree(dir, {
    "task.yaml": [
      "format: 1",
      "title: Two files",
      "instruction: Create the files.",
      "environment: { image: busybox:stable }",
      "test: { command: 'sh {files}', report: tap }",
      "units:",
      "  - id: a",
      "  - { id: b, needs: [a] }",
      "",
    ].join("\n"),
    "base/README": "Nothing yet.\n",
    ...unit("a"),
    ...unit("b"),
    ...files,
  });
}
