import { createHash } from "node:crypto";

export type TestStatus = "passed" | "failed" | "skipped";

export interface ReportedTest {
  id: string;
  status: TestStatus;
  message?: string;
  /** The entry stands for a file or package that gave no tests of its own. */
  wholeFile?: true;
}

export interface Report {
  tests: ReportedTest[];
  problems: string[];
}

export interface Dialect {
  recognises(text: string): boolean;
  read(text: string, report: ReportBuilder): void;
}

const ID_SEPARATOR = " > ";
export const MAX_MESSAGE_CHARS = 500;
const MAX_PROBLEMS = 50;
// A suite's name is repeated in every id below it, so ids can far outgrow the report.
const MAX_ID_CHARS = 128 * 1024 * 1024;
const SEVERITY: Record<TestStatus, number> = { passed: 0, skipped: 1, failed: 2 };

/** Collects what a dialect finds, under the rules that all dialects share. */
export class ReportBuilder {
  readonly #tests = new Map<string, ReportedTest>();
  readonly #problems = new Set<string>();
  #idChars = 0;

  add({ id, status, message, wholeFile }: ReportedTest): void {
    this.#idChars += id.length;
    if (this.#idChars > MAX_ID_CHARS) throw new Error("its test ids are too long in total");
    const key = keyOf(id);
    const earlier = this.#tests.get(key);
    if (earlier && SEVERITY[earlier.status] > SEVERITY[status]) return;
    if (earlier?.status === status && earlier.message) return;
    const short = status === "passed" ? "" : shorten(message ?? "");
    this.#tests.set(key, {
      id,
      status,
      ...(short && { message: short }),
      ...(wholeFile && { wholeFile }),
    });
  }

  problem(what: string, detail?: string): void {
    if (this.#problems.size < MAX_PROBLEMS) {
      this.#problems.add(shorten(detail ? `${what}: ${detail}` : what));
    } else {
      this.#problems.add("Further problems are left out");
    }
  }

  finish(): Report {
    return { tests: [...this.#tests.values()], problems: [...this.#problems] };
  }
}

/** A map key for text of any length. V8 hashes a very long string by its length alone. */
export function keyOf(text: string): string {
  return text.length < 4096 ? text : createHash("sha256").update(text).digest("hex");
}

export function joinId(...parts: (string | undefined)[]): string {
  // Unlike Array.join, this copies nothing until the id is used.
  return parts.reduce<string>((id, part) => {
    if (!part) return id;
    return id ? id + ID_SEPARATOR + part : part;
  }, "");
}

export function shorten(text: string): string {
  const trimmed = text.trim();
  if (trimmed.length <= MAX_MESSAGE_CHARS) return trimmed;
  return `${trimmed.slice(0, MAX_MESSAGE_CHARS - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
