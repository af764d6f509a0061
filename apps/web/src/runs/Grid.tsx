import type { GridCell, RunGrid } from "@loopyard/contract";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { trialPath } from "../data/paths.ts";
import { LOOKS, Marks, trialStatusOf } from "../ui/Badge.tsx";
import { countsText, totalOfCounts } from "../ui/Bars.tsx";
import { number } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Card, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

const KEY = ["resolved", "unresolved", "errored", "running", "queued", "cancelled"] as const;

interface GridProps {
  grid: Pick<RunGrid, "agents" | "items">;
  /** Where a task's trials are compared. A saved report has no such page. */
  ensembleOf?(task: string): string;
  children?: ReactNode;
}

export function Grid({ grid: { agents, items }, ensembleOf, children }: GridProps) {
  const legend = (
    <ul className="legend bare">
      {KEY.map((status) => (
        <li key={status}>
          <span className={`swatch ${LOOKS[status].tone}`}>
            <Icon name={LOOKS[status].icon} />
          </span>
          {status}
        </li>
      ))}
    </ul>
  );
  return (
    <Card title="Tasks × agents" className="grid" aside={legend}>
      <Table label="Trials">
        <thead>
          <tr>
            <th scope="col">Task</th>
            {[...agents.entries()].map(([nth, { name, simulated }]) => (
              <th key={nth} scope="col">
                {visible(name)} {simulated && <Marks marks={["simulated"]} />}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...items.entries()].map(([row, { task, cells }]) => (
            <tr key={row}>
              <th scope="row">
                {task}
                {ensembleOf && cells.reduce((sum, { counts }) => sum + counts.scored, 0) > 1 && (
                  <Link to={ensembleOf(task)} className="aside" aria-label={`Ensemble of ${task}`}>
                    Ensemble
                  </Link>
                )}
              </th>
              {[...cells.entries()].map(([nth, cell]) => (
                <Cell
                  key={nth}
                  cell={cell}
                  name={`${visible(agents[nth]?.name ?? "")} on ${task}`}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {children}
    </Card>
  );
}

function Cell({ cell: { trials, counts, resolved }, name }: { cell: GridCell; name: string }) {
  const isRoomy = trials.length <= 3;
  return (
    <td>
      <div className="row tight attempts">
        {trials.map((trial) => {
          const status = trialStatusOf(trial);
          const { units, faultOwner, voided } = trial;
          const detail = faultOwner ?? (units ? `${units.complete}/${units.total}` : undefined);
          const said = faultOwner
            ? ` by a fault of the ${faultOwner}`
            : detail
              ? `, ${detail} units`
              : "";
          const label = `${name}, attempt ${trial.attempt}: ${status}${said}${voided ? ", voided" : ""}`;
          return (
            <Link
              key={trial.id}
              to={trialPath(trial.id)}
              className={`chip ${LOOKS[status].tone}`}
              aria-label={label}
              title={label}
            >
              <Icon name={LOOKS[status].icon} />
              {voided ? "voided" : isRoomy && detail}
            </Link>
          );
        })}
      </div>
      {totalOfCounts(counts) > trials.length && (
        <small>
          In all, {countsText(counts)}; {number(resolved)} resolved
        </small>
      )}
    </td>
  );
}
