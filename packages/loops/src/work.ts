// The moves by which a policy looks at the work, tests it and undoes it. They are off the agent's clock.
import type { EventOf, GateVerdict } from "@loopyard/contract";

/** The workspace, the claims and `.git` at one moment. It is good until its round ends. */
export interface Snapshot {
  /** Equal for equal workspaces. */
  readonly hash: string;
}

export interface PathChange {
  path: string;
  change: "added" | "changed" | "deleted";
  /** Of the file before and after, together. */
  bytes: number;
  /** By its name or its folder, it is a test, or a helper or fixture of one. */
  isTestCode: boolean;
  /** Set when it is now a link. */
  target?: string;
}

export interface Diff {
  /** For `git apply`. */
  patch: string;
  /** `addsSecret`: a new line has the form of a key, or holds one of the trial's. */
  files: { path: string; added: number; removed: number; addsSecret: boolean }[];
}

export interface VisibleTest {
  /** Empty when one command runs all the files. */
  file: string;
  /** Empty for a file, or a command, that broke off before all its tests had reported. */
  test: string;
  status: "passed" | "failed" | "skipped";
  message?: string;
}

type Recorded =
  "label.moved" | "role.started" | "control.applied" | "reproduction.checked" | "work.undone";

export type PolicyEvent = { [Type in Recorded]: Omit<EventOf<Type>, "round"> }[Recorded];

/** Where a snapshot may be null, that stands for the task's starting workspace. */
export interface WorkMoves {
  snapshot(): Promise<Snapshot>;
  /** Puts all back as it was then; with `only`, just these paths of the workspace. */
  restore(to: Snapshot, options?: { only: readonly string[] }): Promise<void>;
  /** The files and links that differ. It reads none of them. */
  changes(before: Snapshot | null, after: Snapshot): Promise<PathChange[]>;
  /** Undefined when the changed files hold more than `MAX_PATCH_BYTES`. */
  diff(before: Snapshot | null, after: Snapshot): Promise<Diff | undefined>;
  /** Runs the snapshot's own tests, in a sandbox of their own. */
  test(snapshot: Snapshot): Promise<VisibleTest[]>;
  /** Records whether the change breaks a test that passed before it. It undoes nothing. */
  gate(before: Snapshot, after: Snapshot): Promise<GateVerdict>;
  record(event: PolicyEvent): Promise<void>;
  /** Stores the patch from the starting workspace to the present one, with this text. */
  propose(text: { title: string; body: string; draft?: boolean }): Promise<void>;
}
