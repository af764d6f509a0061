import { type Ask, type Composed, didYouMean, type SideService } from "@loopyard/contract";
import { z } from "zod";
import type { Files } from "../files.ts";
import { Mistakes, mistakeAt } from "../mistakes.ts";
import { childOf, parentOf, tidyPath } from "../tree/paths.ts";
import { containerAsks, distinctAsks, variableAsks } from "./asks.ts";
import { type Declared, type Own, ownSchema, sideSchema } from "./schema.ts";
import { pathInTask, readSideService, type Source } from "./side-service.ts";
import { HARNESS, variableValue } from "./values.ts";

export const COMPOSE_FILES = ["docker-compose.yaml", "docker-compose.yml"];
const MAX_SERVICES = 12;

/** Each after those that it depends on. */
function inOrder(file: string, services: SideService[], own: string[]): SideService[] {
  const byName = new Map(services.map((service) => [service.name, service]));
  const ordered = new Set<SideService>();
  function visit(service: SideService, path: string[]) {
    if (ordered.has(service)) return;
    const refuse = (why: string) => mistakeAt(`${file}: services.${service.name}.depends_on`, why);
    for (const name of service.needs) {
      const needed = byName.get(name);
      if (own.includes(name)) throw refuse(`${name} starts only after every side service`);
      if (!needed) throw refuse(`unknown service "${name}"${didYouMean(name, [...byName.keys()])}`);
      if (path.includes(name)) throw refuse(`cycle: ${[...path, name].join(" -> ")}`);
      visit(needed, [...path, name]);
    }
    ordered.add(service);
  }
  for (const service of services) visit(service, [service.name]);
  return [...ordered];
}

async function readServices(source: Source, sides: [string, Declared][], own: Own[]) {
  const mistakes = new Mistakes();
  const all = [...own, ...sides.map(([, side]) => side)];
  const isOneOff = (name: string) =>
    all.some((one) => one.depends_on[name]?.condition === "service_completed_successfully");
  const services: SideService[] = [];
  for (const [name, declared] of sides) {
    const service = await mistakes.attempt(() => readSideService(source, name, declared));
    if (service) services.push({ ...service, isOneOff: isOneOff(name) });
    for (const { source: volume } of declared.volumes) {
      const users = all.filter((one) => one.volumes.some((mount) => mount.source === volume));
      if (!/^\w/.test(volume) || users.length === 1) continue;
      const why = `${volume} is shared with another container, which is not supported`;
      mistakes.add(`${source.file}: services.${name}.volumes`, why);
    }
  }
  mistakes.throwIfAny();
  return services;
}

/** A value that needs the harness's or the host's variables within other text is left out. */
const variablesOf = (own?: Own): Record<string, string> =>
  Object.fromEntries(
    (own?.environment ?? []).flatMap(([name, given]) => {
      const value = HARNESS.test(given) ? undefined : variableValue(given);
      return value === undefined ? [] : [[name, value]];
    }),
  );

/**
 * `names` are those of the agent's service and the tests'. Every other is a side service.
 * `mounted` lists the task's paths that those two would have as volumes.
 */
export async function readCompose(files: Files, file: string, names: [string, string], root = "") {
  const schema = z.object({
    services: z
      .object({ [names[0]]: ownSchema.optional(), [names[1]]: ownSchema.optional() })
      .catchall(sideSchema),
    include: z.undefined("is not supported: write the services in this file").optional(),
  });
  const declared: Record<string, unknown> = (await files.yaml(file, schema)).services;
  const [client, tester = client] = names.map((name) => declared[name] as Own | undefined);
  const own = [...new Set([client, tester])].flatMap((one) => one ?? []);
  // One with a profile is started only on request.
  const sides = (Object.entries(declared) as [string, Declared][]).filter(
    ([name, side]) => !names.includes(name) && side.profiles.length === 0,
  );
  if (sides.length > MAX_SERVICES) {
    throw mistakeAt(file, `has ${sides.length} side services, and the limit is ${MAX_SERVICES}`);
  }
  const built = client?.build?.dockerfile;
  const dockerfile = built ? tidyPath(childOf(parentOf(file), built)) : childOf(root, "Dockerfile");
  const isBuilt = client?.build !== undefined || HARNESS.test(client?.image ?? "");
  const source = {
    files,
    file,
    root,
    own: { image: isBuilt ? client?.image : undefined, dockerfile },
  };
  const services = inOrder(file, await readServices(source, sides, own), names);
  const env = { agent: variablesOf(client), tests: variablesOf(tester) };

  const asks: Ask[] = [
    ...own.flatMap((one) => containerAsks(source, one, true)),
    ...sides.flatMap(([, side]) => containerAsks(source, side, false)),
    // What the host's network is wanted for, a network of the sandbox's own can give.
    ...(client?.network_mode === "host" ? [{ kind: "agent-network" as const }] : []),
    ...(tester?.network_mode === "host" ? [{ kind: "test-network" as const }] : []),
    ...variableAsks(services.map((service) => service.env)),
    // A harness passes its agents' keys and proxies this way, which the gateway replaces.
    ...variableAsks(Object.values(env)).map((ask) => ({ ...ask, optional: true as const })),
  ];
  const capabilities = [...new Set(own.flatMap((one) => one.cap_add))];
  const composed: Composed = { aliases: [...new Set(names)], env, capabilities, services };
  const mounted = own
    .flatMap(({ volumes }) => volumes)
    .flatMap(({ source: from }) => (/^[.$]/.test(from) && pathInTask(source, from)) || [])
    .filter((path) => files.all.some((entry) => entry.path === path || path === root));
  return { asks: distinctAsks(asks), dockerfile, composed, mounted };
}
