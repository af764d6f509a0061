import { randomBytes } from "node:crypto";
import type { Attempt, Guarding, Listener } from "@loopyard/agents";
import { Fault, messageOf } from "@loopyard/contract";
import { UnusableReply } from "@loopyard/gateway";
import { createGuard, type Guard, type Verdict } from "@loopyard/guard";
import type { AgentClock } from "../clock.ts";
import type { Trial } from "../open.ts";
import type { Transcript } from "../transcript.ts";
import { decisionWriter } from "./decisions.ts";
import type { RoundGuard } from "./round.ts";
import { restoredState, storedState } from "./state.ts";

const MAX_CALLS_IN_A_TURN = 100_000;
const MAX_SCRIPT_BYTES = 2 ** 21;
const TOO_LATE = "Not run: the turn is over.";
const STOPPED = "The guard has ended this turn.";
const NOT_LIVE = "The guard's hook is not live.";

interface Setting {
  clock: AgentClock;
  transcript: Transcript;
  stop(): void;
  isOver(): boolean;
}

/** The guard over one start of the agent. Its work is done one piece at a time, off the agent's clock. */
export class TurnGuard implements Guarding {
  readonly mode: Guarding["mode"];
  readonly prompt: string;
  hasEndedTurn = false;
  private readonly trial: Trial;
  private readonly ofRound: RoundGuard;
  private readonly setting: Setting;
  private readonly guard: Guard;
  private readonly model: ReturnType<Trial["line"]["guardModel"]>;
  private readonly eventOf: ReturnType<typeof decisionWriter>;
  private hook?: { path: string; listener: Listener };
  private latest: Promise<unknown> = Promise.resolve();
  private calls = 0;
  private isClosed = false;
  /** The model stage has had no reply, and the turn is over. */
  private wasCutShort = false;

  constructor(trial: Trial, ofRound: RoundGuard, setting: Setting) {
    const { mode, locked, state, sandbox, wasGiven } = ofRound;
    this.mode = mode;
    this.prompt = ofRound.prompt;
    this.trial = trial;
    this.ofRound = ofRound;
    this.setting = setting;
    this.eventOf = decisionWriter(ofRound, trial.line.redactor().text);
    const model = trial.line.guardModel();
    this.model = model;
    this.guard = createGuard({
      mode,
      locked,
      state: restoredState(state, sandbox),
      workspace: sandbox.paths.workspace,
      home: sandbox.paths.home,
      readFile: (path) => this.readFile(path),
      wasGiven:
        wasGiven &&
        ((path) =>
          wasGiven(path).catch((error) => {
            // A sandbox that cannot start must not cost the agent a strike.
            trial.line.fail(error);
            return true;
          })),
      askModel:
        model && ((...question) => model.ask(...question).catch((error) => this.unanswered(error))),
    });
    this.guard.newTurn(ofRound.instruction);
  }

  judge(attempt: Attempt): Promise<string | undefined> {
    return this.inOrder(async () => {
      const late = this.mode === "enforce" ? TOO_LATE : undefined;
      if (this.isClosed || this.hasEndedTurn) return late;
      const verdict = await this.verdictOn(attempt);
      if (this.wasCutShort) return late;
      if (!verdict) return undefined;
      // The call's own step goes first.
      await this.setting.transcript.flush();
      await this.trial.record(this.eventOf(attempt, verdict));
      this.calls += 1;
      if (verdict.endsTurn || this.calls >= MAX_CALLS_IN_A_TURN) {
        this.hasEndedTurn = true;
        this.setting.stop();
      }
      return verdict.blocked ? verdict.message : undefined;
    });
  }

  async keepLocks(): Promise<string | undefined> {
    const { locks } = this.ofRound;
    const paths = locks && !this.isClosed ? await this.inOrder(() => locks.restore()) : [];
    if (paths.length === 0) return undefined;
    return `The guard found locked files changed, and has put them back: ${paths.join(", ")}. Only the user can unlock them.`;
  }

  listen(listener: Listener): string {
    this.hook = { path: `/hook/${randomBytes(16).toString("hex")}`, listener };
    return this.hook.path;
  }

  fail(fault: Fault): void {
    this.trial.line.fail(fault);
  }

  hookAt(path: string) {
    const { hook } = this;
    return path === hook?.path ? (body: string) => hook.listener.answer(body) : undefined;
  }

  refusal(): string | undefined {
    return this.hasEndedTurn ? STOPPED : undefined;
  }

  /** No model gets to choose a command that nobody would judge. */
  refusalOfTools(): string | undefined {
    return this.hook?.listener.proveLive() === false ? NOT_LIVE : undefined;
  }

  /** Once the agent is halted. Leaves what the guard has learnt to the next turn. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.model?.close();
    await this.latest;
    const redact = this.trial.line.redactor().text;
    this.ofRound.state = storedState(this.guard.state(), this.ofRound.sandbox, redact);
  }

  /** The guard refuses what it cannot judge, and a provider's failure must not lower a score that way. */
  private unanswered(error: unknown): never {
    if (error instanceof UnusableReply) throw error;
    this.wasCutShort = true;
    if (!this.isClosed && !this.setting.isOver()) {
      this.fail(new Fault("provider", `The guard's model gave no reply: ${messageOf(error)}`));
    }
    throw error;
  }

  private inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.latest.then(() => work().finally(this.setting.clock.pause()));
    this.latest = result.catch((error) => this.trial.line.fail(error));
    return result;
  }

  /** That on the first act that is objected to, so that one call is at most one strike. */
  private async verdictOn({ acts }: Attempt): Promise<Verdict | undefined> {
    let verdict: Verdict | undefined;
    for (const act of acts) {
      verdict = await this.guard.judge(act);
      if (verdict.decision !== "allow") break;
    }
    return verdict;
  }

  private async readFile(path: string): Promise<string | undefined> {
    if (path.includes("\0") || path.length > 4096 || this.isClosed) return undefined;
    const script = `[ -f "$FILE" ] && head -c ${MAX_SCRIPT_BYTES} "$FILE"`;
    const limits = { timeoutMs: 60_000, keepBytes: MAX_SCRIPT_BYTES, signal: this.trial.signal };
    try {
      const { exitCode, stdout } = await this.ofRound.sandbox.exec({
        script,
        env: { FILE: path },
        ...limits,
      });
      return exitCode === 0 ? Buffer.from(stdout).toString() : undefined;
    } catch (error) {
      // The guard would take a broken sandbox for a missing file.
      this.trial.line.fail(error);
      return undefined;
    }
  }
}
