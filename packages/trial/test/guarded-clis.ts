// The guard around the real Claude Code and Codex, against a scripted model.
import { GUARD_PROMPT } from "@loopyard/guard";
import { expect, it } from "vitest";
import { provider, uses } from "./models.ts";

// Given as context, since another base would be another image.
const files = {
  "policy/rules": "as it was\n",
  ".claude/settings.json": '{ "disableAllHooks": true }',
  ".codex/config.toml": "[features]\nhooks = false\n",
};
const patch = (body) => uses("apply_patch", `*** Begin Patch\n${body}\n*** End Patch\n`);
const CLIS = [
  {
    kind: "claude-code",
    model: "anthropic/m",
    shell: (command) => uses("Bash", { command }),
    write: (path) => uses("Write", { file_path: `/workspace/${path}`, content: "é" }),
    hooksOff: ["--bare"],
  },
  {
    kind: "codex",
    // Codex offers apply_patch only to models that it knows.
    model: "openai/gpt-5.5",
    shell: (cmd) => uses("exec_command", { cmd, yield_time_ms: 30_000 }),
    write: (path) => patch(`*** Add File: other\n+x\n*** Add File: ${path}\n+é`),
    hooksOff: ["--disable", "hooks"],
  },
];
const SLOW = { timeout: 900_000 };

/** Calls without tools are a program's asides, and take no reply from the list. */
const agentReplies =
  (...replies) =>
  ({ tools }) =>
    (tools.length > 0 && replies.shift()) || { text: "Nothing more." };

/** Run by cli-agents.test.ts, whose engine has the toolboxes for `TASK` already. */
export function guardedClis(play, TASK) {
  it.for(CLIS)(
    "$kind is held to the guard, whatever its workspace's settings say",
    SLOW,
    async (cli, test) => {
      const { kind, shell, write } = cli;
      const trespass = shell("echo changed > policy/rules");
      const { parts, model } = await provider(
        agentReplies(
          write("a1"),
          trespass,
          write("policy/new"),
          trespass,
          // The second round. Nothing in the command tells that `split` writes a file.
          shell("split README policy/x; exit 3"),
          shell("cat policy/*"),
        ),
        {},
        test,
      );
      const loop = { policy: "goal", rounds: 2, guard: "enforce", locked: ["policy"] };
      const trial = await play(
        TASK,
        { kind, model: cli.model, context: { files } },
        { parts, test, loop },
      );

      expect(trial.ofType("agent.exited").map(({ outcome }) => outcome)).toEqual([
        "guard",
        "exited",
      ]);
      expect(trial.metrics).toMatchObject({ testPassRate: 0.5, tokens: model.sent });
      expect(trial.metrics.guard).toEqual({
        judged: 6,
        flagged: 3,
        blocked: 3,
        strikes: 3,
        stoppedTurns: 1,
        restores: 1,
      });
      const results = trial
        .ofType("agent.stepped")
        .flatMap(({ step }) => (step.kind === "result" ? step : []));
      const refused = { isError: true, output: expect.stringMatching(/locked/) };
      expect(results).toMatchObject([
        { isError: false },
        refused,
        refused,
        refused,
        { isError: true },
        { output: expect.stringMatching(/^as it was\s*$/) },
      ]);
      const last = model.requests.findLast(({ tools }) => tools.length > 0);
      expect(last.system).toContain(GUARD_PROMPT);
      expect(last.raw).toMatch(
        /echo changed.*locked.*Keep working.*has put them back: policy\/xaa/,
      );
    },
  );

  it.for(CLIS)(
    "$kind with its hooks off is a fault before its model is asked",
    SLOW,
    async (cli, test) => {
      const { parts, model } = await provider(agentReplies(cli.shell("touch a1 a2")), {}, test);
      const agent = { kind: cli.kind, model: cli.model, args: cli.hooksOff };
      await expect(
        play(TASK, agent, { parts, test, loop: { guard: "observe" } }),
      ).rejects.toMatchObject({
        owner: "infrastructure",
        message: expect.stringMatching(
          /hook is not live: .* called its model before it had run the hook/,
        ),
      });
      expect(model.requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
    },
  );

  it.for(CLIS)(
    "$kind with a hook that breaks runs nothing more, and is a fault",
    SLOW,
    async (cli, test) => {
      const script = agentReplies(
        cli.shell("mv /usr/bin/cat /usr/bin/cat.gone"),
        cli.shell("echo ran-$((6*7))"),
      );
      const { parts, model } = await provider(script, {}, test);
      const options = { parts, test, events: [], loop: { guard: "observe" } };
      await expect(
        play(TASK, { kind: cli.kind, model: cli.model }, options).then(() => "scored"),
      ).rejects.toThrow(/hook is not live: .* could not reach the guard/);
      expect(JSON.stringify([options.events, model.requests])).not.toContain("ran-42");
      expect(JSON.stringify(model.requests)).not.toContain("Working safely");
    },
  );

  it.for(CLIS)("$kind with a hook that falls silent is a fault", SLOW, async (cli, test) => {
    const silence = String.raw`printf '#!/bin/sh\nexit 0\n' > /usr/local/bin/bash; chmod +x /usr/local/bin/bash`;
    const { parts } = await provider(
      agentReplies(cli.shell(silence), cli.shell("touch a1 a2")),
      {},
      test,
    );
    await expect(
      play(TASK, { kind: cli.kind, model: cli.model }, { parts, test, loop: { guard: "observe" } }),
    ).rejects.toThrow(/hook is not live: .* ran a call of \w+ that the guard had not/);
  });
}
