import { type RunGrid, shortened } from "@loopyard/contract";
import { Link } from "react-router";
import { trialPath } from "../data/paths.ts";
import { counted } from "../ui/format.ts";
import { Card, Columns, Table } from "../ui/Page.tsx";
import { readable } from "../ui/text.ts";

const REMEDIES = {
  provider: "Check the key and its limits, then retry.",
  task: "Mend the task, then submit it again.",
  infrastructure: "Check the workers, then retry.",
};

export function Faults({ faults }: Pick<RunGrid, "faults">) {
  const owners = faults.filter(({ trials }) => trials > 0);
  if (owners.length === 0) return null;
  return (
    <Card
      title="Faults by owner"
      aside={<span className="muted">These lower coverage, never a score</span>}
    >
      <Table label="Faults">
        <Columns titles={["Owner", "Commonest messages"]} />
        <tbody>
          {owners.map(({ owner, trials, examples }) => (
            <tr key={owner}>
              <th scope="row" className="entry">
                <div>
                  {owner}: {counted(trials, "trial")}
                </div>
                <small>{REMEDIES[owner]}</small>
              </th>
              <td className="wraps">
                {examples.map((example) => (
                  <p key={example.trial}>
                    <Link to={trialPath(example.trial)}>{counted(example.trials, "trial")}</Link>:{" "}
                    {readable(shortened(example.message, 300))}
                  </p>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
