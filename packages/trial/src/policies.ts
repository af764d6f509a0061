import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { delimiter, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Fault, InputError, type Manifest, messageOf } from "@loopyard/contract";
import { type Policy, POLICIES as SIMPLE_POLICIES } from "@loopyard/loops";
import { pipeline } from "@loopyard/pipeline";

/** Those that come with Loopyard. */
export const POLICIES: ReadonlyMap<string, Policy> = new Map(SIMPLE_POLICIES).set(
  pipeline.name,
  pipeline,
);

const NAME = /^[a-z][a-z0-9-]{0,62}$/;

function problemWith(exported: Partial<Record<keyof Policy, unknown>> | undefined) {
  if (typeof exported?.play !== "function") return "its default export has no function `play`";
  const { name, maxRounds = 1 } = exported;
  if (typeof name !== "string" || !NAME.test(name))
    return "its `name` must be lower-case letters, digits and dashes";
  if (POLICIES.has(name)) return `the name ${name} is taken by a policy of Loopyard's`;
  return Number.isInteger(maxRounds) && Number(maxRounds) > 0
    ? undefined
    : "its `maxRounds` must be a whole number from 1";
}

async function loadPolicy(path: string): Promise<Policy> {
  try {
    const version = createHash("sha256")
      .update(await readFile(path))
      .digest("hex");
    // The query makes a long-lived process load the file again once it has changed.
    const { default: exported } = await import(`${pathToFileURL(path)}?${version}`);
    const problem = problemWith(exported);
    if (problem) throw new Error(problem);
    return {
      name: exported.name,
      maxRounds: exported.maxRounds,
      version,
      play: (round) => exported.play(round),
    };
  } catch (error) {
    throw new InputError(`Cannot load the loop policy ${path}: ${messageOf(error)}`);
  }
}

export function policyPathsIn(env: Record<string, string | undefined>): string[] {
  const paths = (env.LOOPYARD_POLICIES ?? "").split(delimiter).filter((path) => path.trim());
  return [...new Set(paths.map((path) => resolve(path.trim())))];
}

/** Runs each module, so the paths must come from whoever runs this process. */
export async function loadPolicies(paths: readonly string[]): Promise<Policy[]> {
  const policies = await Promise.all([...new Set(paths)].map(loadPolicy));
  const twice = policies.find(
    ({ name }, at) => policies.findIndex((one) => one.name === name) < at,
  );
  if (twice) throw new InputError(`Two loop policies are named ${twice.name}`);
  return policies;
}

export function policyNamed(name: string, added: readonly Policy[] = []): Policy {
  const policy = POLICIES.get(name) ?? added.find((one) => one.name === name);
  if (!policy) throw new Fault("infrastructure", `this worker has no loop policy ${name}`);
  return policy;
}

/** The policy that a trial began with. */
export function policyOf({ loop, policyVersion }: Manifest, added?: readonly Policy[]): Policy {
  const policy = policyNamed(loop.policy, added);
  if (policy.version === policyVersion) return policy;
  throw new Fault(
    "infrastructure",
    `the loop policy ${loop.policy} has changed since the trial began`,
  );
}
