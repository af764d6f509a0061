import { messageOf, type ReportFormat } from "@loopyard/contract";
import { ctrf } from "./ctrf.ts";
import { readExitCode } from "./exit-code.ts";
import { goJson } from "./go-json.ts";
import { junit } from "./junit.ts";
import { pytest } from "./pytest.ts";
import { type Dialect, type Report, ReportBuilder, shorten } from "./report.ts";
import { tap } from "./tap.ts";
import { toText } from "./text.ts";

export const MAX_REPORT_BYTES = 64 * 1024 * 1024;

const DIALECTS: Record<Exclude<ReportFormat, "exit-code">, Dialect> = {
  tap,
  junit,
  ctrf,
  "go-json": goJson,
  pytest,
};

/**
 * What a report says, and never an exception. Only `exit-code` looks at `exitCode`: whether another
 * report agrees with the exit status is for the grader to judge.
 */
export function readReport(
  format: ReportFormat,
  content: Uint8Array | string,
  { exitCode }: { exitCode?: number | null } = {},
): Report {
  if (format === "exit-code") return readExitCode(exitCode);
  try {
    // Reading only the start could miss the failure that overrules an earlier pass.
    if (isTooLarge(content)) return unreadable("The report is larger than 64 MiB");
    const text = toText(content);
    if (text.trim() === "") return unreadable("The report is empty");
    if (!DIALECTS[format].recognises(text)) {
      return unreadable(`No ${format} report was found in: ${text.trimStart()}`);
    }
    const report = new ReportBuilder();
    DIALECTS[format].read(text, report);
    return report.finish();
  } catch (error) {
    return unreadable(`The ${format} report cannot be read: ${messageOf(error)}`);
  }
}

/** Whether the content looks like this dialect at all, whole or not. */
export function hasReport(format: ReportFormat, content: Uint8Array | string): boolean {
  if (format === "exit-code") return true;
  const start =
    typeof content === "string"
      ? content.slice(0, MAX_REPORT_BYTES)
      : content.subarray(0, MAX_REPORT_BYTES);
  return DIALECTS[format].recognises(toText(start));
}

function isTooLarge(content: Uint8Array | string): boolean {
  return Buffer.byteLength(content) > MAX_REPORT_BYTES;
}

function unreadable(problem: string): Report {
  return { tests: [], problems: [shorten(problem)] };
}
