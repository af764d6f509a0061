import { createReadStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ConnectionError, InputError, messageOf } from "@loopyard/contract";
import { openService, type ServiceFlags, serviceWith } from "../service.ts";
import { stopSignal } from "../signals.ts";
import { note, type OutputFlags, printResult } from "../view/output.ts";
import { headline } from "../view/scores.ts";
import { bytesText } from "../view/size.ts";
import { count, safeLine } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;
type ExportFlags = Flags & {
  out?: string;
  html?: boolean;
  includeHidden?: boolean;
  loopsbench?: boolean;
  agent?: string;
};
type Archive = AsyncIterable<Uint8Array>;

const REASONS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
};

const refusing = (place: string) => (error: NodeJS.ErrnoException) => {
  throw new InputError([{ place, message: REASONS[error.code ?? ""] ?? messageOf(error) }]);
};

/** The file appears whole or not at all, and for this user alone if it holds hidden tests. */
async function saveAs(file: string, archive: Archive, holdsHidden: boolean): Promise<number> {
  const draft = `${file}.${process.pid}.part`;
  const handle = await open(draft, "wx", holdsHidden ? 0o600 : 0o666).catch(refusing(file));
  try {
    const sink = handle.createWriteStream({ flush: true });
    await pipeline(archive, sink, { signal: stopSignal() });
    await rename(draft, file);
    return sink.bytesWritten;
  } finally {
    await rm(draft, { force: true });
  }
}

async function checkTarget(file: string, { json, html }: ExportFlags): Promise<void> {
  if (file === "-") {
    if (json) throw new InputError("give --json or --out -, not both");
    const what = html ? "a web page" : "an archive";
    if (process.stdout.isTTY) throw new InputError(`--out - would print ${what} to a terminal`);
  } else if ((await stat(file).catch(() => undefined))?.isFile() === false) {
    throw new InputError([{ place: file, message: "is there, and is not a plain file" }]);
  }
}

const savedText = (file: string, bytes: number) =>
  `Saved ${safeLine(file, 1000)} (${bytesText(bytes)}).`;

function describeContents({ html, includeHidden }: ExportFlags, holdsHidden: boolean): string {
  if (!html) return "It holds the hidden tests and the solutions of the run's tasks.";
  if (holdsHidden) return "It may quote hidden tests and solutions, so do not publish it.";
  const more = includeHidden
    ? "--include-hidden added nothing, since you are neither an admin nor a task's author."
    : "--include-hidden adds them.";
  return `It holds only what any viewer may see: no tests' messages and no solutions. ${more}`;
}

async function exportResults(id: string, flags: ExportFlags): Promise<void> {
  const file = flags.out ?? "results.json";
  if (file !== "-") await checkTarget(file, flags);
  const results = await serviceWith("run", id, flags).client.storage.loopsbenchResults(
    id,
    flags.agent,
  );
  const text = `${JSON.stringify(results, null, 2)}\n`;
  if (file === "-") printResult({ json: true }, results, () => text);
  else {
    const bytes = await saveAs(file, Readable.from([Buffer.from(text)]), false);
    printResult(flags, { id, file, bytes }, () => savedText(file, bytes));
  }
  const { unscored } = results.loopyard;
  if (unscored > 0)
    note(`Its accuracy counts ${count(unscored, "trial")} without a score as unresolved.`);
}

export async function exportRun(id: string, flags: ExportFlags): Promise<void> {
  const { html, includeHidden = false } = flags;
  if (flags.loopsbench) return exportResults(id, flags);
  if (flags.agent) throw new InputError("--agent needs --loopsbench");
  if (includeHidden && !html) {
    throw new InputError("--include-hidden needs --html; an archive always holds what is hidden");
  }
  const { client } = serviceWith("run", id, flags);
  const file = flags.out ?? `${encodeURIComponent(id)}.${html ? "html" : "tgz"}`;
  await checkTarget(file, flags);
  let hasBegun = false;
  const save = async (archive: Archive, holdsHidden = true) => {
    hasBegun = true;
    if (file !== "-") return { bytes: await saveAs(file, archive, holdsHidden), holdsHidden };
    await pipeline(archive, process.stdout, { end: false });
    return { holdsHidden };
  };
  const saving = html
    ? client.viewer.report(id, includeHidden, save)
    : client.storage.exportRun(id, save);
  const { bytes, holdsHidden } = await saving.catch((error) => {
    if (!hasBegun || !(error instanceof ConnectionError)) throw error;
    throw new Error("the export broke off; if the server is up, its log has the cause");
  });
  if (bytes !== undefined) {
    printResult(flags, { id, file, bytes, holdsHidden }, () => savedText(file, bytes));
  }
  if (!flags.json) note(describeContents(flags, holdsHidden));
}

export async function importRun(file: string, flags: Flags): Promise<void> {
  const found = await stat(file).catch(refusing(file));
  if (!found.isFile()) throw new InputError([{ place: file, message: "is not a plain file" }]);
  await (await open(file).catch(refusing(file))).close();
  const { client, commandFor } = openService(flags);
  const archive = { [Symbol.asyncIterator]: () => createReadStream(file)[Symbol.asyncIterator]() };
  const run = await client.storage.importRun(archive, found.size);
  printResult(flags, flags.json ? await client.withAllTrials(run) : run, () => headline(run));
  if (!run.created) note("This run was here already, and nothing has changed.");
  if (!flags.json) note(`Its scores: ${commandFor(`runs show ${run.id}`)}`);
}
