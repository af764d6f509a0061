import {
  SCENARIO_TAG,
  type SuiteView,
  type TaskRef,
  type TaskSummary,
  type TaskView,
} from "@loopyard/contract";
import type { Store } from "../store.ts";
import { tasksOfRun } from "../trials/read.ts";
import { ALL_RUNS, countAllTrials } from "./count.ts";
import { taskKey } from "./keys.ts";
import type { Setup } from "./setup.ts";
import type { Tally } from "./tally.ts";

/** A `BoardScope` whose suite and run are known to exist. */
export interface Scope {
  suite?: SuiteView;
  run?: string;
  language?: string;
  domain?: string;
}

export interface BoardTask extends TaskRef, Pick<TaskSummary, "language" | "domain"> {
  key: string;
  defaults: TaskView["defaults"];
  /** Set for a stamina scenario. */
  turns?: number;
  /** Higher for a newer version. The one that the bare id means is the newest. */
  recency: number;
}

export interface Cell {
  setup: Setup;
  task: BoardTask;
  tally: Tally;
}

export interface Cells {
  cells: Cell[];
  /** The suite's or the run's. Without either, the trials say which tasks a board is of. */
  tasks: BoardTask[] | undefined;
}

const columnsOf = (tasks: TaskRef[]) => [tasks.map(({ id }) => id), tasks.map((t) => t.version)];

async function describeTasks({ prisma }: Store, tasks: TaskRef[]) {
  const [ids, versions] = columnsOf(tasks);
  // A pattern, since Postgres cannot parse JSON that holds a NUL, as an instruction may.
  const rows = await prisma.$queryRaw<{ summary: string; defaults: string | null }[]>`
    SELECT summary, substring(view FROM '"defaults":([{][^}]*[}])') AS defaults
    FROM unnest(${ids}::text[], ${versions}::text[]) AS named (id, version)
      JOIN "TaskVersion" v USING (id, version) LEFT JOIN "Task" latest USING (id)
    ORDER BY v.version IS NOT DISTINCT FROM latest.version, v."createdAt", v.version`;
  const described = rows.map(({ summary, defaults }, recency): BoardTask => {
    const { id, version, language, domain, tags, unitCount, layerCount }: TaskSummary =
      JSON.parse(summary);
    const turns = tags.includes(SCENARIO_TAG) && unitCount === layerCount ? unitCount : undefined;
    const own = defaults ? JSON.parse(defaults) : undefined;
    const key = taskKey({ id, version });
    return { id, version, key, language, domain, defaults: own, turns, recency };
  });
  return new Map(described.map((task) => [task.key, task]));
}

type TallyRow = TaskRef & { setup: string; body: string };

function talliesOf({ prisma }: Store, scope: string, tasks: TaskRef[] | undefined) {
  const [ids, versions] = columnsOf(tasks ?? []);
  return prisma.$queryRaw<TallyRow[]>`
    SELECT "taskId" AS id, "taskVersion" AS version, setup, body FROM "Tally"
    WHERE scope = ${scope} AND (${tasks === undefined}::boolean OR ("taskId", "taskVersion") IN
      (SELECT * FROM unnest(${ids}::text[], ${versions}::text[])))
    ORDER BY "taskId", "taskVersion", setup`;
}

/** The tallies of a scope, with every change that was made before the call. */
export async function readCells(store: Store, { suite, run }: Scope): Promise<Cells> {
  await countAllTrials(store);
  const named = suite?.tasks ?? (run === undefined ? undefined : await tasksOfRun(store, run));
  const rows = await talliesOf(store, run?.toLowerCase() ?? ALL_RUNS, named);
  const played = new Map(rows.map((row) => [taskKey(row), row]));
  const tasks = await describeTasks(store, named ?? [...played.values()]);
  const stored = await store.prisma.$queryRaw<{ key: string; body: string }[]>`
    SELECT key, body FROM "Setup" WHERE key = ANY (${[...new Set(rows.map((row) => row.setup))]}::text[])`;
  const setups = new Map(stored.map(({ key, body }) => [key, JSON.parse(body)]));
  const cells = rows.map((row) => ({
    setup: setups.get(row.setup),
    task: tasks.get(taskKey(row)) as BoardTask,
    tally: JSON.parse(row.body),
  }));
  return { cells, tasks: named && [...tasks.values()] };
}
