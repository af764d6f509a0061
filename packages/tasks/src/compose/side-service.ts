import { posix } from "node:path";
import type { FileEntry, ImageSource, SideService } from "@loopyard/contract";
import { contextIn } from "../dockerignore.ts";
import type { Files } from "../files.ts";
import { readImage } from "../loopsbench/image.ts";
import { mistakeAt } from "../mistakes.ts";
import { childOf, isWithin, parentOf, tidyPath } from "../tree/paths.ts";
import type { Declared } from "./schema.ts";
import { NEEDS_HOST, variableValue, withDefaults } from "./values.ts";

const HOST_NAME = /^[a-z\d][\w.-]{0,62}$/i;

export interface Source {
  files: Files;
  /** The Compose file. */
  file: string;
  /** The folder of the task that it may name paths in. */
  root: string;
  /** The `image` of the agent's container, which is the task's Dockerfile. */
  own: { image?: string; dockerfile: string };
}

/** A path that the Compose file gives, from the task's root. Undefined if it leads elsewhere. */
export function pathInTask({ file, root }: Source, given: string): string | undefined {
  const written = withDefaults(given.replace(/^\$\{CONTEXT_DIR\}/, "."));
  if (written === undefined || /^[/~]/.test(written)) return undefined;
  const path = tidyPath(posix.join(parentOf(file), written));
  const isOutside = /^\.\.(\/|$)/.test(path) || (root !== "" && !isWithin(path, root));
  return isOutside ? undefined : path;
}

/** The top of a task, which only LoopsBench's can name, holds tests that no build may see. */
async function builtIn(files: Files, folder: string, dockerfile: string): Promise<ImageSource> {
  if (folder === "") return readImage(files, dockerfile, "");
  await files.bytes(childOf(folder, dockerfile));
  return { dockerfile, context: await contextIn(files, folder, dockerfile), folder };
}

async function imageOf(
  source: Source,
  at: string,
  { image, build }: Declared,
): Promise<ImageSource> {
  const { files, root, own } = source;
  if (!build) {
    if (!image) throw mistakeAt(at, "needs an image or a build");
    if (image === own.image) return builtIn(files, root, posix.relative(root, own.dockerfile));
    const name = withDefaults(image);
    if (!name) throw mistakeAt(`${at}.image`, NEEDS_HOST);
    return { name };
  }
  const { context, dockerfile, ...rest } = build;
  const [other] = Object.keys(rest);
  if (other) throw mistakeAt(`${at}.build.${other}`, "is not supported for a side service");
  const folder = pathInTask(source, context);
  if (folder === undefined) throw mistakeAt(`${at}.build`, "must be a folder of the task");
  return builtIn(files, folder, tidyPath(dockerfile));
}

/** A mount of the task's own files becomes a copy of them. */
function filesOf(source: Source, at: string, { volumes }: Declared): FileEntry[] {
  return volumes.flatMap(({ source: from, target }) => {
    const path = /^[.$]/.test(from) ? pathInTask(source, from) : undefined;
    if (path === undefined) return [];
    const refuse = (why: string) => mistakeAt(`${at}.volumes`, `${from}:${target} ${why}`);
    if (path === "") throw refuse("would show the tests and the solution; name a folder within");
    const to = tidyPath(posix.resolve("/", target));
    if (!to || !target.startsWith("/")) throw refuse("needs an absolute path to go to");
    // Compose makes a folder of what is missing.
    const top = source.files.all.find((entry) => entry.path === path) ?? { type: "dir" as const };
    const within = source.files
      .under(path)
      .map((entry) => ({ ...entry, path: `${to}/${entry.path}` }));
    // The service's user, whoever that is, can read and run them.
    const opened = (entry: FileEntry) =>
      entry.type === "file" ? { ...entry, mode: entry.mode | 0o444 } : entry;
    return [{ ...top, path: to }, ...within].map(opened);
  });
}

function portsOf({ ports, expose }: Declared): number[] {
  const written = [...ports, ...expose].map((port) =>
    typeof port === "string" ? port : `${port.target}/${port.protocol ?? "tcp"}`,
  );
  const numbers = written.map((port) => Number(/(?:^|:)(\d+)(?:-\d+)?(?:\/tcp)?$/.exec(port)?.[1]));
  return [...new Set(numbers.filter((port) => port > 0 && port < 65_536))];
}

export async function readSideService(
  source: Source,
  name: string,
  declared: Declared,
): Promise<Omit<SideService, "isOneOff">> {
  const at = `${source.file}: services.${name}`;
  const { hostname, container_name, networks, network_mode, healthcheck: health } = declared;
  if (!HOST_NAME.test(name)) throw mistakeAt(at, "is not a name that a host can have");
  if (network_mode && !/^(host|bridge|default)$/.test(network_mode)) {
    throw mistakeAt(`${at}.network_mode`, `${network_mode} is not supported for a side service`);
  }
  const env = declared.environment.map(([key, given]) => {
    const value = variableValue(given);
    if (value === undefined) throw mistakeAt(`${at}.environment.${key}`, NEEDS_HOST);
    return [key, value];
  });
  const aliases = Object.values(networks).flatMap((network) => network?.aliases ?? []);
  return {
    name,
    aliases: [hostname ?? "", container_name ?? "", ...aliases].filter((one) =>
      HOST_NAME.test(one),
    ),
    image: await imageOf(source, at, declared),
    entrypoint: declared.entrypoint,
    command: declared.command,
    user: declared.user,
    workdir: declared.working_dir,
    env: Object.fromEntries(env),
    files: filesOf(source, at, declared),
    capabilities: declared.cap_add,
    health: {
      test: health.disable ? ["NONE"] : health.test,
      intervalMs: health.interval,
      timeoutMs: health.timeout,
      startMs: health.start_period,
      retries: health.retries,
    },
    ports: portsOf(declared),
    needs: Object.keys(declared.depends_on),
  };
}
