import { DirectedGraph } from "graphology";
import { topologicalGenerations } from "graphology-dag";

export interface Node {
  id: string;
  needs: readonly string[];
}

/** Edges run from a prerequisite to the unit that needs it. Ids must be unique and known. */
export function graphOf(nodes: readonly Node[]): DirectedGraph {
  const graph = new DirectedGraph();
  // Keys get a prefix because graphology keeps neighbours in plain objects, where an id such as
  // `constructor` would be found before it was added.
  for (const { id } of nodes) graph.addNode(keyOf(id));
  for (const { id, needs } of nodes) {
    for (const need of needs) graph.mergeEdge(keyOf(need), keyOf(id));
  }
  return graph;
}

const keyOf = (id: string) => `:${id}`;
export const idOf = (key: string) => key.slice(1);

/** Each unit's layer. The graph must have no cycle. */
export function layersOf(nodes: readonly Node[]): Map<string, number> {
  const generations = topologicalGenerations(graphOf(nodes));
  return new Map(generations.flatMap((keys, layer) => keys.map((key) => [idOf(key), layer])));
}

/**
 * The nodes as listed, except that each comes after its prerequisites. Otherwise a cycle, as
 * `[a, b, a]`, where each unit needs the next.
 */
export function prerequisitesFirst<N extends Node>(
  nodes: readonly N[],
): { order: N[] } | { cycle: string[] } {
  const position = new Map(nodes.map(({ id }, index) => [id, index]));
  const listed = (id: string) => position.get(id) ?? -1;
  const frameOf = (node: N) => ({ node, pending: node.needs.map(listed).sort((a, b) => b - a) });
  const state = new Map<string, "entered" | "placed">();
  const order: N[] = [];
  for (const start of nodes) {
    if (state.has(start.id)) continue;
    state.set(start.id, "entered");
    // An explicit stack, since a chain may be tens of thousands of units long.
    const stack = [frameOf(start)];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = nodes[top.pending.pop() ?? -1];
      if (!next) {
        state.set(top.node.id, "placed");
        order.push(top.node);
        stack.pop();
      } else if (state.get(next.id) === "entered") {
        const path = stack.map(({ node }) => node.id);
        return { cycle: [...path.slice(path.indexOf(next.id)), next.id] };
      } else if (!state.has(next.id)) {
        state.set(next.id, "entered");
        stack.push(frameOf(next));
      }
    }
  }
  return { order };
}

/** A function that gives all of a unit's prerequisites, direct or not. */
export function ancestry(nodes: readonly Node[]): (id: string) => Set<string> {
  const needs = new Map(nodes.map((node) => [node.id, node.needs]));
  return (id) => {
    const found = new Set(needs.get(id));
    for (const ancestor of found) for (const need of needs.get(ancestor) ?? []) found.add(need);
    return found;
  };
}
