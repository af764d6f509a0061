import { BASELINE, type FileEntry, type Task, type TestJob } from "@loopyard/contract";
import { covering } from "@loopyard/sandbox";
import { contentHash } from "@loopyard/tasks";

/** One owner's tests, with what the grader must know to run them beside others. */
export interface Job extends TestJob {
  owner: string;
  /** The command runs whatever tests it finds, so it gets a grader with its own files only. */
  alone: boolean;
  /** The version that it needs of each path that the task has in several versions. */
  contested: ReadonlyMap<string, Version>;
}

interface Version {
  file: FileEntry;
  id: string;
  /** The place of its owner in the task's order. Later owners win. */
  rank: number;
}

export function versionOf(file: FileEntry): string {
  if (file.type === "file") return `${file.mode} ${contentHash(file.content)}`;
  return file.type === "link" ? `link ${file.target}` : "dir";
}

/** Files that are too large to be held in memory are not searched. */
export function mentions(file: FileEntry, text: string): boolean {
  if (file.type !== "file" || !(file.content instanceof Uint8Array)) return false;
  const { buffer, byteOffset, byteLength } = file.content;
  return Buffer.from(buffer, byteOffset, byteLength).includes(text);
}

const picksItsTests = ({ command, only }: TestJob) =>
  only !== undefined || command.includes("{files}") || command.includes("LOOPYARD_UNIT");

/**
 * A task's test jobs. A job's tests may use the test files of its ancestors and the baseline; in a
 * task with `latest` paths, only the files there.
 */
export class Jobs {
  /** The job that covers all units, if the task has one. Calibration may give any owner tests. */
  readonly whole?: Job;
  private readonly jobs = new Map<string, Job>();
  private readonly needs = new Map<string, readonly string[]>();
  /** Every version of the files at the task's `latest` paths, in the task's order. */
  private readonly latest: { owner: string; file: FileEntry }[];
  private readonly inherits: boolean;

  constructor(task: Task) {
    const owners = [
      { id: BASELINE, needs: [], tests: task.baseline },
      ...task.units.map(({ id, needs, tests }) => ({ id, needs: [BASELINE, ...needs], tests })),
    ];
    const whole = task.units.find(({ tests }) => tests?.coversAll)?.tests;
    if (whole) {
      for (const owner of owners) owner.tests = whole;
      this.whole = { ...whole, owner: BASELINE, alone: true, contested: new Map() };
    }
    this.inherits = task.latest === undefined;
    const isLatest = task.latest ? covering(task.latest) : () => false;
    this.latest = owners.flatMap(({ id, tests }) =>
      (tests?.files ?? [])
        .filter(({ path }) => isLatest(path))
        .map((file) => ({ owner: id, file })),
    );
    const versions = owners.map(({ tests }, rank) =>
      (tests?.files ?? [])
        .filter(({ path }) => !isLatest(path))
        .map((file) => ({ file, id: versionOf(file), rank })),
    );
    const contestedPaths = pathsThatDiffer(versions.flat());
    const views = new Map<string, Map<string, Version>>();
    owners.forEach(({ id, needs, tests }, rank) => {
      const own = versions[rank]?.filter(({ file }) => contestedPaths.has(file.path)) ?? [];
      const inherited = needs.flatMap((need) => [...(views.get(need)?.values() ?? [])]);
      const view = byPath([...inherited.sort((a, b) => a.rank - b.rank), ...own]);
      views.set(id, view);
      this.needs.set(id, needs);
      if (!tests) return;
      const alone = tests.placed !== undefined || !picksItsTests(tests);
      const contested = alone || !this.inherits ? byPath(own) : view;
      this.jobs.set(id, { ...tests, owner: id, alone, contested });
    });
  }

  get all(): Job[] {
    return [...this.jobs.values()];
  }

  of(owner: string): Job {
    const job = this.jobs.get(owner);
    if (!job) throw new Error(`${owner} has no tests`);
    return job;
  }

  /**
   * The files that must be in place for jobs that agree on every contested path, once the agent has
   * been `told` of these units.
   */
  filesFor(jobs: readonly Job[], told: readonly string[]): Map<string, FileEntry> {
    const owners = new Set(jobs.map((job) => job.owner));
    if (!jobs.some((job) => job.alone)) {
      for (const owner of owners) for (const need of this.needs.get(owner) ?? []) owners.add(need);
    }
    const files = new Map<string, FileEntry>();
    for (const owner of this.inherits ? owners : jobs.map((job) => job.owner)) {
      for (const file of this.jobs.get(owner)?.files ?? []) files.set(file.path, file);
    }
    for (const job of jobs) for (const [path, { file }] of job.contested) files.set(path, file);
    for (const unit of told) owners.add(unit);
    for (const { owner, file } of this.latest) if (owners.has(owner)) files.set(file.path, file);
    return files;
  }
}

const byPath = (versions: Version[]) => new Map(versions.map((one) => [one.file.path, one]));

function pathsThatDiffer(versions: Version[]): Set<string> {
  const last = byPath(versions);
  const differing = versions.filter(({ file, id }) => last.get(file.path)?.id !== id);
  return new Set(differing.map(({ file }) => file.path));
}

/** Splits jobs, in order, into groups that can have their files in place at once. */
export function batchesOf(jobs: readonly Job[]): Job[][] {
  const batches: { jobs: Job[]; versions: Map<string, string> }[] = [];
  for (const job of jobs) {
    const wanted = [...job.contested];
    let batch = batches.find(({ versions }) =>
      wanted.every(([path, { id }]) => (versions.get(path) ?? id) === id),
    );
    if (!batch) {
      batch = { jobs: [], versions: new Map() };
      batches.push(batch);
    }
    batch.jobs.push(job);
    for (const [path, { id }] of wanted) batch.versions.set(path, id);
  }
  return batches.map((batch) => batch.jobs);
}
