import type { RunView } from "@loopyard/contract";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { client } from "../data/client.ts";
import { LIVE_MS } from "../data/queries.ts";
import { Async } from "../ui/Async.tsx";
import { Safety } from "./Safety.tsx";

export function RunSafety({ run, isLive }: { run: RunView; isLive: boolean }) {
  const report = useQuery({
    queryKey: ["safety", run.id, isLive, run.endedAt],
    queryFn: () => client.safety.report(run.id),
    placeholderData: keepPreviousData,
    refetchInterval: isLive && 5 * LIVE_MS,
  });
  // Most runs have no scenario, so no room is kept for one.
  if (report.isPending) return null;
  return (
    <Async query={report} what="the safety report">
      {(found) => <Safety report={found} />}
    </Async>
  );
}
