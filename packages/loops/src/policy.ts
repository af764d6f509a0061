import type {
  AgentRole,
  FeedbackLevel,
  GateVerdict,
  Paperwork,
  PipelineSettings,
} from "@loopyard/contract";
import type { WorkMoves } from "./work.ts";

/** What the run permits the agent to hear from the grader. */
export interface Feedback {
  text: string;
  /** Whether each unit that was tested passes. Absent when the feedback names nothing. */
  passes?: ReadonlyMap<string, boolean>;
}

export interface PromptOptions {
  resume?: boolean;
  /** Ends the turn sooner than the round's deadline would. */
  timeoutMs?: number;
  /** Tells the agent its part of the work, beside what the prompt says. */
  role?: AgentRole;
  attempt?: number;
}

/** What a policy can do. Paths are relative to the workspace. */
export interface Moves extends WorkMoves {
  /** Starts the agent and waits until it ends or the deadline comes. */
  prompt(text: string, options?: PromptOptions): Promise<void>;
  /** Runs a command in the agent's sandbox, on the agent's clock. The status is null after a timeout. */
  run(
    command: string,
    options?: { timeoutMs: number },
  ): Promise<{ exitCode: number | null; output: string }>;
  /** Undefined unless it is a regular file of at most 8 MiB. */
  read(path: string): Promise<string | undefined>;
  /** Whether a regular file is there. */
  exists(path: string): Promise<boolean>;
  write(path: string, text: string): Promise<void>;
  /** Adds a line to the trace. */
  note(text: string): Promise<void>;
  /** The round has run out of time, tokens or money, and `prompt` does nothing. */
  isOver(): boolean;
  /** What is left of the agent's time in this round. */
  timeLeftMs(): number;
}

/** All that a policy knows of its round. */
export interface Round extends Moves {
  /** From 1. */
  number: number;
  instruction: string;
  /** The units that the agent has been told of, in an order that says nothing of the graph. */
  told: string[];
  /** Those that it is told of for the first time. */
  disclosed: ReadonlySet<string>;
  claimed: ReadonlySet<string>;
  staged: boolean;
  /** Where the agent is to write its plan and its claims. */
  paperwork: Paperwork;
  feedbackLevel: FeedbackLevel;
  /** On the previous round's work; absent in round 1 and under `feedback: none`. */
  feedback?: Feedback;
  /** Set when `gate: baseline` has undone the previous round. */
  rolledBack?: GateVerdict;
  /** The run's `loop.pipeline`. */
  pipeline?: PipelineSettings;
  deadline: Date;
  /** What the policy returned from the previous round; null at first. */
  state: unknown;
  /** The prompt that `continuation` would give, for a policy that builds on it. */
  standardPrompt: string;
}

export interface Policy {
  name: string;
  /** Set for a policy from a module: the hash of its file. */
  version?: string;
  /** Ends the trial after this many rounds, whatever the run asks for. */
  maxRounds?: number;
  /** It puts its work through the gate itself, so `gate: baseline` adds nothing. */
  isGated?: boolean;
  /** Plays one round, and returns JSON that the next one gets as its state. */
  play(round: Round): Promise<unknown>;
}
