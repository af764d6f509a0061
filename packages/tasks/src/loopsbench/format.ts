import { type Ask, placeholderIn, type Task, type Unit } from "@loopyard/contract";
import { distinctAsks } from "../compose/asks.ts";
import { Files } from "../files.ts";
import type { TaskFormat, TaskSource } from "../format.ts";
import { Mistakes, mistakeAt } from "../mistakes.ts";
import { treeHash } from "../tree/tree.ts";
import { downloads } from "./downloads.ts";
import { readImage } from "./image.ts";
import { MANIFEST, readContainers, readSettings } from "./settings.ts";
import { PATCHES, readPatches, SOLUTION, wholeSolutionOf } from "./solutions.ts";
import { hintsOf, readJob, SCRIPT } from "./tests.ts";
import { GRAPH, readUnits } from "./units.ts";

const isSetAside = (folderName: string) => folderName.startsWith("_");

async function read({ id, tree }: TaskSource): Promise<Task> {
  if (isSetAside(id)) {
    throw mistakeAt(id, "is not a task: LoopsBench sets aside folders whose names start with _");
  }
  const files = new Files(await tree());
  const mistakes = new Mistakes();
  const script = files.has(SOLUTION) ? await files.script(SOLUTION) : "";
  const settings = await mistakes.attempt(() => readSettings(files));
  const listed = await mistakes.attempt(() => readUnits(files, script));
  const patches = listed && (await mistakes.attempt(() => readPatches(files, listed, script)));
  const own = await mistakes.attempt(() => readContainers(files, settings?.docker?.compose_file));
  const image = own && (await mistakes.attempt(() => readImage(files, own.dockerfile)));
  const testMs = settings?.max_test_timeout_sec ?? 0;
  const plain = Object.entries(own?.composed?.env.tests ?? {}).filter(
    ([, value]) => !placeholderIn(value),
  );
  const job = await mistakes.attempt(() => readJob(files, testMs, Object.fromEntries(plain)));
  if (!script && patches?.size === 0) {
    mistakes.add(
      SOLUTION,
      `is missing, and ${PATCHES}/ has no patch; one of them must solve the task`,
    );
  }
  mistakes.throwIfAny();
  if (!settings || !listed || !patches || !own || !job) throw mistakes.toError();

  const units: Unit[] = [];
  for (const unit of listed) {
    const { slug, needs, layer, requirement, hasTests } = unit;
    const [tests, testHints] = [hasTests ? job : undefined, await hintsOf(files, unit)];
    const solution = patches.get(slug);
    units.push({ id: slug, needs, layer, requirement, tests, testHints, solution, retires: [] });
  }
  const { instruction, category, difficulty, tags, max_agent_timeout_sec: timeLimitMs } = settings;
  // Their harness gives both containers the network, so any task may turn out to need it.
  const network: Ask[] = [
    { kind: "agent-network", optional: true },
    { kind: "test-network", ...(!downloads(await files.script(SCRIPT)) && { optional: true }) },
  ];
  return {
    id,
    version: treeHash(files.all),
    title: id,
    instruction,
    about: { domain: category, tags: [...new Set([...tags, ...(difficulty ? [difficulty] : [])])] },
    environment: { image, asks: distinctAsks([...network, ...own.asks]), composed: own.composed },
    // The Dockerfile copies base/ in, and may go on to change it.
    base: [],
    units,
    wholeSolution: script ? wholeSolutionOf(files, script, timeLimitMs) : undefined,
    protect: [],
    ignore: [],
    timeLimitMs,
  };
}

/** The task folders of LoopsBench, as docs/loopsbench.md describes them. */
export const loopsbenchFormat: TaskFormat = {
  manifest: MANIFEST,
  claims: (names) => !names.includes("units") && (names.includes(GRAPH) || names.includes(SCRIPT)),
  isSetAside,
  read,
};
