// npm itself downloads, so that its registry, login, proxy and CA settings all apply.
import { execFile } from "node:child_process";
import { open, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Fault } from "@loopyard/contract";

const DOWNLOAD_TIMEOUT_MS = 30 * 60_000;
const FLAGS = ["--ignore-scripts", "--json", "--no-dry-run", "--no-update-notifier"];
const GZIP_MARK = Buffer.from([0x1f, 0x8b]);

function failure(spec: string, error: NodeJS.ErrnoException, stdout: string): Fault {
  if (error.code === "ENOENT") {
    return new Fault("infrastructure", `The worker needs npm on its PATH to fetch ${spec}`);
  }
  let said: { code?: string; summary?: string } = {};
  try {
    said = JSON.parse(stdout).error ?? {};
  } catch {
    // Killed before it could say anything.
  }
  if (said.code === "ETARGET" || said.code === "E404") {
    return new Fault("task", `npm's registry has no ${spec}: check the agent's version`);
  }
  return new Fault("infrastructure", `Could not fetch ${spec}: ${said.summary ?? error.message}`);
}

/** The gzipped files at any depth of a folder. */
async function archivesIn(folder: string): Promise<string[]> {
  const archives: string[] = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(2), 0, 2).finally(() => file.close());
    if (buffer.equals(GZIP_MARK)) archives.push(path);
  }
  return archives;
}

/** Saves a package's archive in an empty folder. npm checks it against the registry's hash. */
export async function download(spec: string, folder: string, signal: AbortSignal): Promise<string> {
  const options = { cwd: folder, signal, timeout: DOWNLOAD_TIMEOUT_MS, maxBuffer: 2 ** 26 };
  const npm = (...args: string[]) =>
    new Promise<void>((resolve, reject) => {
      execFile("npm", [...args, ...FLAGS, "--cache=npm-cache"], options, (error, stdout) => {
        if (!error) resolve();
        else reject(signal.aborted ? signal.reason : failure(spec, error as Error, stdout));
      });
    });
  // Without this, npm would read the settings of whichever project the cache lies in.
  await writeFile(join(folder, "package.json"), "{}");

  // This takes half the work of `npm pack`, which also unpacks the archive in memory to list it.
  await npm("cache", "add", spec);
  const [cached, another] = await archivesIn(folder);
  if (cached && !another) return cached;

  // A registry may forbid npm to keep what it sends.
  await npm("pack", spec, "--pack-destination=.");
  const archive = (await readdir(folder)).find((name) => name.endsWith(".tgz"));
  if (!archive) throw new Fault("infrastructure", `npm saved no archive of ${spec}`);
  return join(folder, archive);
}
