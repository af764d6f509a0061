import { InputError, messageOf, type RunSpecInput } from "@loopyard/contract";

export interface AgentDraft {
  /** Tells the rows of the form apart. */
  id: number;
  kind: string;
  model: string;
  name: string;
  command: string;
  /** Any further keys of its kind, as a JSON object. */
  options: string;
}

/** The form as it is typed. What is left empty takes the server's default. */
export interface Draft {
  tasks: string[];
  agents: AgentDraft[];
  settings: Partial<Record<string, string>>;
}

export const newAgent = (id: number): AgentDraft => ({
  id,
  kind: "",
  model: "",
  name: "",
  command: "",
  options: "",
});

const textOf = (typed: string | undefined) => typed?.trim() || undefined;

function numberOf(place: string, typed: string | undefined): number | undefined {
  const text = textOf(typed);
  if (text === undefined) return undefined;
  const digits = text.replace(/^\$/, "");
  // A comma counts only between thousands: neither "1,5" nor "0,500" may grow by it.
  const isGrouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const value = Number(isGrouped ? digits.replaceAll(",", "") : digits);
  if (Number.isFinite(value)) return value;
  throw new InputError([{ place, message: `expected a number such as 25 or 0.5, not "${text}"` }]);
}

function optionsOf({ options }: AgentDraft, nth: number): object {
  try {
    const value: unknown = JSON.parse(textOf(options) ?? "{}");
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
    throw new Error('expected an object such as {"seed": 2}');
  } catch (error) {
    throw new InputError([{ place: `Agent ${nth + 1}, more keys`, message: messageOf(error) }]);
  }
}

/** Throws an `InputError` that says what to fill in. The server checks all the rest. */
export function specOf({ tasks, agents, settings }: Draft): RunSpecInput {
  if (tasks.length === 0) throw new InputError("Choose a suite or a task.");
  const kindless = agents.findIndex(({ kind }) => !kind);
  if (kindless !== -1) throw new InputError(`Choose a kind for agent ${kindless + 1}.`);
  const spec = {
    name: textOf(settings.name),
    tasks,
    agents: agents.map((agent, nth) => ({
      kind: agent.kind,
      model: textOf(agent.model),
      name: textOf(agent.name),
      command: agent.kind === "command" ? textOf(agent.command) : undefined,
      ...optionsOf(agent, nth),
    })),
    loop: {
      policy: textOf(settings.policy),
      rounds: numberOf("Rounds", settings.rounds),
      stop: textOf(settings.stop),
      feedback: textOf(settings.feedback),
      disclosure: textOf(settings.disclosure),
      guard: textOf(settings.guard),
      guardModel: textOf(settings.guardModel),
      gate: textOf(settings.gate),
    },
    attempts: numberOf("Attempts", settings.attempts),
    concurrency: numberOf("Trials at once", settings.concurrency),
    limits: {
      time: textOf(settings.time),
      tokens: numberOf("Tokens per trial", settings.tokens),
      costUsd: numberOf("Dollars per trial", settings.costUsd),
    },
    budgetUsd: numberOf("Budget in dollars", settings.budgetUsd),
  };
  return spec as RunSpecInput;
}
