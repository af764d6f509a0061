// task.toml. Keys that are not named here are ignored, as Harbor ignores those that it does not know.
import { fieldPath, InputError, REWARD_STRATEGIES, readBytes, unitId } from "@loopyard/contract";
import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { mistakeAt } from "../mistakes.ts";
import { decodeText } from "../text.ts";

export const MANIFEST = "task.toml";
const MAX_STEPS = 1000;
const MIB = 2 ** 20;
/** A timer holds less than 25 days. */
const MAX_SECONDS = 7 * 86_400;

/** Harbor also takes a number that is written as text. */
const number = (schema: z.ZodNumber) =>
  z.preprocess(
    (value) => (typeof value === "string" && value.trim() ? Number(value) : value),
    schema,
  );
const seconds = number(z.number().positive().max(MAX_SECONDS));
const pause = number(z.number().min(0).max(MAX_SECONDS));
const text = z.string().regex(/^[^\0]*$/, "holds a NUL character");
const user = z.union([text.min(1), z.int().min(0)], "expected a name or a uid").transform(String);
const env = z.record(z.string().regex(/^[^=\0]+$/), text).default({});
/** Descriptions never make a task unreadable. */
const words = z.string().optional().catch(undefined);
const labels = z.array(z.string()).catch([]);

const host = z
  .string()
  .trim()
  .transform((given) => given.replace(/\.$/, ""))
  .refine(
    (given) =>
      [z.ipv6(), z.cidrv4(), z.cidrv6(), z.string().regex(/^(\*\.)?[\w.-]+$/)].some(
        (form) => form.safeParse(given).success,
      ),
    "expected a name, *.name, an address or a range of addresses, with no scheme or port",
  );

const network = {
  network_mode: z.enum(["public", "no-network", "allowlist"]).optional(),
  allowed_hosts: z.array(host).max(200).optional(),
};

const healthcheck = z
  .object({
    command: text,
    interval_sec: pause.default(5),
    timeout_sec: seconds.default(30),
    start_period_sec: pause.default(0),
    retries: number(z.int().min(0).max(10_000)).default(3),
  })
  .optional();

const agent = z
  .object({ timeout_sec: seconds.optional(), user: user.optional(), env, ...network })
  .prefault({});

const verifier = z
  .object({
    timeout_sec: seconds.optional(),
    user: user.optional(),
    env,
    ...network,
    environment_mode: z.enum(["shared", "separate"]).optional(),
    environment: z.unknown().optional(),
    collect: z.array(z.unknown()).default([]),
  })
  .prefault({});

const size = z
  .string()
  .transform((given) => readBytes(given.trim()) / MIB)
  .refine((mib) => mib >= 6, 'expected a size of 6M or more, such as "4G"');

const environment = z
  .object({
    docker_image: text.trim().optional(),
    os: z.string().toLowerCase().default("linux"),
    cpus: number(z.number().positive()).optional(),
    memory_mb: number(z.number().min(6)).optional(),
    memory: size.optional(),
    gpus: number(z.number().min(0)).default(0),
    tpu: z.unknown().optional(),
    mcp_servers: z.array(z.unknown()).default([]),
    skills_dir: z.string().optional(),
    workdir: text.optional(),
    env,
    allow_internet: z.boolean().optional(),
    ...network,
    healthcheck,
  })
  .prefault({});

const step = z.object({
  name: unitId,
  min_reward: z
    .union(
      [z.number(), z.record(z.string(), z.number())],
      "expected a number, or a table of numbers",
    )
    .default(1)
    // A table that names no key would pass anything.
    .transform((least) => (typeof least === "object" && !Object.keys(least)[0] ? 1 : least)),
  agent,
  verifier,
  healthcheck,
});

const schema = z.object({
  task: z.object({ name: words, keywords: labels }).optional().catch(undefined),
  metadata: z.object({ category: words, tags: labels }).optional().catch(undefined),
  source: words,
  agent,
  verifier,
  environment,
  solution: z.object({ env }).prefault({}),
  multi_step_reward_strategy: z.enum(REWARD_STRATEGIES).default("mean"),
  steps: z.array(step).max(MAX_STEPS).default([]),
});

export type Settings = z.output<typeof schema>;
export type StepSettings = z.output<typeof step>;
export type Healthcheck = NonNullable<StepSettings["healthcheck"]>;

/** What stands for the steps of a task that has none. */
export const onlyStep = () => step.parse({ name: "task" });

export const placeOf = (...path: PropertyKey[]) => `${MANIFEST}: ${fieldPath(path)}`;

function parsed(source: string): Record<string, unknown> {
  try {
    return parse(source, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [reason = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
    const found = source.split("\n")[error.line - 1]?.[error.column - 1];
    const shown = found?.replace(
      /[^!-~]/,
      (odd) => `U+${odd.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
    );
    const place = `${MANIFEST}:${error.line}:${error.column}`;
    throw mistakeAt(place, `is not valid TOML: ${reason}${shown ? `, at ${shown}` : ""}`);
  }
}

export function readSettings(bytes: Uint8Array): { text: string; settings: Settings } {
  const source = decodeText(bytes, MANIFEST);
  const table = parsed(source);
  const key = "schema_version" in table ? "schema_version" : "version";
  const version = table[key];
  if (typeof version === "string" && Number.parseInt(version, 10) > 1) {
    throw mistakeAt(placeOf(key), `schema ${version} is not supported, only 1.x`);
  }
  const { data, error } = schema.safeParse(table, {
    error: ({ input }) => (input === undefined ? "is required" : undefined),
  });
  if (data) return { text: source, settings: data };
  throw new InputError(
    error.issues.map(({ path, message }) => ({ place: placeOf(...path), message })),
  );
}
