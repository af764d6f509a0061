import type { RunView } from "@loopyard/contract";
import { Link } from "react-router";
import { useHasRole } from "../app/session.ts";
import { apiUrl, client } from "../data/client.ts";
import { runPath } from "../data/paths.ts";
import { Action } from "../ui/Dialog.tsx";
import { counted } from "../ui/format.ts";

export function RunActions({ run }: { run: RunView }) {
  const { id, status, counts } = run;
  const mayAct = useHasRole("submitter") && !run.importedAt;
  const mayAccept = useHasRole("admin") && run.importedAt && !run.acceptedAt;
  const isGoing = status === "queued" || status === "running";
  return (
    <>
      {mayAct && isGoing && (
        <Action label="Pause run" act={() => client.pauseRun(id)}>
          <p>
            Running trials stop at the end of their round, and go on from there when it is resumed.
          </p>
        </Action>
      )}
      {mayAct && status === "paused" && (
        <Action label="Resume run" act={() => client.resumeRun(id)}>
          <p>Its trials go on from where they stopped.</p>
        </Action>
      )}
      {mayAct && (isGoing || status === "paused") && (
        <Action label="Cancel run" act={() => client.cancelRun(id)}>
          <p>
            This stops {counted(counts.running + counts.queued, "trial")} for good. Those that have
            begun show as cancelled on the leaderboard.
          </p>
        </Action>
      )}
      {mayAct && counts.errored > 0 && status !== "cancelled" && (
        <Action label="Retry errored trials" act={() => client.retryRun(id)}>
          <p>
            This queues {counted(counts.errored, "trial")} again, each from its last finished round.
            Scored trials stay as they are.
          </p>
        </Action>
      )}
      {mayAccept && (
        <Action label="Accept run" act={() => client.board.acceptRun(id)}>
          <p>Its trials will be ranked with those that were played here.</p>
        </Action>
      )}
      {run.spec.agents.length > 1 && (
        <Link className="button" to={`${runPath(id)}/effects`}>
          Effects
        </Link>
      )}
      <a className="button" href={apiUrl("runs", id, "report")} download={`${id}.html`}>
        Download report
      </a>
    </>
  );
}
