import type { RunView } from "@loopyard/contract";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { client } from "../data/client.ts";
import { ensemblePath, entryPath, search } from "../data/paths.ts";
import { LIVE_MS } from "../data/queries.ts";
import { useViewParams } from "../data/use-params.ts";
import { Async } from "../ui/Async.tsx";
import { visible } from "../ui/text.ts";
import { Faults } from "./Faults.tsx";
import { Grid } from "./Grid.tsx";
import { RunActions } from "./RunActions.tsx";
import { RunFrame, Scores } from "./RunFrame.tsx";
import { RunSafety } from "./RunSafety.tsx";

const isUnderWay = (run?: RunView) => Boolean(run && run.counts.queued + run.counts.running > 0);

export function RunPage() {
  const { id = "" } = useParams();
  const query = useQuery({
    queryKey: ["run", id],
    queryFn: () => client.run(id),
    refetchInterval: ({ state }) => isUnderWay(state.data) && LIVE_MS,
  });
  return (
    <Async query={query} what="the run">
      {(run) => (
        <RunFrame run={run} above={<Link to="/runs">Runs</Link>} actions={<RunActions run={run} />}>
          <RunSafety run={run} isLive={isUnderWay(run)} />
          <Trials run={run} />
        </RunFrame>
      )}
    </Async>
  );
}

function Trials({ run }: { run: RunView }) {
  const [{ from }, change] = useViewParams();
  const [earlier, setEarlier] = useState<(string | undefined)[]>([]);
  const isLive = isUnderWay(run);
  const grid = useQuery({
    // Asked once more when the run ends.
    queryKey: ["grid", run.id, from, isLive, run.endedAt],
    queryFn: () => client.viewer.grid(run.id, from),
    placeholderData: keepPreviousData,
    refetchInterval: isLive && LIVE_MS,
  });
  const boards = useQuery({
    queryKey: ["scores", run.id, isLive, run.endedAt],
    queryFn: async () => (await client.board.list({ run: run.id })).items,
    placeholderData: keepPreviousData,
    refetchInterval: isLive && 5 * LIVE_MS,
  });

  function back() {
    change({ from: earlier.at(-1) });
    setEarlier(earlier.slice(0, -1));
  }
  function forward(cursor: string) {
    setEarlier([...earlier, from]);
    change({ from: cursor });
  }
  return (
    <>
      <Async query={grid} what="the trials">
        {({ nextCursor, ...page }) => (
          <>
            <Grid grid={page} ensembleOf={(task) => ensemblePath(run.id, task)}>
              {(from || nextCursor) && (
                <p className="card-foot row">
                  <button type="button" disabled={!from} onClick={back}>
                    {earlier.length > 0 ? "Previous tasks" : "First tasks"}
                  </button>
                  <button
                    type="button"
                    disabled={!nextCursor}
                    onClick={() => forward(nextCursor ?? "")}
                  >
                    Next tasks
                  </button>
                </p>
              )}
            </Grid>
            <Faults faults={page.faults} />
          </>
        )}
      </Async>
      <Async query={boards} what="the scores">
        {(items) => (
          <Scores
            boards={items}
            nameOf={({ key, agent }) => (
              <Link to={entryPath(key) + search({ run: run.id })}>{visible(agent)}</Link>
            )}
          />
        )}
      </Async>
    </>
  );
}
