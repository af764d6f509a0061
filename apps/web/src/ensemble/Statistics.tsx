import {
  type Coincidence,
  casesText,
  chanceText,
  type EnsembleStats,
  tripleAdvice,
  VERDICT_TEXTS,
  zText,
} from "@loopyard/contract";
import type { ReactNode } from "react";
import { Empty } from "../ui/Async.tsx";
import { counted, NONE, number } from "../ui/format.ts";
import { Card, Columns, Facts, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";
import { HeatMap } from "./HeatMap.tsx";

/** How a version's name is shown. */
type NameOf = (name: string) => ReactNode;

interface StatisticsProps {
  stats: EnsembleStats;
  /** Each way of counting cases, with its title. */
  counts: [string, Coincidence][];
  nameOf: NameOf;
  caseOf?(number: number): string;
}

const figure = (value: number | null) => (value === null ? NONE : casesText(value));

const Names = ({ names, nameOf }: { names: string[]; nameOf: NameOf }) => (
  <ul className="names">
    {[...names.entries()].map(([at, name]) => (
      <li key={at}>{nameOf(name)}</li>
    ))}
  </ul>
);

const Coincidences = ({ stats, counts }: StatisticsProps) => (
  <Card title="Failed by two or more" aside={<strong>{VERDICT_TEXTS[stats.verdict]}</strong>}>
    <Table label="Coincident failures">
      <Columns
        titles={["Counting", ">All", ">Coincident", ">If independent", ">z", ">Chance of so many"]}
      />
      <tbody>
        {counts.map(([title, row]) => (
          <tr key={title}>
            <th scope="row">{title}</th>
            <td className="number">{number(row.cases)}</td>
            <td className="number">{number(row.coincident)}</td>
            <td className="number">{casesText(row.expected)}</td>
            <td className="number">{zText(row)}</td>
            <td className="number">{chanceText(row.pValue)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  </Card>
);

const Voting = ({ stats }: StatisticsProps) => (
  <Card
    title="A majority of three"
    aside={<span className="muted">Over {counted(stats.triples, "triple")}</span>}
  >
    <Facts
      facts={[
        ["Mean failures of one version", figure(stats.meanSingle)],
        ["Of a majority of three", figure(stats.meanTriple)],
        ["Of the best of those three", figure(stats.meanBestMember)],
        ["Of a majority, if independent", figure(stats.meanTripleIndependent)],
        ["Triples that never fail", figure(stats.cleanTriples)],
        ["Better than their best member", figure(stats.betterThanBest)],
        ["The same", figure(stats.sameAsBest)],
        ["Worse", figure(stats.worseThanBest)],
      ]}
    />
  </Card>
);

function Triple({ stats, nameOf }: StatisticsProps) {
  const { diverseTriple: triple } = stats;
  return (
    <Card title="The most diverse triple">
      {triple ? (
        <>
          <div className="inset">
            <Names names={triple.members} nameOf={nameOf} />
          </div>
          <Facts
            facts={[
              ["Failures of its vote", figure(triple.failures)],
              ["Of its best member", figure(triple.bestMember)],
              ["If independent", figure(triple.independent)],
            ]}
          />
          <p className="card-foot">{visible(tripleAdvice(stats))}</p>
        </>
      ) : (
        <Empty title="Cannot tell">No version fails, so none differs from another.</Empty>
      )}
    </Card>
  );
}

const Clusters = ({ stats: { clusters }, nameOf, caseOf }: StatisticsProps) => (
  <Card title="Clusters that fail alike">
    {clusters.length === 0 && (
      <Empty title="No cluster">No two versions have a correlation of 0.5 or more.</Empty>
    )}
    {[...clusters.entries()].map(([at, { members, identical, shared, examples }]) => (
      <div key={at} className="inset">
        <Names names={members} nameOf={nameOf} />
        <p className="muted">
          They fail {identical ? `the very same ${number(shared)}` : `${number(shared)} in common`}
          {caseOf &&
            shared > 0 &&
            `, such as ${visible(examples.slice(0, 3).map(caseOf).join("; "))}`}
        </p>
      </div>
    ))}
  </Card>
);

export const Statistics = (props: StatisticsProps) => (
  <>
    <Coincidences {...props} />
    {props.stats.triples > 0 && (
      <div className="ensemble-pair">
        <Voting {...props} />
        <Triple {...props} />
      </div>
    )}
    <HeatMap stats={props.stats} nameOf={props.nameOf} />
    <Clusters {...props} />
  </>
);
