import type { ModelAccess } from "@loopyard/agents";
import {
  type AllowanceKind,
  asFault,
  type EventOf,
  Fault,
  type Task,
  totalOf,
  type Usage,
} from "@loopyard/contract";
import { type Gateway, type Metering, openModel, redactor, splitModel } from "@loopyard/gateway";
import type { Sandbox } from "@loopyard/sandbox";
import type { AgentClock } from "./clock.ts";
import type { TurnGuard } from "./guard/turn.ts";
import type { Trial } from "./open.ts";

/** The run's budget was gone before the trial had called a model, so there is nothing to grade. */
export class NoBudgetLeft extends Error {
  override name = "NoBudgetLeft";
  override message = "its run's budget was spent before it began";
}

/** The turn that is under way. */
export interface Caller {
  round: number;
  clock: AgentClock;
  /** The agent can make no more calls, and must be stopped. */
  stop(): void;
  guard(): TurnGuard | undefined;
}

type Parts = Pick<
  Trial,
  "models" | "account" | "history" | "record" | "equipped" | "task" | "signal"
>;

type Mark = Pick<EventOf<"model.used">, "byGuard">;

const REFUSALS: Record<AllowanceKind, string> = {
  tokens: "The trial has reached its token limit.",
  cost: "The trial has reached its cost limit.",
  budget: "The run has spent its budget.",
};

/** The gateway's proxy cannot reach a sandbox's side services. */
function sparingServices(variables: Record<string, string>, { environment }: Task) {
  const names = environment.composed?.services.flatMap(({ name, aliases }) => [name, ...aliases]);
  if (!variables.NO_PROXY || !names?.length) return variables;
  const exempt = [variables.NO_PROXY, ...names].join();
  return { ...variables, NO_PROXY: exempt, no_proxy: exempt };
}

/** Joins a trial's agent to its gateway, and the gateway to the trace, the clock and the limits. */
export class ModelLine {
  private readonly parts: Parts;
  private gateway?: Gateway;
  private origin = "";
  private caller?: Caller;
  private round = 0;
  private fault?: Error;
  private wasRefusedForBudget = false;

  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** For all that is stored of what the agent said. */
  redactor() {
    const token = this.gateway ? [this.gateway.token] : [];
    const { models, equipped } = this.parts;
    return redactor([...(models?.secrets ?? []), ...equipped.secrets, ...token]);
  }

  /** Opens the line for one turn. An agent with no model and no host gets no way out at all. */
  async connect(sandbox: Sandbox, caller: Caller) {
    const { models: allowed, hosts } = this.parts.history.manifest.reach ?? {
      models: [],
      hosts: [],
    };
    this.caller = caller;
    this.round = caller.round;
    if (allowed.length + hosts.length === 0) return { variables: {} };
    const gateway = this.gateway ?? (await this.open(sandbox));
    const variables = sparingServices(gateway.variables(this.origin), this.parts.task);
    const [own] = allowed;
    if (!own) return { variables };
    const model: ModelAccess = {
      ...splitModel(own),
      dialects: this.parts.models?.dialectsOf(own) ?? [],
      origin: this.origin,
      token: gateway.token,
      variables,
      hasAnswered: () => this.parts.history.standingSpend().calls > 0,
      fetch: (url, init) => gateway.fetch(url, init),
    };
    return { variables, model };
  }

  /** The guard's own way to its model: on the trial's ledger and limits, and with no tunnel to it. */
  guardModel() {
    const { models, history, signal } = this.parts;
    const { loop, reach } = history.manifest;
    if (!models || !loop.guardModel || !reach?.models.length) return undefined;
    return openModel(models, loop.guardModel, signal, this.metering({ byGuard: true }));
  }

  /** Stops the agent. `hangUp` throws the first such error. */
  fail(error: unknown): void {
    this.fault ??= error instanceof Error ? error : asFault(error);
    this.caller?.stop();
  }

  /** Waits for the usage of the turn's last calls. Throws what made the turn void, if anything. */
  async hangUp(hasAgentFailed: boolean): Promise<void> {
    this.caller = undefined;
    await this.gateway?.settle(hasAgentFailed);
    if (this.fault) throw this.fault;
  }

  /** What the agent has used up. A void round or a failed call takes nothing from the trial's own limits. */
  outOf(): AllowanceKind | undefined {
    const { history } = this.parts;
    const { limits } = history.manifest;
    const { tokens, costUsd } = history.standingSpend();
    if (limits.tokens !== null && totalOf(tokens) >= limits.tokens) return "tokens";
    if (limits.costUsd !== null && (costUsd ?? 0) >= limits.costUsd) return "cost";
    return this.wasRefusedForBudget ? "budget" : undefined;
  }

  async close(): Promise<void> {
    await this.gateway?.close();
  }

  private async open(sandbox: Sandbox): Promise<Gateway> {
    const { models, history } = this.parts;
    const { reach } = history.manifest;
    if (!models || !reach) throw new Fault("infrastructure", "this worker has no gateway");
    const gateway = models.open({
      ...reach,
      ...this.metering(),
      refusalOfTools: () => this.caller?.guard()?.refusalOfTools(),
      hookAt: (path) => this.caller?.guard()?.hookAt(path),
      offTheClock: () => this.caller?.clock.pause() ?? (() => {}),
    });
    this.gateway = gateway;
    this.origin = `http://127.0.0.1:${await sandbox.tunnel((socket) => gateway.accept(socket))}`;
    return gateway;
  }

  private metering(mark: Mark = {}): Metering {
    const { account, record } = this.parts;
    return {
      refusal: () => this.caller?.guard()?.refusal() ?? this.refusal(),
      slot: async (provider, signal) => (await account?.slot(provider, signal)) ?? (() => {}),
      onUsage: (usage) => this.charge(usage, mark).catch((error) => this.fail(error)),
      onRetry: (retry) =>
        void record({ type: "model.retried", round: this.round, ...retry }).catch(() => {}),
      onFault: (fault) => this.fail(fault),
    };
  }

  private async charge(usage: Usage, mark: Mark): Promise<void> {
    const { account, record } = this.parts;
    // The account is charged even if the trace is no longer this worker's to write.
    const writes = [
      account?.charge(usage),
      record({ type: "model.used", round: this.round, ...usage, ...mark }),
    ];
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  private refusal(): string | undefined {
    const { account, history } = this.parts;
    if (!this.caller) return "The agent's turn is over.";
    const standing = this.outOf() ? undefined : account?.standing();
    if (standing instanceof Error) this.fail(standing);
    else if (standing === "spent" && history.standingSpend().calls === 0)
      this.fail(new NoBudgetLeft());
    else if (standing === "spent") this.wasRefusedForBudget = true;
    if (this.fault) return "The trial cannot go on.";
    const outOf = this.outOf();
    if (outOf) this.caller.stop();
    return outOf && REFUSALS[outOf];
  }
}
