export type Decision = "allow" | "ask" | "deny";

/** One use of a tool. A relative path is taken from `cwd`, which defaults to the workspace. */
export type Call =
  | { kind: "command"; command: string; cwd?: string }
  | { kind: "read" | "list" | "edit" | "delete"; path: string; cwd?: string }
  | { kind: "write"; path: string; content?: string; cwd?: string };

export interface Judgement {
  decision: Decision;
  /** Sentences, the gravest first. */
  reasons: string[];
  /** The names of the rules that objected. */
  rules: string[];
}

export interface Verdict extends Judgement {
  /** The call must not be carried out. Never true in `observe`. */
  blocked: boolean;
  /** Which strike of the turn this is, from 1, or null if it is none. */
  strike: number | null;
  /** The agent must be stopped. Never true in `observe`. */
  endsTurn: boolean;
  /** What the agent gets in place of the tool's result. Empty unless `blocked`. */
  message: string;
}

/** The shape of `openModel(…).ask`. */
export type AskModel = (
  system: string,
  messages: { role: "user"; content: string }[],
) => Promise<string>;

export interface Surroundings {
  /** Absolute, as the agent sees it. */
  workspace: string;
  /** The agent's home folder. */
  home?: string;
  /** Globs, from the workspace unless absolute. A folder locks all that is in it. */
  locked?: readonly string[];
  /** The text of a file, by its absolute path in the sandbox, or undefined if it has none. */
  readFile?: (path: string) => Promise<string | undefined>;
  /** Whether the workspace began with anything at this path from it, which may hold `*` or `?`. */
  wasGiven?: (path: string) => Promise<boolean>;
  askModel?: AskModel;
  /** What the user asked for. Only the model stage reads it. */
  instruction?: string;
}

/** Plain JSON. */
export type GuardState = {
  strikes: number;
  listed: string[];
  read: string[];
  made: string[];
  moved?: string[];
  downloaded: string[];
  secrets: string[];
  links: string[][];
  reminded: string[];
};

export interface GuardOptions extends Surroundings {
  mode: "observe" | "enforce";
  /** What `state()` gave earlier. */
  state?: GuardState;
}

export interface Guard {
  /** Never rejects. Calls are judged one at a time, in the order in which they were made. */
  judge(call: Call): Promise<Verdict>;
  /** Forgets strikes and listings. An instruction replaces the earlier one. */
  newTurn(instruction?: string): void;
  state(): GuardState;
}
