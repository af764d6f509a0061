import { describeWith } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { agent, arena, scenario, survived } from "../../api/test/board/arena.ts";
import { TOKEN } from "../../api/test/support.ts";
import { checkView, openPage, shows, signIn } from "./browser.ts";
import { serveEmpty } from "./seeded.ts";
import { HOSTILE } from "./server.ts";

const TASKS = Array.from({ length: 16 }, (_, nth) => ({
  language: nth % 2 ? "go" : "rust",
  domain: "storage",
}));

/** It resolves the tasks before number `upTo`. */
const solving = (upTo, costUsd) => (task) => ({
  resolved: task < upTo,
  costUsd,
  firstRound: { resolved: task < upTo / 2, testPassRate: task < upTo / 2 ? 1 : 0.25 },
});

describeWith(["chromium", "postgres"], "the leaderboard's pages", () => {
  it("rank with ties, filter, show an agent's versions, compare two, and void a trial", async () => {
    const { store, url } = await serveEmpty();
    const { play, suite, ids } = await arena({ store }, TASKS);
    const ours = (command) => agent("ours", { command, model: "anthropic/large" });
    await play(ours("old"), solving(12, 9.5));
    const latest = await play(ours("new"), (task) => ({ ...solving(14, 7)(task), reward: 0.625 }));
    await play(agent(HOSTILE, { model: "openai/small" }), solving(1, 0.25));
    await play(agent("flaky"), (task) => (task < 4 ? "errored" : solving(16, 3)(task)));

    const { page } = await openPage();
    await signIn(page, url, TOKEN);
    await page.getByLabel("Suite").selectOption(`${suite}@1`);
    const ranked = page.getByRole("region", { name: "Ranked", exact: true });
    const row = (nth) => ranked.getByRole("row").nth(nth);
    await shows(row(1), /^1 ?tie ours .* 87\.5% 64\.0–96\.5 43\.8% .*\$7\.00 16 of 16 tasks/);
    await shows(row(2), /^1 ?tie ours .* 75\.0% /);
    await shows(row(3), `3 ${HOSTILE}`);
    await shows(ranked, /cannot tell ours \w{8} from ours \w{8}\. About \d+ more tasks/);
    const unranked = page.getByRole("region", { name: "Not ranked", exact: true });
    await shows(unranked, /flaky incomplete .* 12 of 16 tasks .* 4 errored/);
    const chart = await page.locator(".chart").boundingBox();
    const dots = await page.locator(".dot circle").all();
    const places = await Promise.all(
      dots.map(async (dot) => (await dot.boundingBox()).x - chart.x),
    );
    expect(places.filter((x) => x > 0 && x < chart.width)).toHaveLength(4);
    expect(await page.locator(".dot.unranked").count()).toBe(1);
    await checkView(page, "leaderboard");

    await page.getByLabel("Language").selectOption("go");
    await page.reload();
    await shows(row(1), /8 of 8 tasks/);
    await page.getByLabel("Language").selectOption("");
    await shows(row(1), /16 of 16 tasks/);

    await row(1).getByRole("link").click();
    const versions = page.getByRole("region", { name: "Its versions" });
    await shows(versions, /87\.5% .* shown .* 75\.0% /);
    const tasks = page.getByRole("region", { name: "Task by task" });
    await shows(tasks, `${ids[13]} 1 of 1 resolved 100% of tests · $7.00 ${ids[14]} 0 of 1`);
    const means = page.getByRole("region", { name: "Means per trial" });
    await shows(means, "costUsd 7 ");
    expect(await means.innerText()).not.toContain("plan.edgeF1");
    await checkView(page, "entry");
    await page.goBack();

    await row(1).getByRole("checkbox").check();
    await row(3).getByRole("checkbox").check();
    await page.getByRole("link", { name: "Compare these two" }).click();
    await shows(
      page.getByRole("region", { name: /^Resolve rate/ }),
      /\+81\.3 points.*A, ours, is better/,
    );
    await shows(
      page.getByRole("region", { name: /^What differs/ }),
      "anthropic/large openai/small",
    );
    await shows(
      page.getByRole("region", { name: "Task by task" }),
      "A ahead on 13, B on 0, level on 3",
    );
    await checkView(page, "compare");

    const task = page.getByRole("row").filter({ has: page.getByText(ids[1], { exact: true }) });
    await task.getByRole("link", { name: "1 of 1 resolved" }).click();
    await shows(page.getByRole("region", { name: "More figures" }), "Reward 0.625");
    await page.getByRole("button", { name: "Void trial" }).click();
    await page.getByLabel("Reason").fill("It read the tests");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("main"), "it is on no board: It read the tests");
    await page.getByRole("link", { name: "Leaderboard" }).click();
    await shows(unranked, /ours incomplete .* 15 of 16 tasks .* 1 voided/);

    await page.goto(`${url}/#/runs/${latest.id}`);
    await shows(page.getByRole("link", { name: /: resolved.*, voided$/ }), "voided");

    // One run's figures say so, and lead to those of all runs.
    const rerun = await play(ours("old"), solving(16, 9.5), { tasks: ids.slice(12) });
    await play(ours("old"), solving(16, 9.5), { webTools: true });
    await page.goto(`${url}/#/?run=${rerun.id}`);
    await shows(page.getByRole("main"), /of run \w{8} alone.* 100% .* 4 of 4 tasks/);
    await page.getByRole("button", { name: "Count every run" }).click();
    await shows(row(1), /ours .* web tools 100% /);
    await shows(row(2), /87\.5% .* 1 to 2 attempts per task; first ones resolved 75\.0%/);
    await checkView(page, "reruns");

    const stamina = await arena(
      { store },
      Array.from({ length: 8 }, () => scenario(31)),
    );
    await stamina.play(agent("lasting"), (task) =>
      survived([31, 31, 24, 20, 17, 15, 12, 9][task], 31),
    );
    await stamina.play(agent(HOSTILE), (task) => survived([9, 6, 7, 3, 4, 2, 1, 0][task], 31));
    await page.goto(`${url}/#/?suite=${stamina.suite}`);
    await shows(row(1), /^1 lasting .* 19\.9 [\d.]+–[\d.]+ 25\.0% /);
    const survival = page.getByRole("region", { name: "Survival" });
    await survival.getByRole("slider").press("Home");
    await shows(survival, /Surviving 1 turn lasting 100% 67\.6–100 .* 87\.5% /);
    await survival.getByRole("slider").press("ArrowRight");
    await shows(survival, /Surviving 2 turns .* 75\.0% /);
    expect(await survival.locator(".band").count()).toBe(2);
    await checkView(page, "survival");
    await page.keyboard.press("Tab");
    const opacities = (bands) => bands.map((band) => getComputedStyle(band).opacity);
    expect(await survival.locator(".band").evaluateAll(opacities)).toEqual(["0.15", "1"]);
    await page.keyboard.press("Space");
    await survival.getByRole("slider").press("End");
    await shows(survival, "Surviving 10 turns");
    expect(await survival.locator(".band").count()).toBe(1);

    await page.goto(
      `${url}/#/compare?suite=${stamina.suite}&a=lasting&b=${encodeURIComponent(HOSTILE)}`,
    );
    await shows(page.getByRole("main"), /\+15\.9 turns.*A, lasting, is better/);
    await page.getByRole("link", { name: "24 turns" }).click();
    await shows(
      page.getByRole("main"),
      /Turns survived 24 of 31 .* Lines of code 780 .* old-names 5 bounds 2 /,
    );
    await page.getByText("Turn by turn").press("Enter");
    await shows(page.getByRole("main"), "turn-24 3 50.0% 780");
    await checkView(page, "scenario");
  }, 300_000);
});
