import type { Evidence, Usage } from "@loopyard/contract";
import type { Parameter } from "./edges/code/language.ts";

/** What a unit does to one path. Submodules are left out, since they have no blob. */
export interface FileChange {
  path: string;
  /** Set for a rename. `before` is then the blob at this path. */
  oldPath?: string;
  role: "source" | "test" | "rest";
  /** Blob ids. Null where there is no file. */
  before: string | null;
  after: string | null;
}

/** A unit, once commits are folded. Lists of them are in the order of history. */
export interface Change {
  id: string;
  /** Of its commits, the chief one first. */
  messages: string[];
  files: FileChange[];
}

export type ReadBlob = (id: string) => Promise<Buffer>;

/** The blob id of each file before the first change. Imports lead through files that no unit touches. */
export type BaseTree = ReadonlyMap<string, string>;

/** `to` needs `from`, which is earlier. In task.yaml: `evidence: [{ need: from, kind, … }]`. */
export interface Edge {
  from: string;
  to: string;
  evidence: Evidence[];
}

/** A definition that a unit creates, or whose parameters it changes, and that its tests use. */
export interface NeededName {
  name: string;
  /** Such as function, class or method; `text` for a string that the tests spell out. */
  kind: string;
  file: string;
  /** The type that it is a member of. */
  owner?: string;
  parameters?: Parameter[];
  returns?: string;
}

/** A unit's requirement, with all that checking or rewriting it takes. */
export interface Draft {
  unit: string;
  /** Markdown. */
  text: string;
  names: NeededName[];
  /** What no requirement may hold. `spared` are words of the code that only look like hashes. */
  withheld: { lines: string[]; people: string[]; spared: string[] };
  /** What the unit adds, for a model to read. */
  excerpts: { tests: string; source: string };
}

export interface RequirementProblem {
  kind: "missing-name" | "solution-line" | "person" | "trailer" | "hash";
  message: string;
}

export interface Rewritten {
  /** The draft's own text, if there is a note. */
  text: string;
  /** Why the model's text was not taken. */
  note?: string;
  usage: Usage[];
}
