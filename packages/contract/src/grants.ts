// A grant is a word that meets one of a task's asks, such as `test-network` or `variable:API_KEY`.
import { z } from "zod";
import { pageOf } from "./api.ts";
import { query, type Requests, sending } from "./client-requests.ts";
import { closedObject } from "./parse.ts";
import type { Ask } from "./task.ts";

/** What package managers and test servers need when they run as root. Every container has them. */
export const USUAL_CAPABILITIES = [
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "SETUID",
  "SETGID",
  "KILL",
  "NET_BIND_SERVICE",
];

/** Those that act only on a container's own files, processes and network. */
const GRANTABLE_CAPABILITIES = [
  "AUDIT_WRITE",
  "FSETID",
  "IPC_LOCK",
  "NET_ADMIN",
  "NET_RAW",
  "SETFCAP",
  "SETPCAP",
  "SYS_CHROOT",
  "SYS_PTRACE",
];

/** These open the database, the blobs or the engine, and so every hidden test. */
const OWN_VARIABLES = /^(LOOPYARD_|DOCKER_|AWS_|(DATABASE|REDIS)_URL$)/;
const FORMS = "test-network, agent-network, capability:NAME or variable:NAME";

function problemWith(word: string): string | undefined {
  const [, kind, name = ""] = /^(capability|variable):([A-Za-z_]\w{0,199})$/.exec(word) ?? [];
  if (kind === "capability" && !GRANTABLE_CAPABILITIES.includes(name)) {
    return `${name} cannot be granted; these can: ${GRANTABLE_CAPABILITIES.join(", ")}`;
  }
  if (kind === "variable" && OWN_VARIABLES.test(name)) {
    return `${name} cannot be granted: such variables hold Loopyard's own settings`;
  }
  return kind || /^(test|agent)-network$/.test(word) ? undefined : `expected ${FORMS}`;
}

export const grantSchema = z
  .string()
  .superRefine((word, context) => {
    const message = problemWith(word);
    if (message) context.addIssue({ code: "custom", message });
  })
  .describe(FORMS);

/** The word that grants it. Undefined for what nobody can grant. */
export function grantFor({ kind, name }: Ask): string | undefined {
  const word = name === undefined ? kind : `${kind.replace("host-", "")}:${name}`;
  return problemWith(word) ? undefined : word;
}

/** All that a task could be granted, in order. */
export const grantsAskedBy = (asks: readonly Ask[] = []) =>
  [...new Set(asks.flatMap((ask) => grantFor(ask) ?? []))].sort();

/** The names in the grants of one kind. */
export const namesGranted = (kind: "capability" | "variable", grants: readonly string[]) =>
  grants.flatMap((word) => (word.startsWith(`${kind}:`) ? word.slice(kind.length + 1) : []));

const grantsSchema = z.array(grantSchema).max(100);

export const grantTargetSchema = z
  .string()
  .regex(/^\P{Cc}{1,400}$/u, "expected a task or a suite")
  .describe("ID, ID@VERSION, suite:NAME or suite:NAME@N");

export const newGrantsSchema = closedObject({
  to: grantTargetSchema,
  grants: grantsSchema.min(1),
});

const grantViewSchema = z.object({
  task: z.string(),
  version: z.string(),
  grant: z.string(),
  createdAt: z.string(),
});
export type GrantView = z.infer<typeof grantViewSchema>;

export const grantPageSchema = pageOf(grantViewSchema);
export const changedGrantsSchema = z.object({ items: z.array(grantViewSchema) });

export const grantsClient = (requests: Requests) => ({
  add: (to: string, grants: string[]) =>
    requests.json(changedGrantsSchema, "/v1/grants", sending("POST", { to, grants })),

  list: (to?: string) => requests.items(grantViewSchema, `/v1/grants${query({ to, limit: 1000 })}`),

  /** Without `grant`, all of them. It is sent once, since a second try would find nothing. */
  revoke: (to: string, grant?: string) =>
    requests.once(changedGrantsSchema, `/v1/grants${query({ to, grant })}`, sending("DELETE")),
});
