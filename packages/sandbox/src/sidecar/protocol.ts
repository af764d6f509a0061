// Each call is one HTTP/2 stream. The request is a frame of JSON, then the content of any files.
// The reply is DATA frames and then END or ERROR, so that a cut stream never passes for a whole one.
import type { Root, Selection } from "../sandbox.ts";
import type { FileWrite, User, Write } from "../tree/write.ts";

/** A stream to this path is no call: once answered, it carries one connection of the agent's. */
export const TUNNEL_PATH = "/tunnel";

export const [DATA, END, ERROR] = [1, 2, 3];

/** Where the sidecar mounts the sandbox's volumes. */
export const MOUNTS: Record<Root, string> = {
  workspace: "/volumes/workspace",
  home: "/volumes/home",
  scratch: "/volumes/scratch",
};

export type Call =
  /** Takes the volumes, as they are now, for the image. */
  | { call: "watch" }
  | { call: "listen" }
  | { call: "scan" | "fingerprint"; selection: Selection }
  | { call: "awaitEdit"; selection: Selection; known: string }
  | { call: "originals"; paths: readonly string[] }
  | { call: "size"; root: Root; path: string }
  | { call: "read"; root: Root; path: string; size: number }
  | {
      call: "write";
      root: Root;
      user: User;
      writes: readonly (Exclude<Write, FileWrite> | Omit<FileWrite, "open">)[];
    };

export const SESSION_OPTIONS = {
  // In megabytes. The manifest of a large snapshot is over the default of 10.
  maxSessionMemory: 1024,
  settings: { initialWindowSize: 2 ** 20, maxFrameSize: 2 ** 18 },
};
export const SESSION_WINDOW_BYTES = 2 ** 23;
