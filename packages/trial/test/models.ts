import { join } from "node:path";
import { providersFrom } from "@loopyard/gateway";
import { scriptedModel } from "@loopyard/gateway/testing";
import { scratch } from "@loopyard/tooling/testing";
import { onTestFinished } from "vitest";

/** Dollars for a million tokens. */
const PRICE = { input: 1000, cacheRead: 100, cacheWrite: 2000, output: 5000 };

/** A scripted provider, and the parts that lead a trial to it. Only the models called `m` have a price. */
export async function provider(script, env = {}, test = { onTestFinished }) {
  const model = await scriptedModel(script);
  test.onTestFinished(() => model.close());
  const prices = JSON.stringify({ "anthropic/m": PRICE, "openai/m": PRICE });
  const file = join(scratch({ "prices.json": prices }, test), "prices.json");
  const models = providersFrom({ ...model.env, LOOPYARD_PRICES: file, ...env });
  return { model, parts: { models } };
}

/** Answers each call with the next reply, and with the last one from then on. */
export function inOrder(...replies) {
  return () => (replies.length > 1 ? replies.shift() : replies[0]);
}

export const uses = (name, input) => ({ toolCalls: [{ name, input }] });

/**
 * A shell command that calls the model once, prints the answer, and fails if it is refused.
 * It does without `fetch`, which takes longer to load than Node does to start.
 */
export const CALL = `node -e '
  const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key } = process.env;
  const body = JSON.stringify({ model: "m", max_tokens: 9, messages: [{ role: "user", content: "hi" }] });
  const options = { method: "POST", headers: { "x-api-key": key }, agent: false };
  require("node:http").request(url + "/v1/messages", options, async (r) => {
    console.log(r.statusCode, (await r.toArray()).join(""));
    process.exit(r.statusCode === 200 ? 0 : 1);
  }).end(body)'`;
