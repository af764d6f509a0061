import type Docker from "dockerode";
import { SIDECAR_PROGRAM } from "../../generated/sidecar.ts";
import type { Backend } from "../backend.ts";
import type { SandboxSpec } from "../sandbox.ts";
import { Sidecar } from "../sidecar/client.ts";
import { MOUNTS } from "../sidecar/protocol.ts";
import { archiveFiles } from "./archive-files.ts";
import { Container } from "./container.ts";
import { attach } from "./engine.ts";
import { chore, exec } from "./exec.ts";
import { type Layout, layoutOf, variablesOf } from "./layout.ts";
import { type Surroundings, surround } from "./network/surround.ts";
import { place } from "./place.ts";
import { containerPorts } from "./ports.ts";
import { firstBoot } from "./probe.ts";
import type { Resources, Role } from "./resources.ts";
import { commandSettings, sidecarSettings, volumeMount } from "./settings.ts";
import { sidecarImage } from "./sources.ts";
import { wholeOperations } from "./whole/operations.ts";

/** A volume takes its content from the image. Mounted read-only, it is so even for root. */
async function assetMounts(resources: Resources, layout: Layout): Promise<Docker.MountSettings[]> {
  const mounts = [];
  for (const folder of Object.values(layout.assets)) {
    const volume = await resources.volume(`asset-${mounts.length}`);
    mounts.push({ ...volumeMount(volume, folder), ReadOnly: true });
  }
  return mounts;
}

/**
 * Makes the container that holds the sandbox's network. If that is loopback alone, the engine's own
 * networking is left out, which halves a start. The keeper must then write /etc/hosts, and in a
 * whole container that would count as a change.
 */
function createHolder(
  around: Surroundings,
  layout: Layout,
  role: Role,
  options: Docker.ContainerCreateOptions,
): Promise<string> {
  const NetworkDisabled = !around.hasNetwork && !layout.whole;
  return around.container(role, { ...options, NetworkDisabled });
}

async function createSidecar(
  resources: Resources,
  layout: Layout,
  image: string,
  around: Surroundings,
) {
  const [own, shared]: [Docker.MountSettings[], Docker.MountSettings[]] = [[], []];
  for (const root of ["workspace", "home", "scratch"] as const) {
    const volume = await resources.volume(root);
    own.push(volumeMount(volume, MOUNTS[root]));
    shared.push(volumeMount(volume, layout.paths[root]));
  }
  const options = sidecarSettings(image, SIDECAR_PROGRAM, own);
  return { id: await createHolder(around, layout, "sidecar", options), shared };
}

/** Makes a sandbox's containers, volumes and networks, or throws and leaves none. */
export async function startBackend(
  resources: Resources,
  { image, role, cpus, memoryBytes, reach }: SandboxSpec,
  sidecarName: string,
  signal: AbortSignal,
): Promise<Backend> {
  const { engine } = resources;
  let sidecar: Sidecar | undefined;
  let container: Container | undefined;
  const hangUp = () => sidecar?.close();
  const destroy = async () => {
    container?.abandon();
    hangUp();
    await resources.remove();
  };

  // Calls to the engine are left to finish: one cut short could still create its container.
  signal.addEventListener("abort", hangUp);
  try {
    const layout = await layoutOf(engine, image.id);
    const mounts = await assetMounts(resources, layout);
    const nodeImage = () => sidecarImage(engine, sidecarName, signal);
    const around = await surround(resources, reach, nodeImage, signal);
    let network = "none";
    if (role === "agent") {
      const { id, shared } = await createSidecar(resources, layout, await nodeImage(), around);
      signal.throwIfAborted();
      sidecar = new Sidecar(await attach(engine, id));
      await engine.api.getContainer(id).start();
      // What lies in a volume is no part of the container's own files.
      if (!layout.whole) mounts.push(...shared);
      network = `container:${id}`;
    }
    signal.throwIfAborted();
    const settings = { image: image.id, user: layout.user, cpus, memoryBytes, network, mounts };
    const options = commandSettings({
      ...settings,
      capabilities: reach?.capabilities,
      env: around.env,
    });
    const id = await (sidecar
      ? resources.container(role, options)
      : createHolder(around, layout, role, options));
    container = new Container(engine, id, layout.user);
    await firstBoot(container);
    // A whole container's tests may look at its processes.
    container.reusesWrappers = role === "grader" && !layout.whole;
    // A grader is started ahead of time, and so is the wrapper of its first command.
    if (container.reusesWrappers) await chore(container, ":");
    const watcher = await sidecar?.watch();
    signal.throwIfAborted();
    const usual = operations(container, layout, sidecar);
    const whole = layout.whole && wholeOperations(container, layout, reach?.variables);
    const backend = { ...usual, ...(whole ?? { watcher }), destroy };
    return { ...backend, exec: (command) => around.whileServed(() => backend.exec(command)) };
  } catch (error) {
    // If this fails too, the first error says why, and `reap` removes what is left.
    await destroy().catch(() => {});
    throw error;
  } finally {
    signal.removeEventListener("abort", hangUp);
  }
}

function operations(
  container: Container,
  layout: Layout,
  sidecar?: Sidecar,
): Omit<Backend, "destroy"> {
  let used = false;
  return {
    ...containerPorts(container),
    paths: layout.paths,
    files: sidecar?.files(layout.user) ?? archiveFiles(container, layout, () => used),
    place: (folder, writes) => place(container, folder, writes),
    tunnel: sidecar && ((accept) => sidecar.tunnel(accept)),
    paused: (work) => container.paused(work),
    halt: () => container.inTurn(() => container.stop()),
    exec(command) {
      used = true;
      const env = { ...variablesOf(layout), ...command.env };
      return exec(container, { ...command, env, cwd: layout.paths.workspace });
    },
  };
}
