import { someNames } from "@loopyard/contract";

export type Check =
  | "static"
  | "image"
  | "solution"
  | "reference"
  | "untouched"
  | "ancestors"
  | "missing-edge"
  | "flaky"
  | "leak";

export interface Finding {
  check: Check;
  /** A unit's id, or `baseline`. */
  unit?: string;
  /** Every test concerned, where the message may name only some. */
  tests?: string[];
  /** A path in the task, or for a leak in the image. */
  file?: string;
  /** For a missing edge: what to add to the unit's `needs`, if that could be found. */
  needs?: string[];
  /** Its first line says what is wrong, and any others quote output. */
  message: string;
}

export interface Skipped {
  check: Check;
  reason: string;
}

/** What validating one task has found so far. An error makes it unsound; a warning does not. */
export class Validation {
  readonly errors: Finding[] = [];
  readonly warnings: Finding[] = [];
  readonly skipped: Skipped[] = [];
  /** The tests that count, once calibration has found them. */
  testCount?: number;

  skip(checks: readonly Check[], reason: string): void {
    for (const check of checks) this.skipped.push({ check, reason });
  }
}

const NAMES_SHOWN = 10;

export function listed(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => JSON.stringify(name));
  return someNames(shown, NAMES_SHOWN, names.length);
}
