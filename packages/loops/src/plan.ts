import { messageOf } from "@loopyard/contract";
import { z } from "zod";

const MAX_PLAN_ITEMS = 2000;

// An id names the file by which its item is claimed.
const id = z
  .string()
  .regex(/^(?!\.\.?$)[^/\p{Cc}]{1,80}$/u, "must be a short name without slashes");

const planSchema = z.object({
  nodes: z
    .array(z.object({ id, brief: z.string().max(20_000).optional() }))
    .min(1)
    .max(MAX_PLAN_ITEMS),
  edges: z.array(z.object({ from: z.string(), to: z.string() })).default([]),
});

export interface PlanItem {
  id: string;
  brief?: string;
  needs: string[];
}

/** The items of an agent's plan, each after those that it needs; or why there are none. */
export function readPlan(text: string | undefined): PlanItem[] | string {
  if (text === undefined) return "the file is missing";
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    return `it is not JSON (${messageOf(error)})`;
  }
  const { data, error } = planSchema.safeParse(json);
  if (error) return z.prettifyError(error).slice(0, 1000);

  const items = new Map<string, PlanItem>(
    data.nodes.map((node) => [node.id, { ...node, needs: [] }]),
  );
  for (const { from, to } of data.edges) {
    const unknown = [from, to].find((end) => !items.has(end));
    if (unknown !== undefined)
      return `an edge names ${JSON.stringify(unknown.slice(0, 80))}, which is no node`;
    items.get(to)?.needs.push(from);
  }
  const ordered: PlanItem[] = [];
  while (items.size > 0) {
    const free = [...items.values()].filter(({ needs }) => !needs.some((need) => items.has(need)));
    if (free.length === 0) return "its edges form a cycle";
    for (const item of free) items.delete(item.id);
    ordered.push(...free);
  }
  return ordered;
}
