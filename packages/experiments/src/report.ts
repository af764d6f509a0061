import {
  type EffectsEntry,
  type EffectsReport,
  InputError,
  MAX_AGENTS_PER_RUN,
} from "@loopyard/contract";
import { confidenceAmong, mean, rateInterval, type Scores } from "@loopyard/statistics";
import { designOf, type Placed } from "./design.ts";
import { effectOf, misleading, type Scorer, VERDICTS_PER_EFFECT } from "./effect.ts";
import { checkVersions, type Figure, known, type Subject, scoresOf } from "./subjects.ts";
import { warningsOf } from "./warnings.ts";

/** Every pair of them is looked at. */
const MAX_ENTRIES = 2 * MAX_AGENTS_PER_RUN;

/** An entry is in a pair for every factor. */
function remembering(): Scorer {
  const kept = new Map<Subject, Partial<Record<Figure, Scores>>>();
  return (subject, figure) => {
    const own = kept.get(subject) ?? {};
    own[figure] ??= scoresOf(subject, figure);
    kept.set(subject, own);
    return own[figure];
  };
}

function describe(entry: Placed, scorer: Scorer): EffectsEntry {
  const { name, levels, observations, leftOut } = entry;
  const rate = (figure: Figure) => rateInterval([...scorer(entry, figure).values()]);
  const outlay = (figure: Figure) => known(mean([...scorer(entry, figure).values()]));
  const counted = observations.length;
  return {
    name,
    levels,
    trials: { counted, all: Object.values(leftOut).reduce((sum, count) => sum + count, counted) },
    resolveRate: rate("resolved"),
    testPassRate: rate("testPassRate"),
    stages: {
      found: rate("found"),
      wrote: rate("wrote"),
      verified: rate("verified"),
      kept: rate("kept"),
    },
    costUsd: outlay("costUsd"),
    tokens: outlay("tokens"),
    timeMs: outlay("timeMs"),
  };
}

/** Throws an `InputError` if a task's trials are of more than one version. */
export function reportEffects(subjects: readonly Subject[]): Omit<EffectsReport, "runs"> {
  if (subjects.length > MAX_ENTRIES) {
    throw new InputError(`those runs have ${subjects.length} entries; the limit is ${MAX_ENTRIES}`);
  }
  checkVersions(subjects);
  const design = designOf(subjects);
  const { entries, contrasts } = design;
  const scorer = remembering();
  const verdicts = contrasts.length * VERDICTS_PER_EFFECT;
  const effects = contrasts.map((contrast) => effectOf(contrast, verdicts, scorer));
  return {
    design: design.kind,
    tasks: new Set(entries.flatMap((entry) => [...scorer(entry, "resolved").keys()])).size,
    confidence: confidenceAmong(verdicts),
    effects,
    entries: entries.map((entry) => describe(entry, scorer)),
    warnings: [
      ...warningsOf(design),
      ...contrasts.flatMap((contrast, at) => misleading(contrast, effects[at], scorer) ?? []),
    ],
  };
}
