// The parts of a system that a score belongs to, as far as a manifest tells them.
import type { Entry, Protocol } from "@loopyard/contract";

export interface System extends Pick<Entry, "kind" | "version" | "model" | "loop" | "settings"> {
  protocol: Omit<Protocol, "key">;
  isIsolated: boolean;
}

/** In words. A component that cannot matter to a system is left out, and then differs from none. */
export type Components = Record<string, string>;

const inWords = (values: object) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => `${key}:${typeof value === "object" ? JSON.stringify(value) : value}`);

const listed = (words: (string | false | undefined)[]) => words.filter(Boolean).join(",") || "none";

export function componentsOf(system: System): Components {
  const { kind, version, model, settings, protocol } = system;
  const { policy, rounds, stop, guard, guardModel, locked, gate, gateTests, ...others } =
    system.loop;
  const { policyVersion, otherModels, hosts, webTools } = settings;
  const isSingle = policy === "single";
  return {
    agent: `${kind}@${version.slice(0, 8)}`,
    model: listed([model ?? "none", ...inWords({ otherModels })]),
    loop: listed([
      policyVersion ? `${policy}@${policyVersion.slice(0, 8)}` : policy,
      !isSingle && stop !== "resolved" && `stop:${stop}`,
      // Without a gate of its own, they are the pipeline's.
      ...inWords(gate ? others : { ...others, gateTests }),
    ]),
    feedback: protocol.feedback,
    ...(!isSingle && { rounds: String(rounds) }),
    guard: listed([guard ?? "off", ...inWords({ guardModel, locked })]),
    ...(policy !== "pipeline" && { gate: listed(gate ? [gate, ...inWords({ gateTests })] : []) }),
    context: settings.context ?? "none",
    environment: settings.environment ?? "default",
    disclosure: protocol.disclosure ?? "the task's",
    protocol: protocol.name ?? "loopyard",
    limits: listed(inWords(protocol.limits)),
    reach: listed(inWords({ hosts, webTools })),
    sandbox: system.isIsolated ? "isolated" : "unisolated",
  };
}

export function differing(a: Components, b: Components): string[] {
  const keys = [];
  for (const key in a) if (key in b && a[key] !== b[key]) keys.push(key);
  return keys;
}

/** Null unless there is more than one. */
export function confounding(a: string, b: string, components: readonly string[]): string | null {
  if (components.length < 2) return null;
  const all = `${components.slice(0, -1).join(", ")} and ${components.at(-1)}`;
  const names = `${JSON.stringify(a)} and ${JSON.stringify(b)}`;
  return `${names} differ in ${components.length} components (${all}), so a gap between them cannot be put down to any one.`;
}
