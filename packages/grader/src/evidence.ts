import { randomUUID } from "node:crypto";
import type { FileEntry, Task } from "@loopyard/contract";
import { hasReport, MAX_REPORT_BYTES, type Report, readReport } from "@loopyard/reports";
import { type CommandResult, quote, type Sandbox } from "@loopyard/sandbox";
import { type Job, mentions } from "./jobs.ts";
import type { Evidence } from "./verdict.ts";

export const LOG_BYTES = 8192;
const REPORT_VARIABLE = "LOOPYARD_REPORT";

export interface TestRun {
  env: Record<string, string>;
  /** See `namesReportFile`. */
  trustsReportFile: boolean;
  signal: AbortSignal;
}

/**
 * Whether the task ever speaks of the report file. If not, and its runner prints a report, then a
 * report file can only be the work of the code under test.
 */
export function namesReportFile(task: Task): boolean {
  const jobs = [task.baseline, ...task.units.map((unit) => unit.tests)].flatMap((job) => job ?? []);
  const namesIt = (file: FileEntry) => mentions(file, REPORT_VARIABLE);
  return (
    jobs.some((job) => job.command.includes(REPORT_VARIABLE) || job.files.some(namesIt)) ||
    task.base.some(namesIt)
  );
}

const asArgument = (path: string) => quote(path.startsWith("-") ? `./${path}` : path);

/** Runs a job's command and reads what it reported. */
export async function gatherEvidence(sandbox: Sandbox, job: Job, run: TestRun): Promise<Evidence> {
  const reportName = `report-${randomUUID()}`;
  const result = await sandbox.exec({
    script: job.command.replaceAll("{files}", () => job.targets.map(asArgument).join(" ")),
    env: {
      ...run.env,
      ...job.env,
      LOOPYARD_UNIT: job.owner,
      [REPORT_VARIABLE]: `${sandbox.paths.scratch}/${reportName}`,
    },
    timeoutMs: job.timeoutMs,
    keepBytes: job.report === "exit-code" ? 2 * LOG_BYTES : MAX_REPORT_BYTES,
    signal: run.signal,
  });
  const { exitCode, stdout } = result;
  const isPrinted =
    job.report === "exit-code" || (!run.trustsReportFile && hasReport(job.report, stdout));
  const written = isPrinted ? stdout : await sandbox.get("scratch", reportName, MAX_REPORT_BYTES);
  const report: Report =
    written === "too-large"
      ? { tests: [], problems: [`the report is over ${MAX_REPORT_BYTES} bytes`] }
      : readReport(job.report, written ?? stdout, { exitCode });
  return {
    report: relativeTo(sandbox, job, report),
    exitCode,
    log: logOf(sandbox, result),
    stdout,
  };
}

/** The end of both streams. It reads the same from any grader. */
export function logOf(
  sandbox: Sandbox,
  { stdout, stderr }: Pick<CommandResult, "stdout" | "stderr">,
): string {
  const tail = Buffer.concat([stdout.subarray(-LOG_BYTES), stderr.subarray(-LOG_BYTES)]);
  return withoutWorkspace(sandbox, tail.toString());
}

function withoutWorkspace({ paths }: Sandbox, text: string): string {
  return text
    .replaceAll(`file://${encodeURI(paths.workspace)}/`, "")
    .replaceAll(`${paths.workspace}/`, "");
}

/** Each local grader has another folder, which must not make other ids. */
function relativeTo(sandbox: Sandbox, job: Job, report: Report): Report {
  const folder = `${sandbox.paths.workspace}/`;
  // Only before a test file's path: a test may well be named after a route such as /app/login.
  const relative = (id: string) =>
    id.includes(folder)
      ? job.files.reduce((text, { path }) => text.replaceAll(folder + path, () => path), id)
      : id;
  return {
    tests: report.tests.map((test) => ({
      ...test,
      id: relative(test.id),
      message: test.message && withoutWorkspace(sandbox, test.message),
    })),
    problems: report.problems.map((problem) => withoutWorkspace(sandbox, problem)),
  };
}
