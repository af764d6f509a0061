import { BASELINE, didYouMean } from "@loopyard/contract";
import { layersOf, prerequisitesFirst } from "@loopyard/scheduler";
import { z } from "zod";
import type { Files } from "../files.ts";
import { MAX_EDGES, MAX_UNITS } from "../limits.ts";
import { Mistakes, mistakeAt } from "../mistakes.ts";
import { nameOf } from "../tree/paths.ts";

export const GRAPH = "unit_dag.json";
export const SLUGS = "slug_diff_map.json";
const CYCLE_SHOWN = 40;

const id = z
  .union([z.string().min(1), z.number()], { error: "expected a unit's id, as text or a number" })
  .transform((value) => String(value).normalize());

// The totals and the layers that the file states are often wrong, so they are not read.
const graphSchema = z.object({
  nodes: z
    .array(z.object({ id, has_tests: z.boolean().nullish() }))
    .min(1, "must list a unit")
    .max(MAX_UNITS),
  edges: z
    .array(z.object({ from: id, to: id }))
    .max(MAX_EDGES)
    .nullish(),
});

const text = z.string().optional();
const requirementSchema = z.object({ id: text, title: text, requirement: text });

export interface ListedUnit {
  /** The name of its requirement's file. Unlike a pull request's number, it tells no order. */
  slug: string;
  /** As the graph, the gold patch and the tests name it. */
  id: string;
  /** Slugs. */
  needs: string[];
  layer: number;
  requirement: string;
  hasTests: boolean;
}

async function readNodes(files: Files) {
  const { nodes, edges } = await files.json(GRAPH, graphSchema);
  const mistakes = new Mistakes();
  const needs = new Map<string, Set<string>>();
  for (const [index, { id }] of nodes.entries()) {
    if (needs.has(id)) mistakes.add(`${GRAPH}: nodes[${index}]`, `duplicate unit "${id}"`);
    needs.set(id, new Set());
  }
  for (const [index, { from, to }] of (edges ?? []).entries()) {
    for (const end of [from, to].filter((one) => !needs.has(one))) {
      const message = () => `unknown unit "${end}"${didYouMean(end, [...needs.keys()])}`;
      mistakes.add(`${GRAPH}: edges[${index}]`, message);
    }
    needs.get(to)?.add(from);
  }
  mistakes.throwIfAny();
  return nodes.map(({ id, has_tests }) => ({
    id,
    needs: [...(needs.get(id) ?? [])],
    hasTests: has_tests ?? true,
  }));
}

/** Each unit's requirement, by its id in the graph. */
async function readRequirements(files: Files, ids: ReadonlySet<string>, mistakes: Mistakes) {
  const patches = files.has(SLUGS)
    ? await files.json(SLUGS, z.record(z.string(), z.unknown()))
    : {};
  const found = new Map<string, Pick<ListedUnit, "slug" | "requirement">>();
  for (const { path: name } of files.under("requirements")) {
    const slug = /^([^/]+)\.ya?ml$/.exec(name)?.[1]?.normalize();
    if (!slug) continue;
    const path = `requirements/${name}`;
    const read = await mistakes.attempt(() => files.yaml(path, requirementSchema));
    const patch = patches[name];
    const mapped =
      typeof patch === "string" ? nameOf(patch).replace(/\.(diff|patch)$/, "") : undefined;
    const unit = [mapped?.normalize(), slug, read?.id].find((one) => one && ids.has(one));
    if (!unit) continue;
    const parts = [
      found.get(unit)?.requirement,
      read?.title && `# ${read.title}`,
      read?.requirement,
    ];
    const requirement = parts.flatMap((part) => part?.trim() || []).join("\n\n");
    if (read && !requirement) mistakes.add(path, "has neither a title nor a requirement");
    if (slug === BASELINE || /^\.\.?$|\p{Cc}/u.test(slug)) {
      mistakes.add(path, "has a name that no unit can take; rename it");
    }
    found.set(unit, { slug: found.get(unit)?.slug ?? slug, requirement: `${requirement}\n` });
  }
  return found;
}

/** The patches are incremental, so the order in which solution.sh names them comes first. */
function asApplied<Node extends { id: string }>(nodes: Node[], script: string): Node[] {
  const named = [
    ...script.replace(/^[ \t]*#.*/gm, "").matchAll(/(?<![^\s"'/(])([^\s"'/(]+)\.diff\b/g),
  ];
  const ranks = new Map([...new Set(named.map(([, id]) => id))].map((id, rank) => [id, rank]));
  const sorted = nodes
    .filter(({ id }) => ranks.has(id))
    .sort((a, b) => (ranks.get(b.id) ?? 0) - (ranks.get(a.id) ?? 0));
  return nodes.map((node) => (ranks.has(node.id) && sorted.pop()) || node);
}

/** The units, prerequisites first. */
export async function readUnits(files: Files, solutionScript: string): Promise<ListedUnit[]> {
  const nodes = await readNodes(files);
  const sorted = prerequisitesFirst(asApplied(nodes, solutionScript));
  if ("cycle" in sorted) {
    const cycle = sorted.cycle.slice(0, CYCLE_SHOWN).join(" -> ");
    throw mistakeAt(GRAPH, `cycle: ${cycle} (each needs the next)`);
  }
  const mistakes = new Mistakes();
  const requirements = await readRequirements(files, new Set(nodes.map(({ id }) => id)), mistakes);
  const slugOf = (id: string) => requirements.get(id)?.slug ?? id;
  const slugs = new Set<string>();
  for (const { id } of nodes) {
    if (!requirements.has(id)) {
      mistakes.add(`requirements/${id}.yaml`, `is missing, and ${SLUGS} names no other for it`);
    } else if (slugs.has(slugOf(id))) {
      mistakes.add(`requirements/${slugOf(id)}.yaml`, "has a twin that ends in .yml");
    }
    slugs.add(slugOf(id));
  }
  mistakes.throwIfAny();
  const layers = layersOf(nodes);
  const isAnyTested = nodes.some(({ hasTests }) => hasTests);
  return sorted.order.map(({ id, needs, hasTests }) => ({
    id,
    slug: slugOf(id),
    needs: needs.map(slugOf),
    layer: layers.get(id) ?? 0,
    requirement: requirements.get(id)?.requirement ?? "",
    hasTests: hasTests || !isAnyTested,
  }));
}
