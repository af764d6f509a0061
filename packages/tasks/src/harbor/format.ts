import type { Environment, Task, Unit } from "@loopyard/contract";
import { distinctAsks, variableAsks } from "../compose/asks.ts";
import { COMPOSE_FILES, readCompose } from "../compose/read.ts";
import { contextIn } from "../dockerignore.ts";
import { Files } from "../files.ts";
import type { TaskFormat, TaskSource } from "../format.ts";
import { Mistakes, mistakeAt } from "../mistakes.ts";
import { networkAsks } from "./asks.ts";
import { Folder } from "./folder.ts";
import { refuseUnsupported } from "./refusals.ts";
import { MANIFEST, onlyStep, placeOf, readSettings, type Settings } from "./settings.ts";
import { REWARD_FOLDER, readStep } from "./steps.ts";

const DOCKERFILE = "environment/Dockerfile";
const INSTRUCTION =
  "Do what each unit's requirement asks. The tests may look at any file of this machine, not only at the current folder. Every process is ended before they run.";

const environmentOf = (folder: Folder) =>
  new Files(
    folder.part("environment").map((entry) => ({ ...entry, path: `environment/${entry.path}` })),
  );

/** As in Harbor, a named image wins, and gets the files of environment/ unless they build one. */
async function imageOf(
  { environment }: Settings,
  files: Files,
): Promise<Pick<Task, "base"> & Pick<Environment, "image">> {
  const canBuild = files.all.some(({ path }) => path === DOCKERFILE);
  const name = environment.docker_image;
  if (name) return { image: { name }, base: canBuild ? [] : files.under("environment") };
  if (canBuild) {
    const context = await contextIn(files, "environment", "Dockerfile");
    return { image: { dockerfile: "Dockerfile", context, folder: "environment" }, base: [] };
  }
  throw mistakeAt(DOCKERFILE, `is missing, and ${MANIFEST} names no docker_image`);
}

async function unitsOf(settings: Settings, folder: Folder, mistakes: Mistakes) {
  const hasSteps = settings.steps.length > 0;
  const units: Unit[] = [];
  const names = new Set<string>();
  for (const [layer, step] of (hasSteps ? settings.steps : [onlyStep()]).entries()) {
    const { name } = step;
    if (names.has(name)) mistakes.add(placeOf("steps", layer, "name"), `${name} appears twice`);
    names.add(name);
    const source = { settings, folder, step, at: hasSteps ? `steps/${name}/` : "" };
    const unit = await mistakes.attempt(() => readStep(source, units.at(-1)?.id));
    if (unit) units.push({ ...unit, layer });
  }
  // A reference with a gap cannot reach the steps after the gap.
  const isSolved = units.every(({ solution }) => solution);
  return isSolved ? units : units.map((unit) => ({ ...unit, solution: undefined }));
}

/** The Compose file, if there is one. Nothing outside environment/ can be named in it. */
async function composeOf(folder: Folder, units: Unit[]) {
  const file = COMPOSE_FILES.map((name) => `environment/${name}`).find((path) => folder.has(path));
  if (!file) return undefined;
  const compose = await readCompose(environmentOf(folder), file, ["main", "main"], "environment");
  // A reference that writes its answers out would pass without these, and no agent could.
  const [mounted] = compose.mounted;
  if (mounted) {
    const why = `a mount of ${mounted} is not supported: copy it in with the Dockerfile`;
    throw mistakeAt(`${file}: services.main.volumes`, why);
  }
  if (compose.dockerfile !== DOCKERFILE) {
    throw mistakeAt(`${file}: services.main.build`, `only ${DOCKERFILE} is supported`);
  }
  if (units.every(({ solution }) => solution)) return compose;
  const why =
    "only that can show that the tests pass with side services which the agent never touched";
  throw mistakeAt(file, `Compose environments need a reference solution: ${why}`);
}

async function read(source: TaskSource): Promise<Task> {
  const { text, settings } = readSettings(source.manifest);
  const folder = new Folder(await source.tree());
  folder.setText(MANIFEST, text);
  const mistakes = new Mistakes();
  refuseUnsupported(settings, mistakes);
  const units = await unitsOf(settings, folder, mistakes);
  const start = await mistakes.attempt(async () => imageOf(settings, environmentOf(folder)));
  const compose = await mistakes.attempt(() => composeOf(folder, units));
  mistakes.throwIfAny();

  const { environment, agent, steps, task, metadata } = settings;
  const memoryMib = environment.memory_mb ?? environment.memory;
  const workEnv = { ...agent.env, ...steps[0]?.agent.env };
  const tables = [
    environment.env,
    workEnv,
    settings.solution.env,
    ...units.map(({ tests }) => tests?.env),
  ];
  return {
    id: source.id,
    version: folder.version(),
    title: task?.name?.trim() || source.id,
    instruction: INSTRUCTION,
    about: {
      domain: metadata?.category,
      tags: [...new Set([...(metadata?.tags ?? []), ...(task?.keywords ?? [])])],
      source: settings.source,
    },
    environment: {
      image: start?.image,
      cpus: environment.cpus,
      memoryBytes: memoryMib && Math.round(memoryMib * 2 ** 20),
      asks: distinctAsks([
        ...networkAsks(settings, units),
        ...variableAsks(tables),
        ...(compose?.asks ?? []),
      ]),
      composed: compose?.composed,
      whole: {
        workdir: environment.workdir,
        user: steps[0]?.agent.user ?? agent.user,
        otherUsers: [...new Set(units.flatMap(({ tests }) => tests?.reward?.user ?? []))],
        env: environment.env,
        workEnv,
        folders: ["/logs", "/logs/agent", "/logs/artifacts", REWARD_FOLDER],
      },
    },
    base: start?.base ?? [],
    units,
    protect: [],
    ignore: [],
    disclosure: "staged",
    rewardOf: settings.multi_step_reward_strategy,
    timeLimitMs: units.reduce((sum, { timeLimitMs = 0 }) => sum + timeLimitMs, 0),
  };
}

/** Harbor's task folders, as docs/harbor.md describes them. */
export const harborFormat: TaskFormat = { manifest: MANIFEST, read };
