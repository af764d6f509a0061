import { createHash } from "node:crypto";
import { defaultsOf, type Task, type TaskView } from "@loopyard/contract";
import { contentHash } from "./tree/content.ts";
import { matcherOf } from "./tree/globs.ts";
import { treeHash } from "./tree/tree.ts";

/** A hash of `base/`, less the protected files, which no grader takes from the agent. */
function startingWorkspaceOf(task: Task): string {
  const {
    protect,
    units,
    environment: { image, whole },
  } = task;
  // A LoopsBench task's own Dockerfile puts it in place.
  const isCopied = image && "context" in image && task.units.some(({ tests }) => tests?.coversAll);
  const base = isCopied ? image.context.filter(({ path }) => path.startsWith("base/")) : task.base;
  const isProtected = matcherOf(protect);
  const hash = createHash("sha256");
  for (const entry of base.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    if (entry.type === "dir" || isProtected(entry.path)) continue;
    const content = entry.type === "link" ? entry.target : [entry.mode, contentHash(entry.content)];
    hash.update(JSON.stringify([entry.path, content]));
  }
  // A copy of a container means nothing on another image, nor after other steps' files.
  if (whole) {
    const start = [
      image,
      whole.workdir,
      whole.user,
      units.map(({ id, opening }) => [id, opening?.files]),
    ];
    hash.update(JSON.stringify(start, (_, value) => (value?.type ? treeHash([value]) : value)));
  }
  return hash.digest("hex");
}

/** A task without tests, solutions or requirements. Anyone may see it, but for the details of evidence. */
export function taskView(task: Task): TaskView {
  const { id, version, title, instruction, about, units } = task;
  const services = task.environment.composed?.services;
  return {
    id,
    version,
    title,
    language: about.language ?? null,
    domain: about.domain ?? null,
    tags: about.tags,
    unitCount: units.length,
    layerCount: new Set(units.map(({ layer }) => layer)).size,
    instruction,
    hasSolution: !!task.wholeSolution || units.some(({ solution }) => solution !== undefined),
    hasBaseline: task.baseline !== undefined,
    ...(task.environment.whole && { wholeContainer: true }),
    startingWorkspace: startingWorkspaceOf(task),
    cpus: task.environment.cpus ?? null,
    memoryBytes: task.environment.memoryBytes ?? null,
    defaults: defaultsOf(task),
    ...(task.environment.asks?.length ? { asks: task.environment.asks } : {}),
    ...(services?.length ? { services: services.map(({ name }) => name) } : {}),
    units: units.map(({ id, needs, layer, tests, evidence }) => ({
      id,
      needs,
      layer,
      tested: !!tests,
      ...(evidence && { evidence }),
    })),
  };
}
