import type { Client, Hindrance, WorkerView } from "@loopyard/contract";
import { count, someOf } from "../view/text.ts";
import { broken, check, type Finding, ok, type Verdict, warning } from "./finding.ts";

type Worker = Omit<WorkerView, "pool">;

const describe = ({ host, pid, state, problem }: Worker) =>
  `${host} (process ${pid}) is ${state}${problem ? `: ${problem}` : ""}`;

/**
 * Whether a run that is posted to a server would be played. That takes the shared pool: a data
 * folder's own worker plays only the runs of that folder's commands.
 */
function judgeWorkers(shared: Worker[], waiting: Hindrance[]): Verdict {
  const ready = shared.filter(({ state }) => state === "ready");
  const blocked = shared.filter(({ state }) => state === "blocked");
  if (ready.length === 0) {
    const others = (blocked.length > 0 ? blocked : shared).slice(0, 3).map(describe);
    return broken(
      ["no worker can take work", ...others].join("; "),
      blocked.length > 0
        ? "Run `loopyard doctor` on those hosts."
        : "Start `loopyard worker`, or `loopyard serve` without --no-worker.",
    );
  }
  const sum = (key: "load" | "capacity") => ready.reduce((n, each) => n + each[key].trials, 0);
  const found = `${count(ready.length, "worker")} ready, with ${sum("load")} of ${sum("capacity")} trials running`;
  const faults = [
    ...blocked.map(describe),
    ...waiting.map(({ run, reason }) => `run ${run} waits: ${reason}`),
  ];
  if (faults.length > 0) {
    return warning([found, ...faults.slice(0, 3)].join("; "), "See `loopyard workers`.");
  }
  const versions = [...new Set(ready.map(({ version }) => version))];
  if (versions.length === 1) return ok(found);
  return warning(`${found}, of versions ${someOf(versions)}`, "Upgrade them to one version.");
}

export function checkServersWorkers(client: Client): Promise<Finding> {
  return check("workers", "See the server's log.", async () => {
    const { items, waiting } = await client.workers.list();
    return judgeWorkers(
      items.filter(({ pool }) => pool === "shared"),
      waiting,
    );
  });
}

export function checkTeamsWorkers(databaseUrl: string): Promise<Finding> {
  return check("workers", "See PostgreSQL's log.", async () => {
    const { inspectWorkers, SHARED_POOL } = await import("@loopyard/store");
    const { workers, waiting } = await inspectWorkers(databaseUrl);
    const found = judgeWorkers(
      workers.filter(({ pool }) => pool === SHARED_POOL),
      waiting,
    );
    // This may be the host of the first worker, and commands here play their own runs.
    return found.status === "broken" ? { ...found, status: "warning" } : found;
  });
}
