import type { TrialView } from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { Link, useParams } from "react-router";
import { runPath } from "../data/paths.ts";
import { LIVE_MS } from "../data/queries.ts";
import { useSource } from "../data/source.ts";
import { Async, Notice } from "../ui/Async.tsx";
import { Badge, Marks, trialStatusOf } from "../ui/Badge.tsx";
import { shortId } from "../ui/format.ts";
import { Page } from "../ui/Page.tsx";
import { readable } from "../ui/text.ts";
import { Course } from "./Course.tsx";
import { TrialDetails, TrialHeadlines } from "./Figures.tsx";
import { Pipeline } from "./Pipeline.tsx";
import { Stages } from "./Stages.tsx";
import { Turns } from "./Turns.tsx";

const isUnderWay = (trial?: TrialView) =>
  trial?.status === "queued" || trial?.status === "running" || Boolean(trial?.regradeTo);

export function TrialPage({ Actions }: { Actions?: ComponentType<{ trial: TrialView }> }) {
  const { id = "" } = useParams();
  const source = useSource();
  const query = useQuery({
    queryKey: ["trial", id],
    queryFn: () => source.trial(id),
    refetchInterval: ({ state }) => isUnderWay(state.data) && LIVE_MS,
  });
  return (
    <Async query={query} what="the trial">
      {(trial) => (
        <Page
          title={`${trial.agent} on ${trial.task}`}
          above={<Above trial={trial} />}
          badges={
            <>
              <Badge status={trialStatusOf(trial)} />
              <Marks marks={trial.marks} />
            </>
          }
          actions={Actions && <Actions trial={trial} />}
        >
          <Notices trial={trial} />
          {trial.metrics && <TrialHeadlines trial={trial} metrics={trial.metrics} />}
          {trial.metrics?.scenario && <Turns scenario={trial.metrics.scenario} />}
          <Course trial={trial} isLive={isUnderWay(trial)} />
          <Pipeline trial={trial} isLive={isUnderWay(trial)} />
          {trial.metrics?.stages && <Stages stages={trial.metrics.stages} />}
          <TrialDetails trial={trial} />
        </Page>
      )}
    </Async>
  );
}

function Above({ trial }: { trial: TrialView }) {
  const taskPath = useSource().taskPath?.(trial);
  return (
    <>
      <Link to={runPath(trial.run)}>Run {shortId(trial.run)}</Link> /{" "}
      {taskPath ? <Link to={taskPath}>{trial.task}</Link> : trial.task} / attempt {trial.attempt}
    </>
  );
}

function Notices({ trial: { fault, regradeTo, regradeFailure, voided } }: { trial: TrialView }) {
  return (
    <>
      {fault && (
        <Notice tone="warn">
          <strong>No score: the fault is the {fault.owner}'s.</strong> Once it is mended, retry the
          run's errored trials.{"\n"}
          {readable(fault.message)}
        </Notice>
      )}
      {voided && (
        <Notice tone="warn">
          <strong>An admin has voided this trial, so it is on no board:</strong>{" "}
          {readable(voided.reason)}
        </Notice>
      )}
      {regradeTo && (
        <Notice tone="info">
          It is being regraded against version {shortId(regradeTo)}. Until that ends, the figures
          are its earlier ones.
        </Notice>
      )}
      {regradeFailure && (
        <Notice tone="warn">Its last regrade was abandoned: {readable(regradeFailure)}</Notice>
      )}
    </>
  );
}
