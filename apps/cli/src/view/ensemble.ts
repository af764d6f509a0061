import {
  type Coincidence,
  casesText,
  chanceText,
  type Ensemble,
  type EnsembleStats,
  tripleAdvice,
  VERDICT_TEXTS,
  zText,
} from "@loopyard/contract";
import { colors } from "./output.ts";
import { explainMarks } from "./scores.ts";
import { count, indent, safeLine, someOf, table } from "./text.ts";

/** Past this many versions, a row of the matrix no longer fits a terminal. */
const MAX_MATRIX = 12;

export const section = (title: string, ...lines: string[]) =>
  lines.some(Boolean) ? `${colors.bold(title)}\n${indent(lines.filter(Boolean).join("\n"))}` : "";

export const paragraphs = (...parts: string[]) => parts.filter(Boolean).join("\n\n");

function coincidences(verdict: Coincidence["verdict"], rows: [string, Coincidence][]): string {
  const cells = rows.map(([name, row]) => [
    name,
    ...[row.cases, row.coincident, row.expected].map(casesText),
    zText(row),
    chanceText(row.pValue),
  ]);
  const head = ["", "ALL", "COINCIDENT", "IF INDEPENDENT", "Z", "CHANCE OF SO MANY"];
  return section("Failed by two or more", table(head, cells), VERDICT_TEXTS[verdict]);
}

function voting(stats: EnsembleStats): string {
  const { meanTriple, diverseTriple: triple } = stats;
  if (meanTriple === null) return "";
  const of = (value: number | null) => casesText(value ?? 0);
  const means = [
    ["one version", of(stats.meanSingle)],
    ["a majority of three", of(meanTriple)],
    ["the best of those three", of(stats.meanBestMember)],
    ["a majority, if independent", of(stats.meanTripleIndependent)],
  ];
  return paragraphs(
    section(
      `Voting, over ${of(stats.triples)} triple${stats.triples === 1 ? "" : "s"}`,
      table(["", "MEAN FAILURES"], means),
      `Triples that never fail: ${of(stats.cleanTriples)}. Beside its best member, the vote is ` +
        `better in ${of(stats.betterThanBest)}, the same in ${of(stats.sameAsBest)} and worse in ${of(stats.worseThanBest)}.`,
    ),
    triple
      ? section(
          "The most diverse triple",
          someOf(triple.members),
          `Its vote fails on ${of(triple.failures)}, and its best member on ${of(triple.bestMember)}. ` +
            `If independent, it would fail on ${of(triple.independent)}.`,
          safeLine(tripleAdvice(stats), 400),
        )
      : "",
  );
}

function clusters(stats: EnsembleStats, nameOf: (number: number) => string): string {
  const lines = stats.clusters.map(({ members, identical, shared, examples }) => {
    const what = identical
      ? `the very same ${casesText(shared)}`
      : `${casesText(shared)} in common`;
    const first = examples.slice(0, 3).map(nameOf).join("; ");
    return `${someOf(members, 8)}\n${colors.dim(`  fail ${what}${first && `, such as ${first}`}`)}`;
  });
  return section("Clusters that fail alike", ...lines);
}

function versions({ versions, correlation }: EnsembleStats): string {
  const figure = (value: number | null) => value?.toFixed(2) ?? "-";
  const fits = versions.length <= MAX_MATRIX;
  const closest = (row: (number | null)[], own: number) => {
    const others = row.map((value, at) => (at === own ? null : value));
    const most = Math.max(...others.filter((value) => value !== null));
    const other = versions[others.indexOf(most)];
    return other ? [safeLine(other.name, 40), figure(most)] : ["-", "-"];
  };
  const rows = versions.map(({ name, failures }, at) => [
    ...[String(at + 1), safeLine(name, 40), casesText(failures)],
    ...(fits ? (correlation[at] ?? []).map(figure) : closest(correlation[at] ?? [], at)),
  ]);
  const more = fits ? versions.map((_, at) => String(at + 1)) : ["MOST LIKE", "CORRELATION"];
  return section("Pairwise correlation", table(["", "VERSION", "FAILURES", ...more], rows));
}

export const describeNotes = (notes: string[]) => notes.map((one) => safeLine(one, 600)).join("\n");

export const describeMembers = ({
  leftOut,
  members,
}: Pick<Ensemble, "leftOut"> & { members: Pick<Ensemble["members"][number], "marks">[] }) =>
  [
    ...leftOut.slice(0, 20).map((one) => safeLine(`Left out: ${one.name}, as ${one.reason}.`)),
    ...(leftOut.length > 20 ? [`And ${leftOut.length - 20} more, which --json lists.`] : []),
    ...explainMarks([...new Set(members.flatMap(({ marks }) => marks))]),
  ].join("\n");

export function describeStats(stats: EnsembleStats): string {
  return paragraphs(
    `${count(stats.versions.length, "version")}, with a mean of ${casesText(stats.meanSingle)} failures.`,
    coincidences(stats.verdict, [["cases", stats]]),
    voting(stats),
    clusters(stats, (number) => `case ${number}`),
    versions(stats),
    describeNotes(stats.notes),
  );
}

export function describeEnsemble(ensemble: Ensemble): string {
  const tests = new Map(ensemble.tests.map((test) => [test.case, test]));
  const nameOf = (number: number) => {
    const { unit = "", test } = tests.get(number) ?? {};
    return safeLine(`${unit}: ${test ?? "a sealed test"}`, 60);
  };
  return paragraphs(
    `${count(ensemble.members.length, "trial")} of ${safeLine(ensemble.task)}, by the tests of their last grading.`,
    coincidences(ensemble.verdict, [
      ["tests", ensemble],
      ["units", ensemble.byUnit],
    ]),
    voting(ensemble),
    clusters(ensemble, nameOf),
    versions(ensemble),
    describeNotes(ensemble.notes),
    describeMembers(ensemble),
  );
}
