import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  type AgentSpec,
  InputError,
  type Loop,
  messageOf,
  modelsNeededBy,
} from "@loopyard/contract";
import { MAX_BUNDLE_BYTES, packFolder } from "@loopyard/tasks";
import { catalog } from "@loopyard/trial";
import type { RunRequest } from "./request.ts";

export interface PlannedAgent {
  name: string;
  models: string[];
  /** Without `dir`, whose files are in `bundle` until they are uploaded. */
  spec: AgentSpec;
  bundle?: Uint8Array;
}

const mistake = (place: string, message: string) => new InputError([{ place, message }]);

async function packed(dir: unknown, from: string, place: string): Promise<Uint8Array> {
  if (typeof dir !== "string" || dir === "") throw mistake(place, "expected a folder's path");
  try {
    const bundle = await buffer(await packFolder(resolve(from, dir)));
    if (bundle.length <= MAX_BUNDLE_BYTES) return bundle;
    throw new InputError(`${dir} packs to more than ${MAX_BUNDLE_BYTES / 2 ** 20} MiB`);
  } catch (error) {
    throw error instanceof InputError ? mistake(place, messageOf(error)) : error;
  }
}

async function planAgent(
  agent: AgentSpec,
  index: number,
  from: string,
  loop: Partial<Loop>,
): Promise<PlannedAgent> {
  const identify = (spec: AgentSpec) => {
    const identity = catalog.identifyAgent(spec, ["agents", index], loop);
    return { name: identity.name, models: modelsNeededBy(identity) };
  };
  const { dir, ...spec } = agent;
  if (!["command", "custom"].includes(agent.kind) || dir === undefined) {
    return { ...identify(agent), spec: agent };
  }
  const place = `agents[${index}].dir`;
  if ("upload" in spec || "image" in spec) throw mistake(place, "give dir or image, not both");
  const bundle = await packed(dir, from, place);
  // The service names an upload. Any hash will do for checking the other options.
  const upload = createHash("sha256").update(bundle).digest("hex");
  return { ...identify({ ...spec, upload }), spec, bundle };
}

/** Gives the names that the API will: unnamed agents of one kind are `oracle`, `oracle-2`… */
function tellApart(agents: PlannedAgent[]): PlannedAgent[] {
  const taken = new Set(agents.map(({ spec }) => spec.name));
  return agents.map((agent) => {
    if (agent.spec.name !== undefined) return agent;
    let { name } = agent;
    for (let n = 2; taken.has(name); n++) name = `${agent.name}-${n}`;
    taken.add(name);
    return { ...agent, name };
  });
}

/** Checks the agents as the API will, and packs their folders. */
export async function planAgents({ spec, from }: RunRequest): Promise<PlannedAgent[]> {
  const planned: PlannedAgent[] = [];
  for (const [index, agent] of spec.agents.entries()) {
    // The API numbers agents that have no name, but does not rename one that has.
    if (agent.name && planned.some((earlier) => earlier.spec.name === agent.name)) {
      throw mistake(`agents[${index}].name`, `two agents are called ${JSON.stringify(agent.name)}`);
    }
    planned.push(await planAgent(agent, index, from.agentDirs, spec.loop));
  }
  return tellApart(planned);
}
