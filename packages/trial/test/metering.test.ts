import { AccountFault } from "@loopyard/contract";
import { describe, expect, it, vi } from "vitest";
import { NoBudgetLeft } from "../src/index.ts";
import { CALL, inOrder, provider } from "./models.ts";
import { engine, inEachSandbox, rounds, shellTask } from "./support.ts";

const TASK = shellTask({ a: [] });
const ONCE = { rounds: 1 };
const agent = (...scripts) => ({ ...rounds(...scripts), model: "anthropic/m" });
const usage = { input: 100, cacheRead: 1000, cacheWrite: 50, output: 20 };

inEachSandbox("a command agent with a model", (play, kind) => {
  it("is metered by class and priced, over all its rounds", async () => {
    const { parts, model } = await provider(() => ({ text: "hello", usage }));
    const trial = await play(TASK, agent(CALL, `${CALL} && touch a1 a2`), { parts });
    expect(trial.endReason).toBe("resolved");
    expect(trial.metrics.tokens).toEqual(model.sent);
    expect(trial.metrics.tokens).toEqual({
      input: 200,
      cacheRead: 2000,
      cacheWrite: 100,
      output: 40,
    });
    expect(trial.metrics.costUsd).toBeCloseTo(0.8);
    expect(model.requests.map(({ headers }) => headers["x-api-key"])).toEqual([
      model.key,
      model.key,
    ]);
  });

  if (kind !== "docker") return;
  it("finds the key nowhere, and no way out but the gateway", async () => {
    const { parts, model } = await provider(() => ({ text: "hello" }));
    // In two halves, or the command would find itself.
    const key = `${model.key.slice(0, 9)}''${model.key.slice(9)}`;
    const look = `${CALL} > reply; grep -rls ${key} . $HOME /tmp /etc /proc/[0-9]*/environ || touch a1
      node -e 'fetch("${model.url}").catch(() => process.exit(1))' || touch a2`;
    expect((await play(TASK, agent(look), { parts, loop: ONCE })).resolved).toBe(true);
    expect(model.requests).toHaveLength(1);
  });
});

describe("the gateway in a trial", () => {
  const play = engine();

  it("is shut to an agent without a model", async () => {
    const { parts } = await provider(() => ({}));
    const trial = await play(TASK, rounds("env"), { parts, loop: ONCE });
    expect(trial.logs[0]).not.toMatch(/ANTHROPIC|OPENAI/);
    expect(trial.metrics).toMatchObject({ tokens: null, costUsd: null });
  });

  it("gives no cost for a model without a price", async () => {
    const { parts } = await provider(() => ({ text: "hello" }));
    const unpriced = { ...rounds(CALL.replace('"m"', '"other"')), model: "anthropic/other" };
    const { metrics } = await play(TASK, unpriced, { parts, loop: ONCE });
    expect(metrics).toMatchObject({ tokens: { input: 100 }, costUsd: null });
  });

  it("stores no secret that the agent prints, and refuses the token afterwards", async () => {
    const { parts, model } = await provider(() => ({ text: "hello" }));
    const open = vi.spyOn(parts.models, "open");
    const script = `echo "token $ANTHROPIC_API_KEY, key ${model.key}"`;
    const trial = await play(TASK, agent(script), { parts, loop: ONCE });
    const gateway = open.mock.results[0].value;
    expect(trial.logs).toEqual(["token [redacted], key [redacted]\n"]);
    const late = { method: "POST", headers: { "x-api-key": gateway.token }, body: '{"model":"m"}' };
    expect((await gateway.fetch("http://gateway/v1/messages", late)).status).toBe(401);
    expect(model.requests).toEqual([]);
  });

  it.each([
    [{ tokens: 300 }, "tokens"],
    [{ costUsd: 0.5 }, "cost"],
  ])("ends at the limit %j, and grades what was left", async (limits, endReason) => {
    const { parts, model } = await provider(() => ({ text: "hello" }));
    const stubborn = `touch a1; while true; do ${CALL} || sleep 3; done`;
    const trial = await play(TASK, agent(stubborn), { parts, limits });
    expect(trial).toMatchObject({
      endReason,
      metrics: { testPassRate: 0.5, rounds: 1, cutByBudget: false },
    });
    expect(model.requests).toHaveLength(3);
  });

  it("waits out a rate limit off the agent's clock, whatever its message says", async () => {
    const limited = {
      status: 429,
      error: { message: "quota exceeded" },
      headers: { "retry-after": "12" },
    };
    const { parts } = await provider(inOrder(limited, { text: "hello" }));
    const trial = await play(TASK, agent(`${CALL} && touch a1 a2`), {
      parts,
      limits: { time: "10s" },
    });
    expect(trial.endReason).toBe("resolved");
    expect(trial.ofType("model.retried")).toHaveLength(1);
    expect(trial.ofType("agent.exited")[0].durationMs).toBeLessThan(10_000);
  });

  it("gives no score when the provider stays down, and keeps the void round's cost", async () => {
    const down = await provider(inOrder({ text: "hello" }, { status: 529 }), {
      LOOPYARD_RETRY_SECONDS: "1",
    });
    const twice = agent(`${CALL} && ${CALL} && touch a1 a2`);
    const options = { events: [], limits: { tokens: 200 } };
    await expect(play(TASK, twice, { ...options, parts: down.parts })).rejects.toMatchObject({
      owner: "provider",
    });
    expect(options.events.filter(({ type }) => type === "round.ended")).toHaveLength(1);

    const up = await provider(() => ({ text: "hello" }));
    const trial = await play(TASK, twice, { ...options, parts: up.parts });
    expect(trial.endReason).toBe("resolved");
    expect(trial.metrics.tokens).toMatchObject({ input: 300, output: 60 });
  });

  it("takes nothing from the trial's limit for attempts that the provider broke off", async () => {
    const dropped = { text: "hello", usage: { input: 1000 }, cutAfter: 1 };
    const { parts } = await provider(inOrder(dropped, dropped, { text: "hello" }));
    const streamed = CALL.replace("max_tokens: 9", "max_tokens: 9, stream: true");
    const options = { parts, limits: { tokens: 1500 } };
    const trial = await play(TASK, agent(`${streamed} && touch a1 a2`), options);
    expect(trial).toMatchObject({ endReason: "resolved", metrics: { tokens: { input: 2100 } } });
  });

  it("will not play under a cost limit where the model has no price", async () => {
    const { parts, model } = await provider(() => ({}), { LOOPYARD_PRICES: "" });
    const playing = play(TASK, agent(CALL), { parts, limits: { costUsd: 1 } });
    await expect(playing).rejects.toMatchObject({
      name: "AccountFault",
      message: expect.stringContaining("no price"),
    });
    expect(model.requests).toEqual([]);
  });

  it("tells a refused or missing key from a passing fault", async () => {
    const { parts } = await provider(() => ({ status: 401 }));
    await expect(play(TASK, agent(CALL), { parts })).rejects.toBeInstanceOf(AccountFault);
    const keyless = await provider(() => ({}), { ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" });
    const events = [];
    await expect(play(TASK, agent(CALL), { parts: keyless.parts, events })).rejects.toThrow(
      /ANTHROPIC_API_KEY/,
    );
    expect(events).toEqual([]);
  });

  it("marks a trial that its run's budget stopped, and scores none that never began", async () => {
    const { parts } = await provider(() => ({ text: "hello" }));
    const charges = [];
    const account = {
      charge: async (charge) => void charges.push(charge),
      standing: () => (charges.length > 0 ? "spent" : "open"),
      slot: async () => () => {},
    };
    const options = { parts: { ...parts, account } };
    const greedy = agent(`touch a1; while ${CALL}; do :; done`);
    expect(await play(TASK, greedy, options)).toMatchObject({
      endReason: "cost",
      metrics: { testPassRate: 0.5, cutByBudget: true },
    });
    await expect(play(TASK, greedy, options)).rejects.toBeInstanceOf(NoBudgetLeft);
    expect(charges).toHaveLength(1);
  });
});
