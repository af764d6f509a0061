import {
  capRequestSchema,
  estimateRequestSchema,
  estimateSchema,
  keysHandleSchema,
  keysSchema,
  monthSchema,
  monthSpendSchema,
  pageOf,
} from "@loopyard/contract";
import { listMonthSpend, monthSpendOf, setMonthlyCap } from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { idParams, numberCursor, pageQuery } from "../params.ts";
import { Refusal } from "../problems.ts";
import { checkSpending, spendingSettings } from "../submit/spending.ts";

const tags = ["Spending"];

export function spendingRoutes(app: App, api: Api): void {
  const { store, lendKeys } = api;
  const settings = spendingSettings(api);

  app.get(
    "/spend",
    {
      config: { role: "viewer" },
      schema: {
        summary: "What each token's runs have used in a month; only an admin sees other tokens",
        tags,
        querystring: pageQuery(numberCursor).extend({ month: monthSchema.optional() }),
        response: { 200: pageOf(monthSpendSchema) },
      },
    },
    ({ query, caller }) => {
      const tokenId = caller.role === "admin" ? undefined : (caller.tokenId ?? "");
      return listMonthSpend(store, { ...query, tokenId });
    },
  );

  app.put(
    "/tokens/:id/cap",
    {
      config: { role: "admin", audit: "token.cap" },
      schema: {
        summary: "Set or remove a token's monthly cap",
        tags,
        params: idParams,
        body: capRequestSchema,
        response: { 200: monthSpendSchema },
      },
    },
    async ({ params: { id }, body: { monthlyUsd } }) => {
      const spend = await monthSpendOf(store, id);
      if (!spend) throw new Refusal(404, "there is no token with that id");
      await setMonthlyCap(store, id, monthlyUsd);
      return { ...spend, capUsd: monthlyUsd };
    },
  );

  app.post(
    "/estimates",
    {
      config: { role: "submitter", changesNothing: true },
      schema: {
        summary: "Check a run's models, limits and hosts, and give the most that it could cost",
        tags,
        body: estimateRequestSchema,
        response: { 200: estimateSchema },
      },
    },
    ({ body, caller }) => checkSpending(api, settings, caller, body),
  );

  if (!lendKeys) return;
  app.post(
    "/keys",
    {
      config: { role: "admin", audit: "keys.lend" },
      schema: {
        summary: "Lend provider keys to this process, which keeps them in memory",
        tags,
        body: keysSchema,
        response: { 200: keysHandleSchema },
      },
    },
    ({ body }) => ({ keys: lendKeys(body.env, body.granted) }),
  );
}
