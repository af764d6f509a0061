import { type Coincidence, type EnsembleStats, someNames } from "@loopyard/contract";
import { coincidenceOf } from "./coincidence.ts";
import type { FailureSets } from "./failure-sets.ts";
import { clustersOf, correlationOf } from "./likeness.ts";
import { Overlaps } from "./overlaps.ts";
import { tripleFigures } from "./triples.ts";

/** For a note or an error. */
export const fewNames = (names: readonly string[]) => someNames(names, 5);

/** Why a figure is missing, or should be read with care. */
function* notesOn({ cases, versions }: FailureSets, { z, zIsSound, verdict }: Coincidence) {
  const failing = versions.filter(({ failures }) => failures.length > 0);
  const hopeless = failing.filter(({ failures }) => failures.length === cases);
  if (cases === 0) yield "There is no case to compare them on.";
  else if (failing.length === 0) yield "No version fails any case: harder cases are needed.";
  else if (failing.length === 1) yield "Only one version ever fails, so no failures can coincide.";
  if (hopeless.length > 0) {
    const names = fewNames(hopeless.map(({ name }) => name));
    const effect =
      hopeless.length > 1
        ? "Every case is then coincident, whatever the others do; leave them out."
        : "It has no correlation, and makes every failure of another coincident.";
    yield `Every case is failed by ${names}. ${effect}`;
  }
  if (z !== null && !zIsSound) {
    yield "z needs 10 cases expected to be coincident, and 10 not. Read the exact chance instead.";
  }
  if (verdict === "together" && (z ?? 0) < 0) {
    yield "Fewer cases than expected are coincident, because the failures pile up on the same ones.";
  }
  if (versions.length < 3) yield "Two versions make no triple, so nothing is said of voting.";
}

/** All the statistics of two or more versions. */
export function statsOf(sets: FailureSets): EnsembleStats {
  const { cases, versions, notes = [] } = sets;
  const sizes = versions.map(({ failures }) => failures.length);
  const overlaps = new Overlaps(versions.map(({ failures }) => failures));
  const coincidence = coincidenceOf(cases, sizes, overlaps);
  const correlation = correlationOf(sets, overlaps);
  return {
    ...coincidence,
    meanSingle: sizes.reduce((sum, size) => sum + size, 0) / sizes.length,
    ...tripleFigures(sets, overlaps),
    versions: versions.map(({ name, failures }) => ({ name, failures: failures.length })),
    clusters: clustersOf(sets, correlation),
    correlation,
    notes: [...notes, ...notesOn(sets, coincidence)],
  };
}
