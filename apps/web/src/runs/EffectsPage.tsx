import {
  type Effect,
  type EffectsEntry,
  type EffectsReport,
  effectsMethod,
  type Gap,
  NO_EFFECTS,
  STAGE_TITLES,
  STAGES,
} from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";
import { client } from "../data/client.ts";
import { runPath } from "../data/paths.ts";
import { useViewParams } from "../data/use-params.ts";
import { Async, Empty, Notice } from "../ui/Async.tsx";
import { Rate, Whiskers } from "../ui/Bars.tsx";
import { compact, counted, duration, money, NONE, points, shortId } from "../ui/format.ts";
import { Card, Columns, Page, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

export function EffectsPage() {
  const { id = "" } = useParams();
  const [{ with: others }] = useViewParams();
  const query = useQuery({
    queryKey: ["effects", id, others],
    queryFn: () => client.effects.of(id, others?.split(",")),
  });
  return (
    <Page
      title="Effects"
      above={<Link to={runPath(id)}>Run {shortId(id)}</Link>}
      lead="Which component moved the score, by how much, and at what cost."
    >
      <Async query={query} what="the effects">
        {(report) => (
          <>
            {report.warnings.length > 0 && (
              <Notice tone="warn">{report.warnings.map(visible).join("\n")}</Notice>
            )}
            <Effects report={report} />
            <Entries entries={report.entries} />
          </>
        )}
      </Async>
    </Page>
  );
}

const VERDICTS = { better: "Better", worse: "Worse", "cannot tell": "Cannot tell" };

function GapCell({ gap }: { gap: Gap | null }) {
  if (!gap) return <td>Cannot tell: no task has a score on both sides</td>;
  const { verdict, value, low, high, tasks, moreTasks } = gap;
  return (
    <td className="effect">
      {verdict === "cannot tell" ? (
        <span className="muted">
          {VERDICTS[verdict]} {points(value)}
        </span>
      ) : (
        <strong>
          {VERDICTS[verdict]} {points(value)}
        </strong>
      )}{" "}
      <small>
        {points(low)} to {points(high)}
      </small>
      <Whiskers interval={gap} signed />
      <small>
        {counted(tasks, "task")}
        {moreTasks ? `; about ${compact(moreTasks)} more would tell` : ""}
      </small>
    </td>
  );
}

const signed = (value: number | null, show: (size: number) => string) =>
  value === null ? NONE : `${value < 0 ? "−" : "+"}${show(Math.abs(value))}`;

function EffectRow({ effect }: { effect: Effect }) {
  const { factor, level, against, extra, costUsdPerExtraResolved: price } = effect;
  return (
    <tr>
      <th scope="row" className="wraps">
        {visible(factor)}: {visible(level)} <small>against {visible(against)}</small>
      </th>
      <GapCell gap={effect.resolveRate} />
      <GapCell gap={effect.testPassRate} />
      <td className="number">{signed(extra.costUsd, money)}</td>
      <td className="number">{signed(extra.tokens, compact)}</td>
      <td className="number">{signed(extra.timeMs, duration)}</td>
      <td className="number">{price !== null && price <= 0 ? "nothing" : money(price)}</td>
    </tr>
  );
}

function Effects({ report }: { report: EffectsReport }) {
  const title = "Each level against its factor's first";
  if (report.effects.length === 0) {
    return (
      <Card title={title}>
        <Empty title={NO_EFFECTS}>Give a run a matrix, or change one thing at a time.</Empty>
      </Card>
    );
  }
  const costs = [">Extra cost", ">Extra tokens", ">Extra time", ">Per extra resolved"];
  return (
    <Card title={title} aside={<span className="muted">In points; extras are per trial</span>}>
      <Table label="Effects">
        <Columns titles={["Factor", "Resolve rate", "Tests passing", ...costs]} />
        <tbody>
          {report.effects.map((effect) => (
            <EffectRow key={`${effect.factor} ${effect.level}`} effect={effect} />
          ))}
        </tbody>
      </Table>
      <p className="card-foot muted">{effectsMethod(report)}</p>
    </Card>
  );
}

function Entries({ entries }: { entries: EffectsEntry[] }) {
  const stages = STAGES.map((stage) => `>${STAGE_TITLES[stage]}`);
  return (
    <Card
      title="Entries and their stages"
      aside={<span className="muted">Stages are shares of the units to do; {NONE} is unknown</span>}
    >
      <Table label="Entries">
        <Columns titles={["Entry", ">Trials", ">Resolved", ...stages, ">Cost"]} />
        <tbody>
          {entries.map(({ name, trials, resolveRate, stages, costUsd }) => (
            <tr key={name}>
              <th scope="row" className="wraps">
                {visible(name)}
              </th>
              <td className="number">
                {trials.counted} of {trials.all}
              </td>
              <td className="number">
                <Rate of={resolveRate} />
              </td>
              {STAGES.map((stage) => (
                <td key={stage} className="number">
                  <Rate of={stages[stage]} />
                </td>
              ))}
              <td className="number">{money(costUsd)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
