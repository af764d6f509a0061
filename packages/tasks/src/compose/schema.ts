import { durationMs, durationSchema, USUAL_CAPABILITIES } from "@loopyard/contract";
import { z } from "zod";
import { environment, text, words } from "./values.ts";

/** Keys that change nothing which a test could see, here. */
const IGNORED =
  /^(x-.*|restart|labels|logging|deploy|develop|stop_\w+|ulimits|shm_size|mem\w+|cpu\w+|pids_limit|init|tty|stdin_open|platform|pull_policy|cap_drop|tmpfs|read_only|attach|annotations)$/;

const mount = z.union([
  z.string().transform((short) => {
    // A colon within `${…}` separates nothing.
    const [first = "", second] = short.match(/(?:\$\{[^}]*\}|[^:])+/g) ?? [];
    return second === undefined ? { source: "", target: first } : { source: first, target: second };
  }),
  z.object({ source: z.string().default(""), target: z.string().default("") }),
]);

const capabilities = z
  .array(z.string().transform((name) => name.toUpperCase().replace(/^CAP_/, "")))
  .default([])
  .transform((names) => names.filter((name) => !USUAL_CAPABILITIES.includes(name)));

const ofTheHost = z
  .string()
  .refine((mode) => mode !== "host", "the host's namespaces are never shared")
  .optional();

const shared = {
  image: z.string().optional(),
  environment,
  cap_add: capabilities,
  network_mode: z.string().optional(),
  privileged: z.stringbool().optional(),
  volumes: z.array(mount).default([]),
  devices: z.array(mount).default([]),
  depends_on: z
    .preprocess(
      (given) =>
        Array.isArray(given) ? Object.fromEntries(given.map((name) => [name, {}])) : given,
      z.record(z.string(), z.object({ condition: z.string().optional() }).optional()),
    )
    .default({}),
};

/** The agent's or the tester's own container. Its harness decides the rest. */
export const ownSchema = z.object({
  ...shared,
  build: z
    .preprocess(
      (given) => (typeof given === "string" ? {} : given),
      z.object({
        dockerfile: z.string().optional(),
        target: z.undefined("is not supported: the Dockerfile's last stage is built").optional(),
      }),
    )
    .optional(),
  pid: ofTheHost,
  ipc: ofTheHost,
});
export type Own = z.output<typeof ownSchema>;

const unsupported = z.custom((value) => value === undefined, "is not supported for a side service");

const duration = z
  .union([z.string().regex(/^0+[a-z]*$/), durationSchema], "expected a duration, such as 10s")
  .transform((given) => (/^0+[a-z]*$/.test(`${given}`) ? undefined : durationMs(given)))
  .optional();

const check = z.preprocess(
  (given) => (typeof given === "string" ? ["CMD-SHELL", given] : given),
  z
    .array(text)
    .refine(
      ([form = ""]) => /^(NONE|CMD|CMD-SHELL)$/.test(form),
      "must start with CMD, CMD-SHELL or NONE",
    ),
);

const port = z.union([
  z.string(),
  z.object({ target: z.string(), protocol: z.string().optional() }),
]);

const sideKeys = z.object({
  ...shared,
  build: z
    .preprocess(
      (given) => (typeof given === "string" ? { context: given } : given),
      z.looseObject({ context: z.string().default("."), dockerfile: text.default("Dockerfile") }),
    )
    .optional(),
  entrypoint: words.optional(),
  command: words.optional(),
  user: text.optional(),
  working_dir: text.pipe(z.string().startsWith("/", "must be an absolute path")).optional(),
  hostname: text.optional(),
  container_name: z.string().optional(),
  networks: z
    .preprocess(
      (given) => (Array.isArray(given) ? {} : given),
      z.record(z.string(), z.object({ aliases: z.array(text).default([]) }).optional()),
    )
    .default({}),
  ports: z.array(port).default([]),
  expose: z.array(port).default([]),
  profiles: z.array(z.string()).default([]),
  healthcheck: z
    .object({
      test: check.optional(),
      disable: z.stringbool().optional(),
      interval: duration,
      timeout: duration,
      start_period: duration,
      retries: z.coerce.number().int().min(0).optional(),
    })
    .default({}),
});

export const sideSchema = z.preprocess(
  (service) =>
    typeof service === "object" && service !== null && !Array.isArray(service)
      ? Object.fromEntries(Object.entries(service).filter(([key]) => !IGNORED.test(key)))
      : service,
  sideKeys.catchall(unsupported),
);
export type Declared = z.output<typeof sideKeys>;
