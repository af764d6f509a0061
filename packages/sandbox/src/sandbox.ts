import type { Duplex } from "node:stream";
import type {
  BlobHash,
  BlobStore,
  Environment,
  FileChange,
  FileEntry,
  ImageSource,
  SandboxKind,
  Side,
  SideService,
} from "@loopyard/contract";
import type { SnapshotEntry } from "./snapshot/manifest.ts";

/** An environment with the starting workspace in place. Plain data, good for one provider. */
export interface Image {
  /** Changes whenever the content that tests would meet does. */
  id: string;
}

export interface ImageRecipe extends Environment {
  /** Laid over the image's working folder before `install` runs. */
  base: FileEntry[];
}

/** A program's own files, added to an image and read-only in its sandboxes. */
export interface AssetRecipe {
  /** The files themselves, or an image whose working folder holds them. */
  from?: { files: FileEntry[] } | { image: string };
  /** Runs once, with network, in the asset's folder while that is still writable. */
  install?: string;
  /** `install` needs no network, and in a container gets none. */
  offline?: boolean;
  /** Set for `install`, along with `variable`. */
  env: Record<string, string>;
  /** The variable that holds the asset's folder, for `install` and for every command. */
  variable: string;
}

/** A side service with its image at hand, its placeholders filled and only granted capabilities. */
export type ReadyService = Omit<SideService, "image"> & { image: Image };

/** What a container gets beyond the defaults. */
export interface Reach {
  /** All that the engine can reach, or only these hosts, through a proxy. */
  network?: "open" | string[];
  capabilities: string[];
  env: Record<string, string>;
  /** Fill the placeholders of a whole container. */
  variables: Record<string, string>;
  /** Its own names among the services. */
  aliases: string[];
  /** Started for this sandbox alone, and ready before it is. */
  services: ReadyService[];
}

export interface SandboxSpec {
  image: Image;
  /** An `agent` sandbox can be snapshotted. A `grader` need not be, and starts faster. */
  role: "agent" | "grader";
  /** For whoever sets `reach`. A sandbox in which none of the task's work is done has no side. */
  side?: Side;
  reach?: Reach;
  /** What the sandbox is for, usually a trial's id. It goes into labels. */
  owner: string;
  /** Tells the sandboxes of the owner's present holder from those of an earlier one. */
  fence?: number;
  cpus?: number;
  memoryBytes?: number;
}

/** `scratch` is an empty folder outside the workspace, for report files and the like. */
export type Root = "workspace" | "home" | "scratch";

export interface Command {
  /** Run with `sh -c` in the workspace. It may be megabytes long. */
  script: string;
  env?: Record<string, string>;
  /** The task's own variables for a command in a whole container. A value may be a placeholder. */
  taskEnv?: Record<string, string>;
  stdin?: string;
  /** One of the `otherUsers` of a whole container. */
  user?: string;
  /** The command and its children are killed when this passes. */
  timeoutMs: number;
  /** How much of each stream is kept: its beginning and its end, half each. 1 MiB by default. */
  keepBytes?: number;
  /** Sees all of standard output as it comes, kept or not. It must not throw. */
  onStdout?(chunk: Uint8Array): void;
  /** Kills the command and its children, and makes `exec` reject with the signal's reason. */
  signal?: AbortSignal;
}

/** A command that fails is a result. Only a broken sandbox is an error. */
export interface CommandResult {
  /** 128 plus the signal's number for a killed command; null when it timed out. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: Uint8Array;
  stderr: Uint8Array;
  /** All that was printed on both streams, kept or not. */
  outputBytes: number;
}

/** Which paths of a root are looked at. A glob that matches a folder takes in all under it. */
export interface Selection {
  root: "workspace" | "home";
  include?: string[];
  exclude?: string[];
}

export interface SnapshotResult {
  /** Equal trees give equal hashes, whatever their times and however they came about. */
  hash: BlobHash;
  /** Paths left out for passing a limit. */
  omitted: string[];
  /** How long commands were held still. None is needed if nothing moved since a `fingerprint`. */
  pausedMs: number;
}

/** Takes over a connection that was made inside a sandbox. */
export type Accept = (connection: Duplex) => void;

/** What a sandbox has, in place of `fingerprint` and `snapshot`, when all its files are graded. */
export interface WholeFiles {
  /**
   * Halts the sandbox, and stores how it differs from its image. `apart` are folders of the
   * workspace that are left out, and stored as an ordinary snapshot of the workspace.
   */
  copy(apart: readonly string[]): Promise<{ snapshot: BlobHash; apart: BlobHash }>;
  /** Makes a sandbox in which nothing has run what the copied one was. */
  restore(snapshot: BlobHash): Promise<void>;
  /** Like `Sandbox.get`, for an absolute path. */
  read(path: string, maxBytes: number): ReturnType<Sandbox["get"]>;
}

export interface Sandbox {
  /** Present when the image was prepared with `whole`. */
  readonly whole?: WholeFiles;
  /** Absolute paths, as commands see them. `HOME` is `paths.home`. */
  readonly paths: Record<Root, string>;
  /** Resolves when the command's shell exits, even if a child still holds its output open. */
  exec(command: Command): Promise<CommandResult>;
  /** Applies changes in order. Whatever is in the way is replaced; no link is ever followed. */
  put(root: Root, changes: readonly FileChange[]): Promise<void>;
  /**
   * Joins the `put`s and `restore`s to the workspace that `work` makes in a row, since each costs a
   * container a process of the engine's. Nothing else may use the sandbox meanwhile.
   */
  together(work: () => Promise<void>): Promise<void>;
  /** Makes an absolute folder hold these files and no others. A task `Fault` outside a container. */
  place(folder: string, files: readonly FileEntry[]): Promise<void>;
  /** A regular file's bytes; undefined for anything else. `too-large` past `maxBytes`. */
  get(root: Root, path: string, maxBytes: number): Promise<Uint8Array | "too-large" | undefined>;
  /** A cheap token for names, sizes and times, which changes with every edit. */
  fingerprint(selection: Selection): Promise<string>;
  /**
   * The next fingerprint that is not `known`, or `known` after a minute. The looks are taken where
   * the files are, which costs far less than asking for each.
   */
  awaitEdit(selection: Selection, known: string, signal: AbortSignal): Promise<string>;
  /** Stores how the selection differs from the image. Consistent even while commands run. */
  snapshot(selection: Selection): Promise<SnapshotResult>;
  /** What the image has at these paths of the workspace. The files' contents may not be stored. */
  originals(paths: readonly string[]): Promise<SnapshotEntry[]>;
  /** Lays a snapshot over a root that is still as the image has it, but for paths in `except`. */
  restore(root: Selection["root"], snapshot: BlobHash, except?: string[]): Promise<void>;
  /** A loopback port that a server in the sandbox can take. */
  freePort(): Promise<number>;
  isListening(port: number): Promise<boolean>;
  /** Opens an agent's one way out, and resolves to its port on the sandbox's loopback. Call it once. */
  tunnel(accept: Accept): Promise<number>;
  /** Kills every process and confirms it dead. Files stay, and the sandbox can be used again. */
  halt(): Promise<void>;
  /** Halts and removes everything. Safe to call twice. */
  destroy(): Promise<void>;
}

/**
 * Errors are `Fault`s: the task's when its image cannot be built or its `install` fails, the
 * infrastructure's otherwise. Nothing that a command does makes a method throw.
 */
export interface SandboxProvider {
  readonly kind: SandboxKind;
  readonly isolated: boolean;
  /** Builds once per recipe; later calls, and calls at the same time, share the result. */
  prepare(recipe: ImageRecipe, signal: AbortSignal): Promise<Image>;
  /** The image with an asset added. Its starting workspace is still that of `image`. */
  withAsset(image: Image, asset: AssetRecipe, signal: AbortSignal): Promise<Image>;
  /** Pulls or builds it. Absent from a provider that cannot start side services. */
  serviceImage?(source: ImageSource, signal: AbortSignal): Promise<Image>;
  start(spec: SandboxSpec, signal: AbortSignal): Promise<Sandbox>;
  /**
   * Removes what this installation's killed workers left behind: every sandbox whose owner is not
   * live, and abandoned image builds. Resolves to the number of sandboxes removed.
   */
  reap(isLive: (owner: string, fence?: number) => Promise<boolean>): Promise<number>;
}

export interface ProviderOptions {
  /** Where snapshots are stored and read. */
  blobs: BlobStore;
  /** Where the local provider keeps its images. */
  cacheDir: string;
  /** Marks everything that the provider makes, so that `reap` leaves other installations alone. */
  installation: string;
}
