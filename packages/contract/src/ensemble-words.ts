// How the command and the web app both put an ensemble's figures.
import type { Coincidence, EnsembleStats, Silence } from "./ensembles.ts";

const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** A count or a mean of cases. A small one keeps two digits, and never shows as 0. */
export const casesText = (value: number) =>
  value > 0 && value < 0.1 ? value.toPrecision(2) : plain.format(value);

export function chanceText(chance: number | null): string {
  if (chance === null) return "cannot tell";
  if (chance < 1e-300) return "below 1e-300";
  return chance < 0.001 ? chance.toExponential(1) : chance.toPrecision(2);
}

export const zText = ({ z, zIsSound }: Coincidence) =>
  z === null || !zIsSound ? "cannot tell" : z.toFixed(2);

export const VERDICT_TEXTS: Record<Coincidence["verdict"], string> = {
  together: "They fail together more often than independent versions would.",
  apart: "They fail together less often than independent versions would.",
  "cannot tell": "Cannot tell whether they fail independently.",
};

export const SILENCE_TEXTS: Record<Silence, string> = {
  crashed: "crashed",
  timedOut: "timed out",
  tooLong: "too long",
  notRun: "not run",
};

/** Whether the suggested triple is worth three programs. */
export function tripleAdvice({ diverseTriple, versions }: EnsembleStats): string {
  if (!diverseTriple) return "";
  const best = versions.reduce((one, other) => (other.failures < one.failures ? other : one));
  const alone = `${best.name}, which fails on ${casesText(best.failures)}`;
  return diverseTriple.failures < best.failures
    ? `It beats the best single version, ${alone}. It was picked on these cases, so check it on others.`
    : `No triple beats the best single version, ${alone}.`;
}
