// Reads the text of an agent's plan. It is lenient wherever the meaning is beyond doubt.
import { type AgentPlan, type EventOf, isRecord, messageOf, PLAN_PATH } from "@loopyard/contract";
import { type Node, prerequisitesFirst } from "@loopyard/scheduler";

export const PLAN_LIMITS = { bytes: 16 * 1024 * 1024, nodes: 100_000, edges: 500_000, id: 500 };

export type PlanReading = Pick<EventOf<"plan.read">, "plan" | "problem">;

const NEEDS_KEYS = ["needs", "dependsOn", "depends_on", "dependencies"];
const CYCLE_SHOWN = 12;

export const noPlan = (why: string): PlanReading => ({
  plan: null,
  problem: `${PLAN_PATH} ${why}`,
});

/** Says what is wrong with the file, in words that follow its name. */
class Unreadable extends Error {}

function jsonOf(text: string): unknown {
  // Trimming takes a byte order mark too.
  const trimmed = text.trim();
  if (!trimmed) throw new Unreadable("is empty");
  const isFenced = trimmed.startsWith("```") && trimmed.endsWith("```");
  try {
    return JSON.parse(isFenced ? trimmed.slice(0, -3).replace(/^```\w*/, "") : trimmed);
  } catch (error) {
    throw new Unreadable(`is not JSON: ${messageOf(error)}`);
  }
}

function listAt(place: string, value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value;
  throw new Unreadable(`has ${place}, which is not a list`);
}

function idAt(place: string, value: unknown): string {
  const isId = typeof value === "string" || typeof value === "number";
  const id = isId ? String(value).trim().normalize() : "";
  if (!id) throw new Unreadable(`has no id at ${place}`);
  if (id.length <= PLAN_LIMITS.id) return id;
  throw new Unreadable(`has an id of more than ${PLAN_LIMITS.id} characters at ${place}`);
}

function endsOf(edge: unknown): unknown[] {
  if (isRecord(edge)) return [edge.from ?? edge.source, edge.to ?? edge.target];
  return Array.isArray(edge) && edge.length === 2 ? edge : [];
}

/** Each node's prerequisites, in the order in which the file first names the nodes. */
function needsIn(json: unknown): Map<string, Set<string>> {
  if (!isRecord(json)) throw new Unreadable('is not an object with "nodes" and "edges"');
  const needs = new Map<string, Set<string>>();
  const nodeOf = (id: string) => {
    const known = needs.get(id) ?? new Set<string>();
    if (needs.set(id, known).size <= PLAN_LIMITS.nodes) return known;
    throw new Unreadable(`has more than ${PLAN_LIMITS.nodes.toLocaleString("en")} nodes`);
  };
  let edges = 0;
  const link = (from: string, to: string) => {
    nodeOf(from);
    nodeOf(to).add(from);
    if (++edges <= PLAN_LIMITS.edges) return;
    throw new Unreadable(`has more than ${PLAN_LIMITS.edges.toLocaleString("en")} edges`);
  };
  for (const [index, node] of listAt('"nodes"', json.nodes).entries()) {
    const id = idAt(`nodes[${index}]`, isRecord(node) ? node.id : node);
    nodeOf(id);
    for (const key of NEEDS_KEYS) {
      const listed = isRecord(node) ? node[key] : undefined;
      if (!Array.isArray(listed)) continue;
      for (const need of listed) link(idAt(`nodes[${index}].${key}`, need), id);
    }
  }
  for (const [index, edge] of listAt('"edges"', json.edges).entries()) {
    const [from, to] = endsOf(edge);
    link(idAt(`edges[${index}].from`, from), idAt(`edges[${index}].to`, to));
  }
  return needs;
}

function describeCycle(cycle: string[]): string {
  // It comes as each node needs the next, and a plan's edges run the other way.
  const path = cycle.toReversed();
  const rest = path.length > CYCLE_SHOWN ? [`… (${path.length - 1} nodes in all)`] : [];
  return [...path.slice(0, CYCLE_SHOWN), ...rest].join(" → ");
}

/** `units` are the task's ids. A node that differs from one only in Unicode form is that unit. */
export function readPlan(text: string, units: readonly string[]): PlanReading {
  let nodes: Node[];
  try {
    const spellings = new Map(units.map((id) => [id.normalize(), id]));
    const spelt = (id: string) => spellings.get(id) ?? id;
    nodes = [...needsIn(jsonOf(text))].map(([id, needs]) => ({
      id: spelt(id),
      needs: [...needs].map(spelt),
    }));
  } catch (error) {
    if (error instanceof Unreadable) return noPlan(error.message);
    throw error;
  }
  if (nodes.length === 0) return noPlan("has no nodes");
  const sorted = prerequisitesFirst(nodes);
  if ("cycle" in sorted) return noPlan(`has a cycle: ${describeCycle(sorted.cycle)}`);
  const plan: AgentPlan = {
    nodes: nodes.map(({ id }) => id),
    edges: nodes.flatMap(({ id, needs }) => needs.map((from) => ({ from, to: id }))),
  };
  return { plan, problem: null };
}
