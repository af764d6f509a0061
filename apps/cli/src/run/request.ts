import {
  type CheckpointMode,
  type Duration,
  InputError,
  isRecord,
  type Loop,
  type Mistake,
  type ProtocolName,
  parseInput,
  type RunSpec,
  relocated,
  runRequestSchema,
} from "@loopyard/contract";
import { expandMatrix } from "@loopyard/experiments";
import { readAgentFiles } from "./agent-file.ts";
import { withContextRead } from "./context-files.ts";
import { readMatrix } from "./matrix-file.ts";
import { readSpecFile, type SpecFile } from "./spec-file.ts";

export interface SpecFlags extends Partial<Omit<Loop, "policy">> {
  file?: string;
  agent?: string[];
  agentCommand?: string;
  agentDir?: string;
  model?: string;
  protocol?: ProtocolName;
  loop?: string;
  checkpoint?: CheckpointMode;
  attempts?: number;
  timeLimit?: Duration;
  tokenLimit?: number;
  costLimit?: number;
  budget?: number;
  webTools?: boolean;
  allowHost?: string[];
  concurrency?: number;
  priority?: number;
  webhook?: string;
}

/** A run spec as the user gave it: its tasks may be folders, and its agents may have a `dir`. */
export interface RunRequest {
  spec: RunSpec;
  /** The folders that relative paths start from. */
  from: { tasks: string; agentDirs: string; policies: string };
  /** Renames a field of the spec to the flag, or the line of the file, that set it. */
  locate(mistake: Mistake): Mistake;
}

const given = (values: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));

/** A value of the wrong shape is left as it is, for the schema to refuse. */
const overlay = (value: unknown, over: Record<string, unknown>) =>
  value === undefined || isRecord(value) ? { ...value, ...over } : value;

/** Agents, or a matrix's levels, with the instruction files that they name. */
async function withContexts(agents: unknown, place: string, file?: SpecFile): Promise<unknown> {
  if (!file || !Array.isArray(agents)) return agents;
  const read = (agent: unknown, index: number) =>
    withContextRead(agent, file.dir, `${place}[${index}].context`, file.locate);
  return Promise.all(agents.map(read));
}

async function agentsOf(
  flags: SpecFlags,
  file: SpecFile | undefined,
  loop: Record<string, unknown>,
) {
  const inFile = file?.content.agents;
  const ofCommand = given({ command: flags.agentCommand, dir: flags.agentDir });
  const isImplied = inFile === undefined && Object.keys(ofCommand).length > 0;
  const agents = (flags.agent ?? (isImplied ? ["command"] : undefined))?.map((kind) => ({ kind }));
  const filed = await readAgentFiles(agents ?? inFile, (!agents && file?.dir) || ".");
  const all = filed.agents;
  if (!Array.isArray(all)) return filed;
  if (Object.keys(ofCommand).length > 0 && !all.some((agent) => agent?.kind === "command")) {
    throw new InputError("--agent-command and --agent-dir are for --agent command");
  }
  const flagged = all.map((agent) => {
    if (!isRecord(agent)) return agent;
    return {
      ...agent,
      ...given({ model: flags.model }),
      ...(agent.kind === "command" && ofCommand),
      // An agent's own loop wins over the run's, so flags must be laid over both.
      ...(agent.loop !== undefined && { loop: overlay(agent.loop, loop) }),
    };
  });
  const isFlag = ({ place }: Mistake) => flags.model !== undefined && place.endsWith("].model");
  return {
    agents: flagged,
    locate: (mistake: Mistake) => (isFlag(mistake) ? undefined : filed.locate(mistake)),
  };
}

/** A matrix's levels of `agent` are read as `agents` are. */
async function matrixOf(
  flags: SpecFlags,
  file: SpecFile | undefined,
  loop: Record<string, unknown>,
) {
  const matrix = await readMatrix(file, flags);
  if (!file || !isRecord(matrix) || !Array.isArray(matrix.agent)) return { matrix };
  const levels = matrix.agent.map((level) => (typeof level === "string" ? { kind: level } : level));
  const content = { agents: await withContexts(levels, "matrix.agent", file) };
  const { agents, locate } = await agentsOf({ model: flags.model }, { ...file, content }, loop);
  return {
    matrix: { ...matrix, agent: agents },
    locate({ place, message }: Mistake) {
      const [, inner] = /^matrix\.agent(\[.*)$/s.exec(place) ?? [];
      return inner === undefined ? undefined : locate({ place: `agents${inner}`, message });
    },
  };
}

function locator(words: string[], flags: SpecFlags, file?: SpecFile): RunRequest["locate"] {
  const areAgentsFlags = flags.agent !== undefined || file?.content.agents === undefined;
  const sources: [field: RegExp, flag: string, isSource: unknown][] = [
    [/^tasks\b/, "", words.length > 0],
    [/(^|\.)loop\.policy$/, "--loop", flags.loop],
    [/^loop\.guard$/, "--guard", flags.guard],
    [/^loop\.guardModel$/, "--guard-model", flags.guardModel],
    [/^agents\[\d+]\.command$/, "--agent-command", flags.agentCommand ?? areAgentsFlags],
    [/^agents\[\d+]\.dir$/, "--agent-dir", flags.agentDir],
    [/^agents\[\d+]\.model$/, "--model", flags.model ?? areAgentsFlags],
    [/^agents\[/, "--agent", areAgentsFlags],
    [/^hosts\b/, "--allow-host", flags.allowHost],
    [/^attempts$/, "--attempts", flags.attempts],
  ];
  const { guardModel, model } = flags;
  return (mistake) => {
    // A missing key or price is laid at the agent's `model`, whichever of its trial's models lacks it.
    const isOfGuard =
      guardModel && guardModel !== model && mistake.message.includes(`${guardModel} `);
    if (isOfGuard && mistake.place.endsWith(".model"))
      return { ...mistake, place: "--guard-model" };
    const source = sources.find(([field, , isSource]) => isSource && field.test(mistake.place));
    if (source) return { ...mistake, place: source[1] };
    return file?.locate(mistake) ?? mistake;
  };
}

/** Lays arguments and flags over the spec file, if there is one. */
export async function readRequest(words: string[], flags: SpecFlags): Promise<RunRequest> {
  const file = flags.file === undefined ? undefined : await readSpecFile(flags.file);
  const {
    rounds,
    stop,
    feedback,
    disclosure,
    guard,
    guardModel,
    gate,
    checkpoint,
    attempts,
    concurrency,
  } = flags;
  const { priority, webhook, webTools, allowHost: hosts, budget: budgetUsd } = flags;
  const content = file?.content ?? {};
  const loop = given({
    policy: flags.loop,
    rounds,
    stop,
    feedback,
    disclosure,
    guard,
    guardModel,
    gate,
  });
  const { matrix, locate: inLevelFile } = await matrixOf(flags, file, loop);
  const inFile = flags.agent ? content.agents : await withContexts(content.agents, "agents", file);
  const read = file && { ...file, content: { agents: inFile } };
  const { agents, locate: inAgentFile } = await agentsOf(flags, read, loop);
  const merged = {
    ...content,
    ...given({ checkpoint, attempts, concurrency, priority, webhook, webTools, hosts, budgetUsd }),
    ...given({ protocol: flags.protocol }),
    tasks: words.length > 0 ? words : content.tasks,
    agents,
    matrix,
    loop: overlay(content.loop, loop),
    limits: overlay(
      content.limits,
      given({ time: flags.timeLimit, tokens: flags.tokenLimit, costUsd: flags.costLimit }),
    ),
  };
  if (!file && !merged.tasks) throw new InputError("name a task, or give a run spec with -f");
  if (!file && !merged.agents) throw new InputError("name an agent with --agent");

  const elsewhere = locator(words, flags, file);
  const locate = (mistake: Mistake) =>
    inAgentFile(mistake) ?? inLevelFile?.(mistake) ?? elsewhere(mistake);
  const from = {
    tasks: (words.length === 0 && file?.dir) || ".",
    agentDirs: (flags.agentDir === undefined && file?.dir) || ".",
    policies: (flags.loop === undefined && file?.dir) || ".",
  };
  try {
    const { spec, locate: toLevel } = expandMatrix(parseInput(runRequestSchema, merged));
    return { spec, from, locate: (mistake) => locate(toLevel(mistake)) };
  } catch (error) {
    throw relocated(error, locate);
  }
}
