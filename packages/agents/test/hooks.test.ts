// What the real programs do with these hooks is tested in packages/trial/test/guarded-clis.ts.
import { describe, expect, it } from "vitest";
import { call, result } from "../src/cli/events.ts";
import { claudeHooks } from "../src/hooks/claude-code.ts";
import { codexHooks } from "../src/hooks/codex.ts";
import { HookSession } from "../src/hooks/session.ts";

/** A session whose guard refuses each act that names `bad`. */
async function started(hooks, { isLive = true } = {}) {
  const [faults, attempts] = [[], []];
  const session = new HookSession("It", hooks, {
    listen: () => "/hook/x",
    keepLocks: async () => undefined,
    fail: ({ message }) => faults.push(message),
    async judge(attempt) {
      attempts.push(attempt);
      return JSON.stringify(attempt.acts).includes("bad") ? "No." : undefined;
    },
  });
  const send = (event) => session.answer(JSON.stringify(event));
  if (isLive) await send({ hook_event_name: "UserPromptSubmit" });
  const ask = (tool_name, tool_input, tool_use_id = "1") =>
    send({ hook_event_name: "PreToolUse", cwd: "/w/sub", tool_name, tool_input, tool_use_id });
  return { session, ask, faults, attempts };
}

it("takes nothing but an event for a sign of life", async () => {
  const { session, faults } = await started(claudeHooks, { isLive: false });
  for (const body of ["", "[", "null", "{}"]) expect(await session.answer(body)).toBeUndefined();
  session.check(call("1", "Bash", {}));
  expect(faults).toEqual([expect.stringContaining("before it had run the hook")]);
});

describe("Claude Code's stream", () => {
  it.each([
    ["ls", "files", false, undefined],
    ["bad", "No.", true, undefined],
    ["bad", "files", false, /had refused/],
    ["bad", "Exit code 1", true, /had refused/],
    [undefined, "files", false, /had not judged/],
    [undefined, "Exit code 1", true, /had not judged/],
    [undefined, "<tool_use_error>InputValidationError</tool_use_error>", true, undefined],
    [
      "ls",
      'PreToolUse:Bash hook error: [bash "$LOOPYARD_TOOLBOX/hook" 1 /hook/x]: failed',
      true,
      /could not reach/,
    ],
    ["ls", "PreToolUse:Bash hook error: [./lint.sh]: a hook of the workspace's", true, undefined],
  ])(
    "after the guard has seen %j, and with the result %j",
    async (command, output, isError, fault) => {
      const { session, ask, faults } = await started(claudeHooks);
      session.check(call("1", "Bash", { command }));
      await ask("Bash", { command: "ls" }, "another call");
      if (command) await ask("Bash", { command });
      session.check(result("1", output, isError));
      expect(faults).toEqual(fault ? [expect.stringMatching(fault)] : []);
    },
  );
});

describe("Codex", () => {
  it("may run no more commands and patches than were allowed", async () => {
    const { session, ask, faults } = await started(codexHooks);
    await ask("Bash", { command: "ls" });
    await ask("Bash", { command: "bad" });
    await ask("update_plan", {});
    session.check(call("1", "shell", {}));
    session.check(call("2", "web_search", {}));
    expect(faults).toEqual([]);
    session.check(call("3", "shell", {}));
    session.check(call("4", "apply_patch", {}));
    expect(faults).toEqual([
      expect.stringContaining("shell"),
      expect.stringContaining("apply_patch"),
    ]);
  });

  it("has each file of a patch judged", async () => {
    const { ask, attempts } = await started(codexHooks);
    const lines = [
      "*** Begin Patch",
      "*** Add File: new file",
      "+*** Delete File: only text",
      "*** Update File: old\r",
      "*** Move to: ../moved",
      "@@",
      "+more",
      "  *** Delete File: /gone",
      "*** End Patch",
    ];
    await ask("apply_patch", { command: lines.join("\n") });
    expect(attempts[0].acts).toEqual(
      [
        { kind: "write", path: "new file", content: "*** Delete File: only text\n" },
        { kind: "edit", path: "old" },
        { kind: "write", path: "../moved" },
        { kind: "delete", path: "/gone" },
      ].map((act) => ({ ...act, cwd: "/w/sub" })),
    );
  });
});
