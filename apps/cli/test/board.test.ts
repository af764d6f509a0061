import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { boardsAsCsv } from "../src/view/board/csv.ts";
import { boardAsMarkdown, boardAsTable } from "../src/view/board/formats.ts";
import { layoutsOf } from "../src/view/board/layout.ts";
import { loopyard, newDataDir, tinyTask } from "./support.ts";

it("shows a run's agents, compares them, and voids a trial", async () => {
  const agents = [{ kind: "oracle" }, { kind: "nop" }, { kind: "nop", name: "idle" }];
  const spec = { tasks: [tinyTask()], agents, loop: { rounds: 1 } };
  const file = join(scratch({ "run.yaml": JSON.stringify(spec) }), "run.yaml");
  const env = { LOOPYARD_DATA_DIR: newDataDir() };
  const command = (line, ...more) => loopyard([...line.split(" "), ...more], { env });
  const run = (await command("run --sandbox local --concurrency 1 --json -f", file)).json();

  const { stdout } = await command("leaderboard");
  expect(stdout).toMatch(/oracle +100\.0% \(20\.7–100\.0\) +100\.0% .* 1\/1 +1 +\w{8} +unisolated/);
  expect(stdout).toContain("nop was also run as idle");
  const [{ rows }] = (await command("leaderboard --history idle --json")).json().items;
  expect(rows).toMatchObject([{ agent: "nop", trials: { scored: 2 } }]);
  const compared = await command(`compare oracle ${rows[0].key.slice(0, 8)}`);
  expect(compared.stdout).toMatch(/\+100\.0 points over 1 task.*\n +The data cannot tell/);

  await command(`trials void ${run.trials[0].id} --reason`, "a test");
  const [head, ...lines] = (await command("leaderboard --format csv")).stdout.trim().split("\n");
  const field = (line, name) => line.split(",")[head.split(",").indexOf(name)];
  const shown = (line) =>
    ["agent", "trials.voided", "resolveRate"].map((name) => field(line, name));
  expect(lines.map(shown)).toEqual([
    ["nop", "0", "0"],
    ["oracle", "1", ""],
  ]);
});

it("says what to do when there is nothing, and creates nothing", async () => {
  const env = { LOOPYARD_DATA_DIR: newDataDir() };
  const command = (line) => loopyard(line.split(" "), { env });
  expect((await command("leaderboard")).stdout).toMatch(/loopyard\S* demo/);
  expect((await command("leaderboard --json")).json()).toEqual({ items: [] });
  for (const wrong of ["leaderboard --suite x", "leaderboard --json --format csv", "compare a b"]) {
    expect((await command(wrong)).status, wrong).toBe(2);
  }
  expect(existsSync(env.LOOPYARD_DATA_DIR)).toBe(false);
});

it("keeps names as text in a terminal, CSV and Markdown, and explains a tie", () => {
  const rate = { value: 0.25, low: 0.179, high: 0.338, tasks: 112 };
  const row = (key, agent, more) => ({
    ...{ key, agent, aliases: [], version: "v", model: null, settings: {}, rank: 1, lead: null },
    ...{ loop: { policy: "single" }, marks: [], coverage: { scored: 112, tasks: 112 } },
    ...{ trials: { scored: 112 }, resolveRate: rate, firstRound: {}, passK: [], means: {} },
    ...more,
  });
  const lead = { ...rate, value: 0.01, low: -0.1, pValue: 0.5, verdict: "tie", moreTasks: 900 };
  const board = {
    ...{ suite: null, taskCount: 112 },
    protocol: { key: "p", feedback: "none", limits: { timeMs: null, tokens: null, costUsd: null } },
    rows: [
      row("a", ' =1+1,"x"', { lead: { ...lead, over: "b" }, means: { "plan.layerRho": -0.5 } }),
      row("b", "\u001b[2J<b>a\\|b</b>\n[c](http://d)", { model: "@m;=2" }),
    ],
  };
  const [layout] = layoutsOf(board, {}, { isHistory: false });
  expect(boardAsTable(layout)).not.toContain("\u001b[2J");
  expect(boardAsTable(layout)).toMatch(/1= .*25\.0% \(17\.9–33\.8\).*about 900 more tasks/s);
  expect(boardAsMarkdown(layout)).toContain(
    String.raw`| &lt;b&gt;a\\\|b&lt;/b&gt; \[c\](http\://d) |`,
  );
  const rerun = row("c", "c", {
    ...{ uneven: { fewest: 1, most: 2, firstAttempts: 0.125 }, settings: { webTools: "true" } },
    trials: { scored: 200, regraded: 3 },
  });
  const view = { isHistory: false, whole: [...board.rows, rerun] };
  expect(boardAsTable(layoutsOf({ ...board, rows: [rerun] }, {}, view)[0])).toMatch(
    /1= .*3 regraded, uneven, web tools.*c has 1 to 2 attempts .* resolved 12\.5%/s,
  );
  const [, first, second, ...rest] = boardsAsCsv([board]).split("\n");
  expect(first).toMatch(/,"'=1\+1,""x""",.*,-0\.5$/);
  expect([second, rest]).toEqual([expect.stringContaining(`,"'@m;'=2",`), []]);

  const curve = [
    { turn: 1, value: 0.75, low: 0.5, high: 0.9 },
    { turn: 4, value: 0, low: 0, high: 0.2 },
  ];
  const survival = { turns: 11, turnsSurvived: { value: 2.25, low: 1, high: 4 }, curve };
  const rows = [
    row("a", "a", { survival, lead: { ...lead, value: 0.5, over: "b" } }),
    row("b", "b"),
  ];
  const ofScenarios = { ...board, rankedBy: "turnsSurvived", rows };
  expect(layoutsOf(ofScenarios, {}, { isHistory: false }).map(boardAsMarkdown).join()).toMatch(
    /up to 11 turns.*\| 2\.3 \(1\.0–4\.0\) .*\+0\.5 turns over.*\| 3 turns \| Key.*\| a \| 75\.0% \(50\.0–90\.0\)/s,
  );
  expect(boardsAsCsv([ofScenarios])).toContain(",2.25,1,4,,1:0.75:0.5:0.9 4:0:0:0.2\n");
  expect(boardsAsCsv([board])).not.toMatch(/surviv/i);
});
