// A matrix becomes a run's agents, so that nothing further on needs to know of it.
import {
  type AgentSpec,
  type AskedRun,
  agentSpecSchema,
  FACTORS,
  type Factor,
  InputError,
  isRecord,
  MAX_AGENTS_PER_RUN,
  MAX_TRIALS_PER_RUN,
  type Matrix,
  type Mistake,
  parseInput,
  type RunSpec,
  shortened,
} from "@loopyard/contract";
import { canonical, type Level, readLevels, toldApart } from "./levels.ts";

/** Each entry holds its own copy of its context, and a run's spec is sent whole. */
const MAX_EXPANDED_BYTES = 12 * 2 ** 20;
const MAX_NAME = 190;

interface Expansion {
  spec: RunSpec;
  /** Moves a mistake in an entry to the level that it comes from. */
  locate(mistake: Mistake): Mistake;
}

type Cell = Partial<Record<Factor, Level>>;

const refuse = (place: string, message: string) => new InputError([{ place, message }]);

const productOf = (sizes: [string, number][]) =>
  sizes.map(([factor, size]) => `${size} ${factor}`).join(" × ");

/** From the lengths of the lists alone, so that no size takes time. */
function checkEntries(sizes: [string, number][], attempts: number): void {
  const entries = sizes.reduce((product, [, size]) => product * BigInt(size), 1n);
  if (entries <= MAX_AGENTS_PER_RUN) return;
  const what = `${productOf(sizes.filter(([, size]) => size > 1))} levels make ${entries} entries`;
  const limits = `${MAX_AGENTS_PER_RUN} entries and ${MAX_TRIALS_PER_RUN} trials`;
  const trials = entries * BigInt(attempts);
  throw refuse("matrix", `${what}, and ${trials} trials of each task; the limit is ${limits}`);
}

/** Refuses the run of a matrix that has too many trials, once its tasks have been counted. */
export function checkMatrixSize({ agents, attempts }: RunSpec, tasks: number): void {
  const trials = tasks * agents.length * attempts;
  if (trials <= MAX_TRIALS_PER_RUN || !agents.every(({ levels }) => levels)) return;
  const sizes = FACTORS.map((factor): [string, number] => [
    factor,
    new Set(agents.map(({ levels }) => levels?.[factor])).size,
  ]).filter(([, size]) => size > 1);
  const entries = `${agents.length} entries${sizes.length > 0 ? ` (${productOf(sizes)} levels)` : ""}`;
  const product = `${tasks} tasks × ${entries} × ${attempts} attempts`;
  throw refuse("matrix", `${product} is ${trials} trials; the limit is ${MAX_TRIALS_PER_RUN}`);
}

/** Key by key, and so too within `loop`, `context`, `environment` and their `files` and `env`. */
function overlaid(below: Record<string, unknown>, above: Record<string, unknown>) {
  const merged = { ...below, ...above };
  for (const key of ["loop", "context", "environment", "files", "env"]) {
    const [under, over] = [below[key], above[key]];
    if (isRecord(under) && isRecord(over)) merged[key] = overlaid(under, over);
  }
  return merged;
}

/** With `matrix.agent`, a run's one agent is what the levels of its kind start from. */
function agentLevels(agents: AgentSpec[] = [], levels?: unknown[]): Level[] {
  if (!levels) return readLevels("agent", agents, ["agents"]);
  const [first, second] = agents;
  if (second) throw refuse("agents", "give several agents here or in matrix.agent, not in both");
  const { name: _, ...base }: Record<string, unknown> = first ?? {};
  const based = levels.map((level) => {
    const own = isRecord(level) ? level : { kind: level };
    return (own.kind ?? base.kind) === base.kind ? overlaid(base, own) : own;
  });
  const read = readLevels("agent", based, ["matrix", "agent"]);
  if (first && read.every(({ keys }) => keys.kind !== first.kind)) {
    throw refuse("agents[0]", `matrix.agent has no ${first.kind}, so this agent would never run`);
  }
  return read;
}

function checkOverlap(loops: Level[] = [], matrix: Matrix): void {
  for (const { keys, place } of loops) {
    const key = Object.keys(keys.loop ?? {}).find((one) => one in matrix);
    if (key) throw refuse(`${place}.${key}`, `is set by matrix.${key} too`);
  }
}

function entryOf(cell: Cell, varied: Factor[]): AgentSpec {
  const keys = FACTORS.map((factor) => cell[factor]?.keys ?? {}).reduce(overlaid);
  const levels = Object.fromEntries(varied.map((factor) => [factor, cell[factor]?.label]));
  const others = varied.filter((factor) => factor !== "agent");
  const words = [cell.agent?.label, ...others.map((factor) => `${factor}=${levels[factor]}`)];
  const name = shortened(words.join(" "), MAX_NAME);
  // A context may pass its limits once it is laid over the agent's own.
  return parseInput(agentSpecSchema, { ...keys, name, levels }, ["matrix"]);
}

function entriesOf(cells: Cell[], varied: Factor[]): AgentSpec[] {
  const seen = new Map<string, AgentSpec>();
  let bytes = 0;
  for (const cell of cells) {
    const entry = entryOf(cell, varied);
    const content = canonical({ ...entry, name: undefined, levels: undefined });
    bytes += Buffer.byteLength(content);
    if (bytes > MAX_EXPANDED_BYTES) {
      const limit = `${MAX_EXPANDED_BYTES / 2 ** 20} MiB`;
      throw refuse("matrix", `its ${cells.length} entries, each with its context, pass ${limit}`);
    }
    const twin = seen.get(content);
    if (twin) {
      const both = [twin, entry].map(({ name }) => JSON.stringify(name)).join(" and ");
      throw refuse("matrix", `${both} come to the same entry, since one factor overrides another`);
    }
    seen.set(content, entry);
  }
  const entries = [...seen.values()];
  const names = toldApart(entries.map(({ name = "" }) => name));
  return entries.map((entry, index) => ({ ...entry, name: names[index] }));
}

function locator(cells: Cell[]): Expansion["locate"] {
  return (mistake) => {
    const [, index, inner = ""] = /^agents\[(\d+)](.*)$/.exec(mistake.place) ?? [];
    const cell = cells[Number(index)];
    if (!cell?.agent) return mistake;
    const [, key = "", part = ""] = inner.split(/[.[]/);
    const isOfLoop = key === "loop" && part in (cell.loop?.keys.loop ?? {});
    const source = key === "loop" && !isOfLoop ? part : key;
    const level = Object.entries(cell).find(([factor]) => factor === source)?.[1];
    return { ...mistake, place: level?.place ?? cell.agent.place + inner };
  };
}

/** Gives one agent for each combination of levels. The first has every factor's first level. */
export function expandMatrix({ matrix, agents, ...settings }: AskedRun): Expansion {
  if (!matrix) return { spec: { ...settings, agents: agents ?? [] }, locate: (same) => same };
  if (FACTORS.every((factor) => !matrix[factor])) {
    throw refuse("matrix", `names no factor (known: ${FACTORS.join(", ")})`);
  }
  const given = { ...matrix, agent: matrix.agent ?? agents };
  const factors = FACTORS.filter((factor) => given[factor]);
  const sizeOf = (factor: Factor) => given[factor]?.length ?? 0;
  checkEntries(
    factors.map((factor) => [factor, sizeOf(factor)]),
    settings.attempts,
  );

  let cells: Cell[] = [{}];
  for (const factor of factors) {
    const levels =
      factor === "agent"
        ? agentLevels(agents, matrix.agent)
        : readLevels(factor, given[factor] ?? [], ["matrix", factor]);
    if (factor === "loop") checkOverlap(levels, matrix);
    cells = cells.flatMap((cell) => levels.map((level) => ({ ...cell, [factor]: level })));
  }
  const varied = factors.filter((factor) => sizeOf(factor) > 1);
  return { spec: { ...settings, agents: entriesOf(cells, varied) }, locate: locator(cells) };
}
