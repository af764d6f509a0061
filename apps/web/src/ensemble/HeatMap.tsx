import type { EnsembleStats } from "@loopyard/contract";
import type { ReactNode } from "react";
import { NONE, number } from "../ui/format.ts";
import { Card, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

/** With more versions, a cell has no room for its figure. */
const MAX_ROOMY = 16;
/** Of the full colour, so that the figure on it can be read in both themes. */
const STRONGEST = 45;

const shadeOf = (value: number | null) =>
  value === null
    ? undefined
    : `color-mix(in srgb, var(${value > 0 ? "--bad" : "--accent"}) ${Math.round(Math.abs(value) * STRONGEST)}%, var(--surface))`;

/** Each cluster's members side by side, so that it shows as a block. */
function orderOf({ versions, clusters }: EnsembleStats) {
  const clusterOf = new Map(
    clusters.flatMap(({ members }, at) => members.map((name) => [name, at])),
  );
  const rank = (name: string) => clusterOf.get(name) ?? clusters.length;
  return versions
    .map((version, at) => ({ ...version, at }))
    .sort((a, b) => rank(a.name) - rank(b.name));
}

interface HeatMapProps {
  stats: EnsembleStats;
  nameOf(name: string): ReactNode;
}

export function HeatMap({ stats, nameOf }: HeatMapProps) {
  const order = orderOf(stats);
  const isRoomy = order.length <= MAX_ROOMY;
  return (
    <Card title="Pairwise correlation" className={`heat ${isRoomy ? "" : "crowded"}`}>
      <Table label="Correlation">
        <thead>
          <tr>
            <th scope="col">Version</th>
            <th scope="col" className="number">
              Failures
            </th>
            {order.map(({ at, name }, place) => (
              <th key={at} scope="col" className="cell" title={visible(name)}>
                {place + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {order.map((row, place) => (
            <tr key={row.at}>
              <th scope="row">
                <span className="muted">{place + 1}</span> {nameOf(row.name)}
              </th>
              <td className="number">{number(row.failures)}</td>
              {order.map((column) => {
                const value = stats.correlation[row.at]?.[column.at] ?? null;
                const text = value?.toFixed(2).replace("-", "−");
                return (
                  <td
                    key={column.at}
                    className="cell"
                    style={{ background: shadeOf(value) }}
                    title={visible(`${row.name} and ${column.name}: ${text ?? "cannot tell"}`)}
                  >
                    {isRoomy ? (text ?? NONE) : value === null && "·"}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
      <p className="card-foot">
        Red pairs fail on the same cases, and blue ones on different cases. A version that fails no
        case, or every case, has no correlation.
      </p>
    </Card>
  );
}
