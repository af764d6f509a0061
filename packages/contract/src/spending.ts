import { z } from "zod";
import { type Requests, route, sending } from "./client-requests.ts";
import { closedObject } from "./parse.ts";
import { limitsSchema } from "./run-spec.ts";

export const monthSchema = z
  .string()
  .regex(/^\d{4}-(0[1-9]|1[0-2])$/, "expected a month such as 2030-01");

export const capRequestSchema = closedObject({
  /** Null removes the cap. */
  monthlyUsd: z.number().min(0).nullable(),
});

/** What a token's runs have used in one calendar month, in UTC. */
export const monthSpendSchema = z.object({
  token: z.string(),
  name: z.string(),
  month: z.string(),
  tokens: z.number(),
  /** Of the models that have a price. */
  costUsd: z.number(),
  capUsd: z.number().nullable(),
});
export type MonthSpend = z.infer<typeof monthSpendSchema>;

/** What a run would be held to, and the most that it could cost. */
export const estimateSchema = z.object({
  limits: limitsSchema,
  /** Null when nothing bounds it, or a model has no price. */
  greatestCostUsd: z.number().nullable(),
});
export type Estimate = z.infer<typeof estimateSchema>;

export const estimateRequestSchema = closedObject({
  /** For each agent, the models that it and its guard may call. */
  models: z.array(z.array(z.string().min(1).max(200)).max(22)).max(1000),
  trialsPerAgent: z.int().min(1),
  limits: limitsSchema.default({}),
  budgetUsd: z.number().positive().optional(),
  hosts: z.array(z.string().max(300)).max(100).optional(),
});
export type EstimateRequest = z.output<typeof estimateRequestSchema>;

export const keysSchema = closedObject({
  env: z.record(z.string(), z.string()),
  /** The values of the variables that tasks are granted. */
  granted: z.record(z.string(), z.string()).optional(),
});
export const keysHandleSchema = z.object({ keys: z.string() });

/** Dollars as people read them. A small sum keeps two digits that are not zero. */
export function dollars(usd: number): string {
  return `$${usd > 0 && usd < 0.1 ? Number(usd.toPrecision(2)) : usd.toFixed(2)}`;
}

export const spendingClient = (requests: Requests) => ({
  /** An admin gets every token's; anybody else their own. */
  months: (month?: string) =>
    requests.items(monthSpendSchema, month ? route`/v1/spend?month=${month}` : "/v1/spend"),
  setCap: (tokenId: string, monthlyUsd: number | null) =>
    requests.json(
      monthSpendSchema,
      route`/v1/tokens/${tokenId}/cap`,
      sending("PUT", { monthlyUsd }),
    ),
  estimate: (request: EstimateRequest) =>
    requests.json(estimateSchema, "/v1/estimates", sending("POST", request)),
  /** On the private socket only: lends keys to the process that plays this command's runs. */
  lendKeys: (env: Record<string, string>, granted?: Record<string, string>) =>
    requests.json(keysHandleSchema, "/v1/keys", sending("POST", { env, granted })),
});
