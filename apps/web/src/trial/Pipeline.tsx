import {
  BREAKAGE_TEXTS,
  describeVerdict,
  type GateVerdict,
  isGated,
  type Label,
  type PipelineView,
  type ProcessStep,
  type PullRequest,
  type TrialView,
  visibleTestName,
} from "@loopyard/contract";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { LIVE_MS } from "../data/queries.ts";
import { useSource } from "../data/source.ts";
import { Async, Empty, Notice } from "../ui/Async.tsx";
import { counted } from "../ui/format.ts";
import { Card, Columns, Table } from "../ui/Page.tsx";
import { readable, visible } from "../ui/text.ts";

const TONES: Record<Label | GateVerdict["outcome"], string> = {
  ready: "plain",
  "in-progress": "info",
  review: "info",
  done: "good",
  failed: "bad",
  revise: "warn",
  passed: "good",
  broken: "bad",
  inconclusive: "warn",
  unchanged: "plain",
};

/** What the gate and the role pipeline add to a trial's page. */
export function Pipeline({ trial, isLive }: { trial: TrialView; isLive: boolean }) {
  const source = useSource();
  const loop = trial.manifest?.loop;
  const hasSteps = Boolean(
    loop && (isGated(loop) || trial.metrics?.gate || trial.metrics?.pipeline),
  );
  const query = useQuery({
    // The key changes as the trial ends, so its last steps are fetched.
    queryKey: ["pipeline", trial.id, isLive],
    queryFn: () => source.pipeline(trial.id),
    enabled: hasSteps,
    placeholderData: keepPreviousData,
    refetchInterval: isLive && LIVE_MS,
  });
  if (!hasSteps) return null;
  return (
    <Async query={query} what="the gate's verdicts">
      {(view) => (
        <div className={view.pullRequest ? "halves" : undefined}>
          <Steps trial={trial} view={view} />
          {view.pullRequest && (
            <Proposal trial={trial} pull={view.pullRequest} withheld={view.withheld} />
          )}
        </div>
      )}
    </Async>
  );
}

function Steps({ trial, view: { steps, omitted } }: { trial: TrialView; view: PipelineView }) {
  const title = trial.manifest?.loop.policy === "pipeline" ? "Pipeline" : "Gate";
  const { gate, pipeline } = trial.metrics ?? {};
  const figures = [
    pipeline && counted(pipeline.attempts, "attempt"),
    gate && counted(gate.rollbacks, "rollback"),
  ];
  const rows = steps.map((step, n) => ({ step, place: omitted + n }));
  return (
    <Card title={title} aside={<span className="muted">{figures.filter(Boolean).join(", ")}</span>}>
      {steps.length === 0 ? (
        <Empty title="No verdict">The gate judges a round when its agent has finished.</Empty>
      ) : (
        <div className="process">
          <Table label={title}>
            <Columns titles={["Round", "Step", "What happened"]} />
            <tbody>
              {rows.map(({ step, place }) => (
                <tr key={place}>
                  <td>{step.round}</td>
                  <Cells step={step} />
                </tr>
              ))}
            </tbody>
          </Table>
        </div>
      )}
      {omitted > 0 && (
        <p className="card-foot muted">The transcript has {counted(omitted, "earlier step")}.</p>
      )}
    </Card>
  );
}

function Cells({ step }: { step: ProcessStep }) {
  const cells = (name: string, tone: string | undefined, text: string, items: string[] = []) => (
    <>
      <td>
        <span className={tone ? `badge ${tone}` : "mark"}>{name}</span>
      </td>
      <td>
        {visible(text)}
        {items.length > 0 && (
          <ul>
            {[...new Set(items)].map((item) => (
              <li key={item}>
                <code>{visible(item)}</code>
              </li>
            ))}
          </ul>
        )}
      </td>
    </>
  );
  switch (step.type) {
    case "label.moved":
      return cells(step.to, TONES[step.to], step.why);
    case "control.applied":
      return cells(step.control, undefined, step.what, step.paths);
    case "gate.judged": {
      const tests = step.tests.map(
        (test) => `${visibleTestName(test)} ${BREAKAGE_TEXTS[test.how]}`,
      );
      return cells(`gate: ${step.outcome}`, TONES[step.outcome], describeVerdict(step), tests);
    }
    case "work.undone":
      return cells("rolled back", "warn", step.why);
  }
}

function Proposal({
  trial,
  pull,
  withheld,
}: {
  trial: TrialView;
  pull: PullRequest;
  withheld: boolean;
}) {
  const url = useSource().patchUrl?.(trial.id);
  const aside = (
    <>
      {pull.draft && <span className="mark">draft</span>}
      <span className="muted">
        {counted(pull.files, "file")}, +{pull.added} −{pull.removed}
      </span>
      {url && !withheld && (
        <a className="button" href={url} download={`${trial.id}.patch`}>
          Download patch
        </a>
      )}
    </>
  );
  return (
    <Card title="Pull request" className="pull-request" aside={aside}>
      {withheld ? (
        <Notice tone="info">
          Its text and its patch may give away tests or solutions, so they are for the task's author
          and admins.
        </Notice>
      ) : (
        <>
          <h3 className="padded">{visible(pull.title)}</h3>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus. */}
          <pre tabIndex={0}>{readable(pull.body)}</pre>
        </>
      )}
    </Card>
  );
}
