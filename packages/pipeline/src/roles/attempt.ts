import { describeVerdict, type GateVerdict } from "@loopyard/contract";
import type { Snapshot } from "@loopyard/loops";
import { brokenTests, listOfTests } from "../gate/words.ts";
import { refusalOf } from "./controls.ts";
import { type Crew, describeBreach } from "./crew.ts";
import type { Reproduction } from "./reproduction.ts";

export interface Failure {
  /** For the trace. It names no file and no test. */
  why: string;
  /** For the next roles. */
  details: string;
}

/** What the checks made of the workspace as the coder left it. */
export interface Attempt {
  snapshot: Snapshot;
  /** Absent when a control refused the patch first. */
  verdict?: GateVerdict;
  /** It is within the limits and breaks nothing, whether or not it is finished. */
  mayBeKept: boolean;
  failure?: Failure;
}

/** The engine's checks, which no role can overrule: the patch's limits, the gate, the reproduction. */
export async function checkAttempt(
  crew: Crew,
  start: Snapshot,
  reproduction?: Reproduction,
): Promise<Attempt> {
  const { round } = crew;
  const snapshot = await round.snapshot();
  const changes = await round.changes(null, snapshot);
  const refusal = await refusalOf(changes, () => round.diff(null, snapshot), crew.limits);
  if (refusal) {
    await crew.report("coder", refusal, snapshot);
    const why = refusal.what.replace(/^The/, "the");
    return { snapshot, mayBeKept: false, failure: { why, details: describeBreach(refusal) } };
  }
  const verdict = await round.gate(start, snapshot);
  if (verdict.outcome === "broken") {
    return {
      snapshot,
      verdict,
      mayBeKept: false,
      failure: { why: describeVerdict(verdict), details: brokenTests(verdict) },
    };
  }
  const safe = { snapshot, verdict, mayBeKept: true };
  const failing = reproduction?.failingIn(await round.test(snapshot)) ?? [];
  if (failing.length > 0) {
    const details = `The reproducer's tests do not pass yet:\n${listOfTests(failing)}`;
    return { ...safe, failure: { why: "the reproducer's tests do not pass", details } };
  }
  if (changes.length > 0) return safe;
  return {
    ...safe,
    failure: { why: "the coder changed nothing", details: "No file has been changed." },
  };
}

/** Tells when attempts go round in a circle: the same files, or the same failure, once more. */
export class Progress {
  private readonly seen = new Set<string>();

  isStuck({ hash }: Snapshot, { details }: Failure): boolean {
    const isRepeat = this.seen.has(hash) || this.seen.has(details);
    this.seen.add(hash).add(details);
    return isRepeat;
  }
}
