import { z } from "zod";
import { query, type Requests, route, sending } from "./client-requests.ts";
import { closedObject } from "./parse.ts";

/** Each may do all that the earlier ones may. */
export const ROLES = ["viewer", "submitter", "admin"] as const;
export type Role = (typeof ROLES)[number];

const roleSchema = z.enum(ROLES, `expected one of ${ROLES.join(", ")}`);

const expirySchema = z.iso
  .datetime({ offset: true, error: "expected a time such as 2030-01-31T00:00:00Z", abort: true })
  .refine((time) => Date.parse(time) > Date.now(), "is in the past")
  .refine((time) => new Date(time).getUTCFullYear() <= 9999, "is after the year 9999")
  .nullable();

export const newTokenSchema = closedObject({
  name: z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(100)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters"),
  role: roleSchema,
  expiresAt: expirySchema.optional().describe("Null or absent for never"),
});
export type NewToken = z.infer<typeof newTokenSchema>;

export const rotationSchema = closedObject({
  expiresAt: expirySchema.optional().describe("Null for never; absent to leave it as it is"),
});
export type Rotation = z.infer<typeof rotationSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: roleSchema,
  status: z.enum(["active", "expired", "revoked"]),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  revokedAt: z.string().nullable(),
  lastUsedAt: z.string().nullable().describe("To the minute"),
});
export type TokenView = z.infer<typeof tokenSchema>;

export const issuedTokenSchema = tokenSchema.extend({
  token: z.string().describe("The secret, which cannot be had again"),
});
export type IssuedToken = z.infer<typeof issuedTokenSchema>;

export const identitySchema = z.object({
  id: z.string().nullable().describe("Null for the owner of a data folder, who needs no token"),
  name: z.string(),
  role: roleSchema,
  expiresAt: z.string().nullable(),
});
export type Identity = z.infer<typeof identitySchema>;

export const AUDIT_OUTCOMES = ["done", "refused", "failed"] as const;

export const auditEntrySchema = z.object({
  id: z.int(),
  at: z.string(),
  tokenId: z.string().nullable(),
  actor: z.string().nullable().describe("The token's name; null when the token was not accepted"),
  address: z.string().nullable(),
  action: z.string(),
  target: z.string().nullable(),
  reason: z.string().nullable().describe("What the actor gave as the reason"),
  outcome: z.enum(AUDIT_OUTCOMES),
  status: z.int().describe("The HTTP status of the answer"),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

export interface AuditFilter {
  /** A token's id or name. */
  actor?: string;
  action?: string;
  target?: string;
  outcome?: AuditEntry["outcome"];
}

export const accessClient = (requests: Requests) => ({
  whoami: () => requests.json(identitySchema, "/v1/whoami"),

  tokens: () => requests.items(tokenSchema, "/v1/tokens"),

  createToken: (token: NewToken) =>
    requests.once(issuedTokenSchema, "/v1/tokens", sending("POST", token)),

  rotateToken: (id: string, rotation: Rotation = {}) =>
    requests.once(issuedTokenSchema, route`/v1/tokens/${id}/rotate`, sending("POST", rotation)),

  revokeToken: (id: string) =>
    requests.json(tokenSchema, route`/v1/tokens/${id}`, sending("DELETE")),

  /** The newest first. */
  audit: (filter: AuditFilter = {}) =>
    requests.items(auditEntrySchema, `/v1/audit${query(filter)}`),

  /** A task's gzipped tar, with its tests and solutions. `reference` is `id` or `id@version`. */
  taskBundle: (reference: string) => requests.bytes(route`/v1/tasks/${reference}/bundle`),
});
