// Chooses what a report holds of one trial.
import { diffKey, type ReportedTrial, type Timeline, testsKey } from "@loopyard/contract";
import { MAX_ENTRIES, type TrialPage } from "../viewer/trial-pages.ts";
import { inertJson } from "./page.ts";

export const bytesOf = (value: unknown) => Buffer.byteLength(inertJson(value));

type Sought = { checkpoint: number; unit: string } | { from: number; to: number };

/** Each regression's tests and diff, then the tests of what is not complete at the end. */
function evidenceIn({ units, checkpoints }: Timeline): Sought[] {
  const testsOf = (checkpoint: number, row: number) => ({ checkpoint, unit: units[row]?.id ?? "" });
  const ofRegressions = checkpoints.flatMap(({ checkpoint: to, regressions }, n): Sought[] => {
    const from = regressions.length > 0 ? checkpoints[n - 1]?.checkpoint : undefined;
    const tests = regressions.map(({ unit }) => testsOf(to, unit));
    return from === undefined ? tests : [{ from, to }, ...tests];
  });
  const last = checkpoints.at(-1);
  if (!last) return [];
  const changes = checkpoints.flatMap(({ changes }) => changes);
  const states = new Map(changes.map(({ unit, state }) => [unit, state]));
  const rows = [...units.keys()].filter(
    (row) => states.get(row) !== "complete" && !last.regressions.some(({ unit }) => unit === row),
  );
  // A sealed unit has no results, so those come last.
  rows.sort((a, b) => Number(states.has(b)) - Number(states.has(a)));
  return [...ofRegressions, ...rows.map((row) => testsOf(last.checkpoint, row))];
}

/** The timeline, and as much else as fits into `room` bytes. Half of that is kept for the transcript. */
export async function detailOf(page: TrialPage, timeline: Timeline, room: number) {
  const detail: ReportedTrial = { timeline, transcript: [], tests: {}, diffs: {} };
  let left = room;
  function take(value: unknown, reserve = 0): boolean {
    const bytes = bytesOf(value) + 1;
    if (bytes > left - reserve) return false;
    left -= bytes;
    return true;
  }
  function keep<Value>(into: Record<string, Value>, key: string, value: Value, reserve = 0) {
    const fits = take({ [key]: value }, reserve);
    if (fits) into[key] = value;
    return fits;
  }
  const add = async (sought: Sought, reserve: number) =>
    "unit" in sought
      ? keep(
          detail.tests,
          testsKey(sought.checkpoint, sought.unit),
          await page.tests(sought.checkpoint, sought.unit),
          reserve,
        )
      : keep(
          detail.diffs,
          diffKey(sought.from, sought.to),
          await page.diff(sought.from, sought.to),
          reserve,
        );

  /** Gives back those that found no room. One large diff does not shut out all that follows it. */
  async function addAll(all: Sought[], reserve: number): Promise<Sought[]> {
    const missed: Sought[] = [];
    for (const sought of all) {
      if (missed.length >= 3 || !(await add(sought, reserve))) missed.push(sought);
    }
    return missed;
  }
  async function addTranscript(): Promise<void> {
    const { transcript } = detail;
    while (transcript.length < timeline.entries) {
      const limit = Math.min(MAX_ENTRIES, timeline.entries - transcript.length);
      for (const entry of (await page.transcript(transcript.length, limit)).items) {
        if (!take(entry)) return;
        transcript.push(entry);
      }
    }
  }

  const pipeline = page.pipeline();
  if (pipeline.steps.length > 0 && take({ pipeline }, room / 2)) detail.pipeline = pipeline;
  const missed = await addAll(evidenceIn(timeline), room / 2);
  await addTranscript();
  await addAll(missed, 0);
  return detail;
}
