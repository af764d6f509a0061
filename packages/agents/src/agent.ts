import type {
  AgentRole,
  AgentStep,
  BlobHash,
  Dialect,
  Fault,
  FileChange,
  FileEntry,
  Paperwork,
} from "@loopyard/contract";
import type { Call as Act } from "@loopyard/guard";
import type {
  AssetRecipe,
  CommandResult,
  Image,
  Sandbox,
  SandboxProvider,
} from "@loopyard/sandbox";
import type { z } from "zod";

/** One unit's part of the reference solution. */
export interface SolutionStep {
  unit: string;
  changes: FileChange[];
  /** For a solution that works on more than the workspace. Run after the changes. */
  run?(sandbox: Sandbox, signal: AbortSignal): Promise<CommandResult>;
}

/** A unit and its prerequisites. */
export interface PlannedUnit {
  id: string;
  needs: readonly string[];
}

/** How an agent reaches its model. */
export interface ModelAccess {
  /** The two halves of `provider/name`. */
  provider: string;
  name: string;
  /** The request formats in which this provider can be called, the best first. */
  dialects: readonly Dialect[];
  /** The gateway as the sandbox sees it. Its paths are the providers' own, such as `/v1/messages`. */
  origin: string;
  token: string;
  /** `ANTHROPIC_BASE_URL`, `ANTHROPIC_API_KEY` and the like, and the proxy if there is one. */
  variables: Record<string, string>;
  /** Whether a model has answered any call of this trial. */
  hasAnswered(): boolean;
  /** The gateway as the worker sees it. */
  fetch(url: string, init: RequestInit): Promise<Response>;
}

export type { Act };

/** A tool call, with what it would do in the guard's terms. */
export interface Attempt {
  /** As in the transcript, where that is known. */
  id?: string;
  tool: string;
  acts: Act[];
}

/** The end, outside the sandbox, of a program's hook. */
export interface Listener {
  /** Takes what the hook was given, and gives what it is to print. Undefined if that is no event. */
  answer(body: string): Promise<string | undefined>;
  /** Asked before the model is offered tools. Fails the round, unless the hook has been heard from. */
  proveLive(): boolean;
}

/** The guard, for one turn. */
export interface Guarding {
  mode: "observe" | "enforce";
  /** For the system prompt. Empty under `observe`. */
  prompt: string;
  /** Resolves to a refusal, which the agent gets in place of the tool's result; or to undefined. */
  judge(attempt: Attempt): Promise<string | undefined>;
  /** Puts back locked files. If any had changed, resolves to what the agent is told of it. */
  keepLocks(): Promise<string | undefined>;
  /** Gives the path at which the gateway passes requests on to the listener. */
  listen(listener: Listener): string;
  /** Stops the agent, and leaves the round void. */
  fail(fault: Fault): void;
}

/** One start of an agent. */
export interface Turn {
  sandbox: Sandbox;
  prompt: string;
  /** From 1. */
  round: number;
  /** True to go on with the previous turn's conversation, false for a fresh context. */
  resume: boolean;
  /** Set when the loop gives the turn one part of the work. `attempt` counts from 1 in a round. */
  part?: { role: AgentRole; attempt: number };
  /** What the agent is told. The engine keeps the time, and halts the sandbox when it is up. */
  deadline: Date;
  isOver(): boolean;
  /** What the agent's previous turn returned; null at first. */
  state: unknown;
  signal: AbortSignal;
  /** What leads programs to the gateway. Empty for an agent with no model and no further host. */
  variables: Record<string, string>;
  /** Absent when the agent's spec names no model. */
  model?: ModelAccess;
  /** Absent while the guard is off. */
  guard?: Guarding;
  /** Adds to the transcript. The engine redacts and shortens each step. */
  report(step: AgentStep): void;
  /** What only scripted agents may use. */
  script: {
    /** Differs between the attempts of a task, and is the same whenever one is run again. */
    seed: string;
    paperwork: Paperwork;
    /** The units that the agent has been told of, prerequisites first. */
    graph(): PlannedUnit[];
    /** The reference solution of the units that the agent has been told of. */
    reference(): Promise<SolutionStep[]>;
    /** Resolves once the workspace, as it is now, has had its checkpoint. */
    pause(): Promise<void>;
  };
}

export interface TurnResult {
  exitCode: number | null;
  /** The beginning and the end of what the agent printed. */
  output: Uint8Array;
  outputBytes: number;
  /** JSON, stored at the round's end. */
  state: unknown;
}

/** Where an agent is to be installed. */
export interface Site {
  sandboxes: SandboxProvider;
  /** The task's image. */
  image: Image;
  /** The owner of any sandbox that is started to look at the image. */
  owner: string;
  /** A folder of the worker's that outlasts the trial. */
  cacheDir: string;
  isGuarded?: boolean;
  /** The files of an uploaded folder. */
  upload(hash: BlobHash): Promise<FileEntry[]>;
  signal: AbortSignal;
}

export interface Agent {
  /** What must be added to the task's image. */
  asset?(site: Site): Promise<AssetRecipe | undefined>;
  /** Uploaded folders that `asset` will ask for. */
  uploads?: BlobHash[];
  /** In place of its kind's, when its spec names them. */
  dialects?: readonly Dialect[];
  /** What in its spec would undo a guard. */
  clashWithGuard?: string;
  play(turn: Turn): Promise<TurnResult>;
  /** Its state once the workspace is back as it was at `then`. Without this, it keeps its state. */
  rewind?(now: unknown, then: unknown): unknown;
}

export interface AgentKind<Options extends z.ZodType = z.ZodType> {
  kind: string;
  /** The keys of the agent's spec beyond those that all agents share. */
  options: Options;
  /** It stands in for a real agent, and its scores must be labelled so. */
  simulated?: boolean;
  /** It calls no model, so that one in its spec is only a label. */
  scripted?: boolean;
  /** It lets `Turn.guard` judge its tool calls. */
  guardable?: boolean;
  /** Set for an agent that needs a model: the request formats that it can send. */
  dialects?: readonly Dialect[];
  create(options: z.output<Options>, model: string | undefined): Agent;
}

export const defineAgent = <Options extends z.ZodType>(kind: AgentKind<Options>): AgentKind => kind;
