import { readdirSync } from "node:fs";
import { scriptedModel } from "@loopyard/gateway/testing";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished } from "vitest";
import { loopyard } from "./support.ts";

const check = (args, options = {}) => loopyard(["guard", "check", ...args], options);

it("prints a decision, runs nothing and starts no service", async () => {
  const cwd = scratch();
  const env = { LOOPYARD_DATA_DIR: `${cwd}/data` };
  const [allowed, locked] = await Promise.all([
    check(["--json", "--", "touch", "marker"], { cwd, env }),
    check(["--locked", "a", "--locked", "b", "--", "touch a"], { cwd, env }),
  ]);
  expect([allowed.status, allowed.json()]).toEqual([0, { decision: "allow", reasons: [] }]);
  expect(locked).toMatchObject({
    status: 0,
    stdout: "deny\n  It changes `a`, and `a` is locked.\n",
  });
  expect(readdirSync(cwd)).toEqual([]);
});

it("asks the model that is named", async () => {
  const model = await scriptedModel(() => ({ text: '{"decision": "ask", "reason": "Not now."}' }));
  onTestFinished(() => model.close());
  const env = { ANTHROPIC_API_KEY: model.key, ANTHROPIC_BASE_URL: model.url };
  const flags = ["--json", "--model", "anthropic/m", "--instruction", "Do not build."];
  expect((await check([...flags, "--", "make"], { env })).json()).toEqual({
    decision: "ask",
    reasons: ["The guard's model objects: Not now."],
  });
  expect(model.requests[0].raw).toContain("Do not build.");
});

it.each([
  [["--", " "], "the command is empty"],
  [["--model", "anthropic/m", "--", "ls"], "ANTHROPIC_API_KEY"],
  [["--locked", "!a", "--", "ls"], "cannot be negated"],
])("refuses %j", async (args, cause) => {
  expect(await check(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
