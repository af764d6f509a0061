import type { Ensemble } from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { client } from "../data/client.ts";
import { votePath } from "../data/paths.ts";
import { useViewParams } from "../data/use-params.ts";
import { Async } from "../ui/Async.tsx";
import { Marks } from "../ui/Badge.tsx";
import { counted, dateTime } from "../ui/format.ts";
import { Card, Page } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";
import { Above, linksTo, marksOf, Notes } from "./members.tsx";
import { Statistics } from "./Statistics.tsx";

export function EnsemblePage() {
  const [{ run, task, trials }] = useViewParams();
  const query = useQuery({
    queryKey: ["ensemble", run, task, trials],
    queryFn: () => client.ensembles.of({ run, task, trials: trials?.split(",") }),
  });
  return (
    <Async query={query} what="the ensemble">
      {(ensemble) => <OfTrials ensemble={ensemble} />}
    </Async>
  );
}

function OfTrials({ ensemble }: { ensemble: Ensemble }) {
  const { task, members, cases, byUnit, tests, votes } = ensemble;
  function caseOf(number: number) {
    const found = tests.find((test) => test.case === number);
    return `${found?.unit}: ${found?.test ?? "a sealed test"}`;
  }
  return (
    <Page
      title={`Ensemble of ${task}`}
      above={<Above {...ensemble} />}
      badges={<Marks marks={marksOf(ensemble)} />}
      lead={`${counted(members.length, "trial")}, compared on the ${counted(cases, "test")} of their last grading`}
    >
      <Notes {...ensemble} />
      <Statistics
        stats={ensemble}
        counts={[
          ["Tests", ensemble],
          ["Units", byUnit],
        ]}
        nameOf={linksTo(ensemble)}
        caseOf={caseOf}
      />
      <Card title="Votes on real outputs">
        {votes.map(({ id, cases, publisher, publishedAt }) => (
          <p key={id} className="inset">
            <Link to={votePath(id)}>A vote on {counted(cases, "case")}</Link>{" "}
            <span className="muted">
              from {visible(publisher)}, {dateTime(publishedAt)}
            </span>
          </p>
        ))}
        <p className="card-foot">
          <code>loopyard ensemble vote --publish</code> runs these trials' programs on inputs of
          yours, and lists the result here.
        </p>
      </Card>
    </Page>
  );
}
