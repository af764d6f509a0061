import { BASELINE, durationMs, type Task, type Unit } from "@loopyard/contract";
import { layersOf } from "@loopyard/scheduler";
import type { TaskFormat, TaskSource } from "../format.ts";
import { Mistakes } from "../mistakes.ts";
import { treeHash } from "../tree/tree.ts";
import { readEnvironment } from "./environment.ts";
import { orderUnits, readEvidence, readRetires } from "./graph.ts";
import { readJobs } from "./jobs.ts";
import { checkLayout, type Layout, layoutOf } from "./layout.ts";
import { MANIFEST, type Manifest, readManifest } from "./manifest.ts";
import { checkSafety } from "./safety.ts";
import { readRequirement, readSolution, requirementPath } from "./unit-files.ts";

type UnitFiles = Map<string, Pick<Unit, "requirement" | "solution">>;

async function readUnitFiles({ nodes, complain }: Manifest, layout: Layout, mistakes: Mistakes) {
  const found: UnitFiles = new Map();
  for (const [index, { id }] of nodes.entries()) {
    if (found.has(id)) continue;
    const file = layout.entries.get(requirementPath(id));
    if (!file) complain(["units", index], `${requirementPath(id)} is missing`);
    const requirement =
      file?.type === "file" ? await mistakes.attempt(() => readRequirement(file)) : undefined;
    const solution = await mistakes.attempt(() => readSolution(id, layout));
    found.set(id, { requirement: requirement ?? "", solution });
  }
  return found;
}

/** Files that are only ever read as text are hashed as that text, however they were saved. */
function versionOf(layout: Layout, manifest: string, unitFiles: UnitFiles): string {
  const entries = new Map(layout.entries);
  const asText = (path: string, text: string) =>
    entries.set(path, { type: "file", path, mode: 0o644, content: Buffer.from(text) });
  asText(MANIFEST, manifest);
  for (const [id, { requirement }] of unitFiles) asText(requirementPath(id), requirement);
  return treeHash([...entries.values()]);
}

async function read(source: TaskSource): Promise<Task> {
  const mistakes = new Mistakes();
  const manifest = readManifest(source.manifest, mistakes);
  const { nodes, settings, complain } = manifest;
  const order = orderUnits(nodes, complain);

  const tree = await mistakes.attempt(() => source.tree());
  if (!tree) throw mistakes.toError();
  const layout = layoutOf(tree, mistakes);
  checkLayout(layout, new Set(nodes.map(({ id }) => id)), mistakes);
  const unitFiles = await readUnitFiles(manifest, layout, mistakes);
  if (!settings) throw mistakes.toError();

  const environment = await readEnvironment(settings.environment, layout, mistakes, complain);
  const jobs = readJobs(settings, layout, complain);
  if (!order) throw mistakes.toError();
  const retires = readRetires(settings.units, order, (owner) => jobs.has(owner), complain);
  const evidence = readEvidence(settings.units, complain);
  await checkSafety(settings, layout.part("base"), complain);
  mistakes.throwIfAny();

  const layers = layersOf(order);
  const { language, domain, tags, license, timeLimit } = settings;
  return {
    id: source.id,
    version: versionOf(layout, manifest.text, unitFiles),
    title: settings.title.trim(),
    instruction: settings.instruction,
    about: { language, domain, tags, source: settings.source, license },
    environment,
    base: layout.part("base"),
    baseline: jobs.get(BASELINE),
    units: order.map(({ id, needs }) => ({
      id,
      needs: [...needs],
      evidence: evidence.get(id),
      layer: layers.get(id) ?? 0,
      requirement: unitFiles.get(id)?.requirement ?? "",
      tests: jobs.get(id),
      solution: unitFiles.get(id)?.solution,
      retires: retires.get(id) ?? [],
    })),
    protect: settings.protect,
    ignore: settings.ignore,
    locked: settings.locked,
    safety: settings.safety,
    latest: settings.latest,
    disclosure: settings.disclosure,
    timeLimitMs: timeLimit === undefined ? undefined : durationMs(timeLimit),
  };
}

/** Loopyard's own format, as docs/tasks.md describes it. */
export const nativeFormat: TaskFormat = { manifest: MANIFEST, read };
