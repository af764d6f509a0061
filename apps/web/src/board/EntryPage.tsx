import type { Board, BoardRow, BoardScope } from "@loopyard/contract";
import { Link, useParams } from "react-router";
import { entryPath, search } from "../data/paths.ts";
import { Async, Empty } from "../ui/Async.tsx";
import { Marks } from "../ui/Badge.tsx";
import { Rate } from "../ui/Bars.tsx";
import {
  compact,
  counted,
  dateTime,
  money,
  NONE,
  number,
  percent,
  points,
  range,
  shortId,
  turns,
  turnsApart,
  turnsRange,
} from "../ui/format.ts";
import { Card, Columns, type Fact, Facts, Headlines, Page, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";
import { BoardTable } from "./BoardTable.tsx";
import { EntryTasks } from "./EntryTasks.tsx";
import { Survival } from "./Survival.tsx";
import { RunOnly, useBoards } from "./scope.tsx";
import {
  entryText,
  isTied,
  nameAmong,
  protocolText,
  scopeText,
  settlingText,
  unscoredText,
} from "./words.ts";

export function EntryPage() {
  const { key } = useParams();
  const { query, scope } = useBoards();
  return (
    <Async query={query} what="the entry">
      {(boards) => {
        const board = boards.find(({ rows }) => rows.some((row) => row.key === key));
        const row = board?.rows.find((one) => one.key === key);
        if (board && row) return <Shown {...{ board, row, scope }} />;
        return (
          <Page title="No such entry">
            <Empty title="It has no trial on these tasks">
              Find it on <Link to="/">the leaderboard</Link> of its suite.
            </Empty>
          </Page>
        );
      }}
    </Async>
  );
}

function headlinesOf({ rows }: Board, row: BoardRow): Fact[] {
  const rate = (label: string, of: BoardRow["resolveRate"]): Fact => [
    label,
    percent(of?.value),
    of && range(of),
  ];
  const mean = row.survival?.turnsSurvived;
  const scores: Fact[] = row.survival
    ? [
        ["Turns survived", turns(mean?.value), mean && turnsRange(mean)],
        rate("Finished", row.resolveRate),
        ["Mean pass fraction", percent(row.means.meanPassFraction)],
      ]
    : [
        rate("Resolved", row.resolveRate),
        rate("Resolved in round 1", row.firstRound.resolveRate),
        rate("Tests passing", row.testPassRate),
      ];
  return [
    ["Rank", row.rank ?? NONE, row.rank === null ? "not ranked" : isTied(rows, row) && "in a tie"],
    ...scores,
    [
      "Cost per trial",
      money(row.means.costUsd),
      Boolean(row.means.tokens) && `${compact(row.means.tokens)} tokens`,
    ],
    [
      "Coverage",
      `${number(row.coverage.scored)} of ${number(row.coverage.tasks)}`,
      unscoredText(row.trials) || counted(row.trials.scored, "scored trial"),
    ],
  ];
}

function Shown({ board, row, scope }: { board: Board; row: BoardRow; scope: BoardScope }) {
  const history = board.rows
    .filter(({ lineage }) => lineage === row.lineage)
    .sort((a, b) => b.firstAt.localeCompare(a.firstAt));
  const next = board.rows.find(({ key }) => key === row.lead?.over);
  const [gap, unit] = row.survival ? [turnsApart, "turns"] : [points, "points"];
  const comparing = (b?: string) => `/compare${search({ a: row.key, b, ...scope })}`;
  const means = Object.entries(row.means)
    .filter(([, mean]) => mean !== null)
    .map(([name, mean]): Fact => [name, number(mean)]);
  const settings: Fact[] = [
    ["Kind", visible(row.kind)],
    ["Also run as", visible(row.aliases.join(", ") || NONE)],
    ["Version", shortId(row.version)],
    ["Model", visible(row.model ?? NONE)],
    [
      "Loop",
      visible(`${row.loop.policy}, ${counted(row.loop.rounds, "round")}, until ${row.loop.stop}`),
    ],
    ...Object.entries(row.settings).map(
      ([name, value]): Fact => [`Setting: ${visible(name)}`, visible(value)],
    ),
  ];
  return (
    <Page
      title={row.agent}
      above={<Link to={`/${search({ ...scope, protocol: board.protocol.key })}`}>Leaderboard</Link>}
      badges={<Marks marks={row.marks} />}
      lead={[entryText(row), protocolText(board.protocol), scopeText(scope)]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <Link className="button" to={comparing(next?.key)}>
          Compare
        </Link>
      }
    >
      <RunOnly />
      <Headlines facts={headlinesOf(board, row)} />
      {row.lead && next && (
        <p>
          Against the next row, <Link to={comparing(next.key)}>{nameAmong(board.rows, next)}</Link>:{" "}
          {gap(row.lead.value)} {unit} ({gap(row.lead.low)} to {gap(row.lead.high)}).{" "}
          {row.lead.verdict === "tie" &&
            `The data cannot tell them apart. ${settlingText(row.lead)}`}
        </p>
      )}
      <Survival rows={[row]} />
      <Card title="Its versions" aside={<span className="muted">The newest first</span>}>
        <BoardTable
          label="Versions"
          rows={history}
          nameOf={(one) => (
            <Link to={entryPath(one.key) + search({ ...scope })}>{dateTime(one.firstAt)}</Link>
          )}
          extra={{
            title: "Against this one",
            of: (one) => (one === row ? "shown" : <Link to={comparing(one.key)}>Compare</Link>),
          }}
        />
      </Card>
      <div className="halves">
        <div className="stack">
          <EntryTasks entry={row.key} scope={scope} />
          <Card title="Over several attempts">
            <Table label="Attempts">
              <Columns titles={["Attempts, k", ">Any resolves, pass@k", ">All resolve, pass^k"]} />
              <tbody>
                {row.passK.map(({ k, any, all }) => (
                  <tr key={k}>
                    <th scope="row">{k}</th>
                    <td className="number">
                      <Rate of={any} />
                    </td>
                    <td className="number">
                      <Rate of={all} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </Table>
          </Card>
          <Card title="Settings">
            <Facts facts={settings} />
          </Card>
        </div>
        <Card title="Means per trial" aside={<span className="muted">Each task weighs alike</span>}>
          <Facts facts={means} />
        </Card>
      </div>
    </Page>
  );
}
