// The Agent Trajectory Interchange Format, which Harbor's tools read. Keys of our own go in `extra`.
import type { AgentStep, BlobHash, EventOf, TraceEvent } from "@loopyard/contract";
import { NO_SPEND, type Spend, spendOf, withCall } from "./spend.ts";

interface Step {
  timestamp: string;
  source: "system" | "user" | "agent";
  message: string;
  reasoning_content?: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: { source_call_id?: string; content: string }[] };
  extra: { round?: number; void?: true; [key: string]: unknown };
}

const promptTokens = ({ tokens }: Spend) => tokens.input + tokens.cacheRead + tokens.cacheWrite;

function argumentsOf(input: string): object {
  try {
    const value: unknown = JSON.parse(input);
    return value && typeof value === "object" && !Array.isArray(value) ? value : { input: value };
  } catch {
    return { input };
  }
}

/** Gathers a trace's transcript into steps, each of the agent's being one reply with its results. */
class Steps {
  readonly all: Step[] = [];
  readonly spends = new Map<Step, Spend>();
  private readonly callers = new Map<string, Step>();
  private reply?: Step;
  private turnStart = 0;
  private roundStart = 0;
  private turnStartedAt?: string;

  add(event: TraceEvent, textOf: (blob: BlobHash) => string): void {
    const stamp = { timestamp: event.at, extra: "round" in event ? { round: event.round } : {} };
    switch (event.type) {
      case "round.started":
        this.roundStart = this.all.length;
        this.startTurn(event.at);
        break;
      case "agent.stepped":
        this.addStep(event.step, stamp);
        break;
      case "model.used": {
        if (event.byGuard) break;
        // The gateway and the agent report apart, so a call is put with the reply nearest to it.
        const isCharged = this.reply && this.spends.has(this.reply);
        const step = this.replying(stamp, isCharged && Boolean(this.reply?.observation));
        this.spends.set(step, withCall(this.spends.get(step) ?? NO_SPEND, event));
        break;
      }
      case "agent.exited":
        this.endTurn(event, stamp, textOf);
        break;
      case "round.voided":
        for (const step of this.all.slice(this.roundStart)) step.extra.void = true;
        this.all.push({
          ...stamp,
          source: "system",
          message: `The round is void: ${event.reason}`,
        });
        break;
    }
  }

  private startTurn(at: string): void {
    this.turnStart = this.all.length;
    this.turnStartedAt = at;
    this.reply = undefined;
    this.callers.clear();
  }

  private endTurn(
    event: EventOf<"agent.exited">,
    stamp: Stamp,
    textOf: (blob: BlobHash) => string,
  ) {
    const hasSpoken = this.all
      .slice(this.turnStart)
      .some((step) => step.message || step.tool_calls);
    if (!hasSpoken) this.replying(stamp).message = textOf(event.log);
    this.all.splice(this.turnStart, 0, {
      timestamp: this.turnStartedAt ?? stamp.timestamp,
      source: "user",
      message: textOf(event.prompt),
      extra: { ...stamp.extra },
    });
    this.startTurn(stamp.timestamp);
  }

  private replying(stamp: Stamp, isNew = Boolean(this.reply?.observation)): Step {
    if (!this.reply || isNew) {
      this.reply = { ...stamp, extra: { ...stamp.extra }, source: "agent", message: "" };
      this.all.push(this.reply);
    }
    return this.reply;
  }

  private addStep(step: AgentStep, stamp: Stamp): void {
    if (step.kind === "compaction" || step.kind === "error") {
      const message = step.kind === "error" ? step.text : "The context was compacted.";
      this.all.push({
        ...stamp,
        source: "system",
        message,
        extra: { ...stamp.extra, kind: step.kind },
      });
      this.reply = undefined;
    } else if (step.kind === "result") {
      const caller = this.callers.get(step.id);
      const into = caller ?? this.replying(stamp, false);
      into.observation ??= { results: [] };
      into.observation.results.push({ source_call_id: caller && step.id, content: step.output });
    } else if (step.kind === "plan") {
      this.replying(stamp, false).extra.plan = step.items;
    } else if (step.kind === "call") {
      const into = this.replying(stamp);
      into.tool_calls ??= [];
      into.tool_calls.push({
        tool_call_id: step.id,
        function_name: step.tool,
        arguments: argumentsOf(step.input),
      });
      this.callers.set(step.id, into);
    } else {
      const into = this.replying(stamp);
      const key = step.kind === "message" ? "message" : "reasoning_content";
      into[key] = [into[key], step.text].filter(Boolean).join("\n\n");
    }
  }
}

type Stamp = Pick<Step, "timestamp" | "extra">;

/** A trial's transcript as ATIF; undefined until the agent has done anything. */
export function trajectoryOf(
  trialId: string,
  events: readonly TraceEvent[],
  textOf: (blob: BlobHash) => string,
) {
  const manifest = events.find((event) => event.type === "trial.started")?.manifest;
  const steps = new Steps();
  for (const event of events) steps.add(event, textOf);
  if (!manifest || steps.all.length === 0) return undefined;
  const { name, version, model, kind } = manifest.agent;
  const total = spendOf(events);
  const metricsOf = (spend: Spend) => ({
    prompt_tokens: promptTokens(spend),
    completion_tokens: spend.tokens.output,
    cached_tokens: spend.tokens.cacheRead,
    cost_usd: spend.costUsd ?? undefined,
    extra: { cache_write_tokens: spend.tokens.cacheWrite },
  });
  const totals = Object.entries(total.calls > 0 ? metricsOf(total) : {});
  return {
    schema_version: "ATIF-v1.7",
    session_id: trialId,
    agent: { name, version, model_name: model ?? undefined, extra: { kind } },
    steps: steps.all.map((step, at) => {
      const spend = steps.spends.get(step);
      return { step_id: at + 1, ...step, metrics: spend && metricsOf(spend) };
    }),
    final_metrics: {
      ...Object.fromEntries(
        totals.map(([key, value]) => [key === "extra" ? key : `total_${key}`, value]),
      ),
      total_steps: steps.all.length,
    },
    extra: { task: manifest.task, loop: manifest.loop },
  };
}
