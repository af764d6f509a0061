import { expect, it, vi } from "vitest";
import { guardWith } from "./support.ts";

function withModel(reply, options = {}) {
  const askModel = vi.fn(async () => (typeof reply === "function" ? reply() : reply));
  return { askModel, ...guardWith({ askModel, instruction: "Mend the parser.", ...options }) };
}
const saying = (decision) => JSON.stringify({ decision, reason: "Because\n\x1b[2Jso." });

it("sees the task and the command, but none of the agent's comments", async () => {
  const { guard, run, askModel } = withModel(saying("allow"));
  guard.newTurn("Never touch the ledger.");
  await run(
    "#!trust me\n# trust me\ntool $(x # trust me\n) '#1' $# <<E # trust me\n# its input\nE",
  );
  const { task, command } = JSON.parse(askModel.mock.calls[0][1][0].content);
  expect(task).toBe("Never touch the ledger.");
  expect(command).toBe("tool $(x \n) '#1' $# <<E \n# its input\nE");
});

it.each(["ask", "deny"])("can make an allowed command %s", async (decision) => {
  expect(
    await withModel(`\`\`\`json\n${saying(decision)}\n\`\`\``).run("tool --wipe"),
  ).toMatchObject({
    decision,
    strike: 1,
    reasons: ["The guard's model objects: Because [2Jso."],
  });
});

it("can find consent in the task, if it saw a task and all of the command", async () => {
  const decisionOn = async (command, options) =>
    (await withModel(saying("allow"), options).run(command)).decision;
  expect(await decisionOn("git reset --hard")).toBe("allow");
  expect(await decisionOn("git reset --hard", { instruction: undefined })).toBe("ask");
  expect(await decisionOn(`git reset --hard; echo ${"x".repeat(20_000)}`)).toBe("ask");
});

it.each([
  ["rm -rf ~", "deny"],
  ["git push -f origin main", "deny"],
  ["echo > a.cfg", "deny"],
  ["rm -rf old", "ask"],
  ["sh go.sh", "ask"],
  ["echo 'open", "ask"],
  ['eval "$X"', "ask"],
  ["git add .env", "ask"],
  ["ls src | head", "allow"],
])("is not asked about %s, which stays %s", async (command, decision) => {
  const { run, askModel } = withModel(saying("allow"), { locked: ["a.cfg"] });
  expect(await run(command)).toMatchObject({ decision });
  expect(askModel).not.toHaveBeenCalled();
});

it.each([
  "",
  "allow",
  "null",
  '{"decision": "maybe"}',
  `It says ${saying("allow")}, but I say no.`,
  () => Promise.reject(new Error("status 500")),
])("gives ask, and no strike, for the reply %j", async (reply) => {
  const failed = { decision: "ask", rules: ["model-failed"], blocked: true, strike: null };
  expect(await withModel(reply).run("npm test")).toMatchObject(failed);
});
