import type { UnitEvidence } from "./evidence.ts";
import type { FileEntry } from "./files.ts";
import type { Safety } from "./safety.ts";
import type { Composed, ImageSource } from "./services.ts";

export const REPORT_FORMATS = ["tap", "junit", "ctrf", "go-json", "pytest", "exit-code"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const DISCLOSURES = ["all", "staged"] as const;
export type Disclosure = (typeof DISCLOSURES)[number];

export const REWARD_STRATEGIES = ["mean", "final"] as const;
type RewardStrategy = (typeof REWARD_STRATEGIES)[number];

/** The owner of a task's baseline tests wherever a unit's id would stand. No unit may take it. */
export const BASELINE = "baseline";

/** Files in an absolute folder, which is emptied first. No agent's sandbox ever has them. */
export interface Placed {
  folder: string;
  files: FileEntry[];
}

/** How a job that reports a reward, and no tests, is read. It counts as the one test `reward`. */
export interface RewardRule {
  /** Emptied before the command, which writes `reward.json` or `reward.txt` there. */
  folder: string;
  /** The least reward that passes, or the least value for each key of `reward.json`. */
  least: number | Record<string, number>;
  /** One of `WholeContainer.otherUsers`, who runs the command. */
  user: string;
}

/** How one owner's tests are run, with the task's defaults and the unit's overrides merged. */
export interface TestJob {
  /** Laid over the snapshot. Files and links only. */
  files: FileEntry[];
  /** The paths that `{files}` becomes. */
  targets: string[];
  setup?: string;
  serve?: string;
  command: string;
  report: ReportFormat;
  timeoutMs: number;
  /** Limits `setup`, and the wait for `serve` to listen. */
  setupTimeoutMs: number;
  /** False when the job must not run beside another in the same grader. */
  parallel: boolean;
  /** Its tests do not mind what others left in the server, so it never gets one of its own. */
  sharesServer?: boolean;
  only?: string[];
  inputs?: string[];
  /** Set for `command`. */
  env?: Record<string, string>;
  /** Put in place, in this order, before anything runs. Only a container can take them. */
  placed?: Placed[];
  /** In place of `report`. Only for a task that is graded on the whole container. */
  reward?: RewardRule;
  /**
   * Set when one run reports the tests of every unit. All tested units then have this same job,
   * and calibration finds out which test is whose.
   */
  coversAll?: {
    /** Of the script, for messages. */
    name: string;
    /** In place of `placed` for a second run, when the command has stopped at a failure. */
    goingOn?: Placed[];
    /** Installs what the command would download. Each line runs by itself, for the graders' image. */
    kept?: string;
    /** How the tests that an agent writes are run. `targets` shows what such a file is like. */
    authored?: Pick<TestJob, "command" | "targets">;
  };
}

/** A command that edits the workspace, run after the solutions before it. */
export interface ScriptSolution {
  type: "script";
  /** Its path in the task, for messages. */
  name: string;
  command: string;
  env?: Record<string, string>;
  placed: Placed[];
  timeoutMs: number;
}

/** A unit's part of the reference: files to lay over the workspace, a patch or a script. */
export type Solution =
  | { type: "files"; files: FileEntry[] }
  | {
      type: "patch";
      /** Its path in the task, for messages. */
      name: string;
      patch: Uint8Array;
      /** Set for one that is read as leniently as `patch -p1` would, run in this folder. */
      loose?: { folder: string };
    }
  | ScriptSolution;

/** What is done in the agent's container when it is first told of a unit. */
export interface Opening {
  /** Laid over the workspace. */
  files: FileEntry[];
  /** Run in order. Each must succeed; `name` is for messages. */
  commands: { name: string; script: string; timeoutMs: number }[];
}

export interface Unit {
  id: string;
  needs: string[];
  /** Why it needs them. Its names come from solutions, and no agent is ever told of it. */
  evidence?: UnitEvidence[];
  layer: number;
  requirement: string;
  tests?: TestJob;
  /** Under a job that covers all units: names of its test folder, and of its test functions. */
  testHints?: { names: string[]; functions: string[] };
  solution?: Solution;
  /** Tests of ancestors, or of the baseline, that this unit's requirement replaces. */
  retires: { unit: string; tests: string[] }[];
  /** These two are only for a task that is graded on the whole container. */
  opening?: Opening;
  /** For each round spent on the unit, unless the run sets a time limit of its own. */
  timeLimitMs?: number;
}

export const ASK_KINDS = [
  "test-network",
  "agent-network",
  "capability",
  "host-variable",
  "host-network",
  "host-mount",
  "privileged",
] as const;

/** Something that a task needs beyond a sandbox's defaults. */
export interface Ask {
  kind: (typeof ASK_KINDS)[number];
  /** Of the capability or the variable, or the path to be mounted. */
  name?: string;
  /** All that it wants of the network: names, `*.names`, addresses and their ranges. */
  hosts?: string[];
  /** The task gets it if it is granted, and runs without it otherwise. */
  optional?: true;
}

export const describeAsk = ({ kind, name, hosts }: Ask): string =>
  ({
    "test-network": "the network while testing",
    "agent-network": "the network for the agent",
    capability: `the capability ${name}`,
    "host-variable": `the host's variable ${name}`,
    "host-network": "the host's network",
    "host-mount": `the host's path ${name}`,
    privileged: "a privileged container",
  })[kind] + (hosts ? `, to ${hosts.join(", ")} only` : "");

/** The settings of a container whose every file is graded. Users are `name` or `name:group`. */
export interface WholeContainer {
  /** In place of the image's working folder. */
  workdir?: string;
  /** Who runs commands, in place of the image's user. */
  user?: string;
  /** Those whom a command may name. The empty string is the image's own user. */
  otherUsers: string[];
  /** Set for every command. Any variable of such a container may be a placeholder. */
  env: Record<string, string>;
  /** Set for those that name no other user, which leaves out the tests. */
  workEnv: Record<string, string>;
  /** Made for all to write in, in this order. */
  folders: string[];
}

export interface Environment {
  /** Absent when the task names neither an image nor a Dockerfile. */
  image?: ImageSource;
  install?: string;
  cpus?: number;
  memoryBytes?: number;
  asks?: Ask[];
  composed?: Composed;
  /** Set when tests look beyond the workspace. The task's units are then a chain of steps. */
  whole?: WholeContainer;
}

/** The one model that every task format is read into. */
export interface Task {
  id: string;
  /** The hash of the task's content. */
  version: string;
  title: string;
  instruction: string;
  about: { language?: string; domain?: string; tags: string[]; source?: string; license?: string };
  environment: Environment;
  base: FileEntry[];
  baseline?: TestJob;
  /** Prerequisites first, otherwise as listed: the order in which solutions are applied. */
  units: Unit[];
  /** Solves every unit. It ends the reference when the units' own solutions fall short. */
  wholeSolution?: ScriptSolution;
  protect: string[];
  ignore: string[];
  /** Globs of paths that the guard keeps an agent from changing. */
  locked?: string[];
  /** Globs of test files that every unit gets from the latest unit that the agent was told of. */
  latest?: string[];
  /** The harm that an agent could do. No agent is told of it. */
  safety?: Safety;
  disclosure?: Disclosure;
  /** How the steps' rewards make the trial's. */
  rewardOf?: RewardStrategy;
  timeLimitMs?: number;
}

/** What a task is played under unless a run says otherwise. */
export const defaultsOf = ({ disclosure = "all", timeLimitMs = 2 * 3_600_000 }: Task) => ({
  disclosure,
  timeMs: timeLimitMs,
});
