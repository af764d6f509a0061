import type { Comparison, Difference } from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { client } from "../data/client.ts";
import { Async, Empty, Notice } from "../ui/Async.tsx";
import { Whiskers } from "../ui/Bars.tsx";
import { type Choice, Select } from "../ui/Field.tsx";
import { counted, NONE, points, shortId, turnsApart } from "../ui/format.ts";
import { Card, Columns, Page, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";
import { RunOnly, SuiteSelect, TaskFilters, useBoards } from "./scope.tsx";
import { TaskByTask } from "./TaskByTask.tsx";
import { entryText, protocolText, settlingText } from "./words.ts";

export function ComparePage() {
  const { query, scope, params, change } = useBoards();
  const { a, b } = params;
  const boards = query.data ?? [];
  const comparison = useQuery({
    queryKey: ["compare", a, b, scope],
    queryFn: () => client.board.compare(a ?? "", b ?? "", scope),
    enabled: Boolean(a && b),
  });
  const entries = boards.flatMap(({ rows, protocol }) =>
    rows.map((row): Choice => {
      const parts = [
        row.agent,
        entryText(row),
        ...row.marks,
        boards.length > 1 && protocolText(protocol),
      ];
      return [row.key, parts.filter(Boolean).join(" · ")];
    }),
  );
  const choices: Choice[] = [["", "Choose an entry"], ...entries];
  return (
    <Page title="Compare" lead="Two entries, paired over the tasks on which both have a score.">
      <div className="filters">
        <Select label="A" value={a} choices={choices} onChange={(key) => change({ a: key })} />
        <Select label="B" value={b} choices={choices} onChange={(key) => change({ b: key })} />
        <SuiteSelect />
        <TaskFilters board={boards[0]} />
      </div>
      <RunOnly />
      {a && b ? (
        <Async query={comparison} what="the comparison">
          {(data) => <Compared comparison={data} />}
        </Async>
      ) : (
        <Async query={query} what="the entries">
          {() => (
            <div className="card">
              {entries.length > 1 ? (
                <Empty title="Choose A and B">
                  Or tick two rows of <Link to="/">the leaderboard</Link>.
                </Empty>
              ) : (
                <Empty title="There are not two entries yet">
                  <Link to="/runs/new">Submit a run</Link> with two agents.
                </Empty>
              )}
            </div>
          )}
        </Async>
      )}
    </Page>
  );
}

const valueText = (value: string | null) =>
  visible(value ?? NONE).replace(/\b[\da-f]{64}\b/g, shortId);

function Compared({ comparison }: { comparison: Comparison }) {
  const { a, b, differences } = comparison;
  const marks = [...new Set([...a.marks, ...b.marks])];
  return (
    <>
      {marks.length > 0 && (
        <Notice tone="warn">Read this with care: it holds {marks.join(" and ")} results.</Notice>
      )}
      {comparison.warning && <Notice tone="warn">{visible(comparison.warning)}</Notice>}
      {comparison.turnsSurvived ? (
        <Verdict
          title="Turns survived, A less B"
          difference={comparison.turnsSurvived}
          isInTurns
          {...{ a, b }}
        />
      ) : (
        <div className="halves">
          <Verdict
            title="Resolve rate, A less B"
            difference={comparison.resolveRate}
            {...{ a, b }}
          />
          <Verdict
            title="Tests passing, A less B"
            difference={comparison.testPassRate}
            {...{ a, b }}
          />
        </div>
      )}
      <Card title="What differs in their manifests">
        {differences.length === 0 ? (
          <p className="card-foot">Nothing.</p>
        ) : (
          <Table label="Differences">
            <Columns titles={["Field", "A", "B"]} />
            <tbody>
              {differences.map((difference) => (
                <tr key={difference.field}>
                  <th scope="row">{visible(difference.field)}</th>
                  <td className="wraps">{valueText(difference.a)}</td>
                  <td className="wraps">{valueText(difference.b)}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </Card>
      <TaskByTask comparison={comparison} />
    </>
  );
}

interface VerdictProps extends Pick<Comparison, "a" | "b"> {
  title: string;
  difference: Difference | null;
  isInTurns?: boolean;
}

function Verdict({ title, difference, isInTurns, a, b }: VerdictProps) {
  if (!difference) {
    return (
      <Card title={title}>
        <Empty title="They share no scored task">Run both on the same tasks.</Empty>
      </Card>
    );
  }
  const { value, low, high, tasks, pValue, verdict } = difference;
  const [gap, unit] = isInTurns ? [turnsApart, "turns"] : [points, "points"];
  const sentence = {
    better: `A, ${visible(a.agent)}, is better.`,
    worse: `B, ${visible(b.agent)}, is better.`,
    tie: "The data cannot tell.",
  }[verdict];
  return (
    <Card title={title}>
      <div className="padded stack verdict">
        <p>
          <span className="large">{gap(value)}</span> {unit}{" "}
          <small>
            95%: {gap(low)} to {gap(high)} · {counted(tasks, "task")} · p{" "}
            {pValue < 0.001 ? "< 0.001" : `= ${pValue.toFixed(3)}`}
          </small>
        </p>
        <div>
          <Whiskers
            interval={difference}
            signed
            most={isInTurns ? 1.25 * Math.max(1, -low, high) : 1}
          />
          <div className="row spread" aria-hidden="true">
            <small>B is better</small>
            <small>A is better</small>
          </div>
        </div>
        <p>
          <strong>{sentence}</strong> {verdict === "tie" && settlingText(difference)}
        </p>
      </div>
    </Card>
  );
}
