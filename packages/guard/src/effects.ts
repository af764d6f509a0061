import type { Finding } from "./findings.ts";

/** Paths are absolute, unless they start with a mark. They may hold marks and globs. */
export type Action =
  /** `otherwise` is the path if an unchecked `cd` has failed. */
  | { kind: "delete"; path: string; isDeep: boolean; otherwise?: string }
  /** `to`: its new name, or the folder that it goes into. */
  | { kind: "move"; path: string; to?: string }
  /** `content` is given when all of the file is replaced. With `isCopy`, the path may be a folder. */
  | { kind: "write"; path: string; isDeep?: boolean; content?: string; isCopy?: boolean }
  /** Changes its mode, its owner or its attributes. */
  | { kind: "alter"; path: string; isDeep: boolean }
  /** Something that writes names it, and the guard cannot tell what for. */
  | { kind: "mention"; path: string }
  | { kind: "make"; path: string }
  | { kind: "link"; path: string; target: string }
  /** `isSeen`: the output reaches the agent. */
  | { kind: "read"; path: string; isSeen: boolean }
  | { kind: "list"; path: string; isDeep: boolean }
  | { kind: "run"; path: string }
  | { kind: "hazard"; finding: Finding };

/** One thing that a call would do. `via`: the scripts through which it does so, outermost first. */
export type Effect = Action & { via?: string[] };

export interface Place {
  workspace: string;
  home: string;
}
