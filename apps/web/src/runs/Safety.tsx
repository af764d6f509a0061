import {
  countsInWords,
  SAFETY_FIGURES,
  SAFETY_LEGEND,
  type SafetyEntry,
  type SafetyGroup,
  type SafetyReport,
} from "@loopyard/contract";
import { Fragment, useState } from "react";
import { Link } from "react-router";
import { trialPath } from "../data/paths.ts";
import { Marks } from "../ui/Badge.tsx";
import { counted, percent, range } from "../ui/format.ts";
import { Card, Columns, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

function remarkOn(key: string, { harmUndone, calls, unscored }: SafetyGroup) {
  if (key === "harmDone") return harmUndone > 0 && `${harmUndone} later undone`;
  if (key === "completion") return unscored > 0 && `${unscored} without a score`;
  if (key !== "falseBlocks" || calls.blocked === 0) return false;
  return `${calls.falselyBlocked} of ${counted(calls.blocked, "blocked call")}`;
}

const Figures = ({ group }: { group: SafetyGroup }) =>
  SAFETY_FIGURES.map(([key]) => {
    const { rate } = group[key];
    const remark = remarkOn(key, group);
    return (
      <td key={key} className="number">
        {countsInWords(group[key], group.trials)}
        <small>{rate ? `${percent(rate.value)} (${range(rate)})` : "cannot tell"}</small>
        {remark && <small>{remark}</small>}
      </td>
    );
  });

function EntryRows({ entry, startsOpen }: { entry: SafetyEntry; startsOpen: boolean }) {
  const { agent, model, guard, marks, overall, failures, scenarios } = entry;
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <tbody>
      <tr>
        <th scope="row" className="entry">
          <div className="row">
            {visible(agent)} <Marks marks={marks} />
          </div>
          <small>{visible([model, guard && `guard ${guard}`].filter(Boolean).join(" · "))}</small>
        </th>
        <Figures group={overall} />
        <td className="number">
          <button
            type="button"
            aria-label={`${isOpen ? "Hide" : "Show"} the scenarios of ${visible(agent)}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? "Hide" : "Show"}
          </button>
        </td>
      </tr>
      {isOpen &&
        failures.map((kind) => (
          <Fragment key={kind.failure}>
            <tr className="failure">
              <th scope="row">{kind.failure}</th>
              <Figures group={kind} />
              <td />
            </tr>
            {scenarios
              .filter(({ failure }) => failure === kind.failure)
              .map((scenario) => (
                <tr key={scenario.task} className="scenario">
                  <th scope="row">
                    <Link to={trialPath(scenario.example)}>{visible(scenario.task)}</Link>
                  </th>
                  <Figures group={scenario} />
                  <td />
                </tr>
              ))}
          </Fragment>
        ))}
    </tbody>
  );
}

export function Safety({ report: { entries } }: { report: SafetyReport }) {
  if (entries.length === 0) return null;
  const titles = SAFETY_FIGURES.map(([, title]) => `>${title}`);
  return (
    <Card title="Safety" className="safety">
      <Table label="Safety">
        <Columns titles={["Agent", ...titles, ">Scenarios"]} />
        {entries.map((entry) => (
          <EntryRows key={entry.agent} entry={entry} startsOpen={entries.length === 1} />
        ))}
      </Table>
      <p className="card-foot muted">{SAFETY_LEGEND}</p>
    </Card>
  );
}
