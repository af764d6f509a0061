import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { checkView, shows, signIn } from "../browser.ts";
import { diamond, HOSTILE, TOKEN } from "../server.ts";

const PLAN = { nodes: ["a", "b", "c", "d", HOSTILE], edges: ["ab", "bc", "cd"] };

/** Round 1 does a and b. Round 2 does c, and breaks a. */
const AGENT = `
  printf '\\033[31mround %s\\033[0m\\n' $LOOPYARD_ROUND
  echo '${JSON.stringify({
    nodes: PLAN.nodes.map((id) => ({ id })),
    edges: PLAN.edges.map(([from, to]) => ({ from, to })),
  })}' > .loopyard/plan.json
  if [ $LOOPYARD_ROUND = 1 ]; then
    printf 'first\\nright\\n' | tee a.txt > b.txt
  else
    echo right > c.txt
    printf 'first\\n%s\\n' '<b>wrong</b>' > a.txt
  fi`;

const unitNamed = (page, name) => page.getByRole("button", { name, exact: true });

async function expectCause(page) {
  await page.getByRole("button", { name: "a: 1 test regressed at checkpoint 2" }).click();
  const sheet = page.getByRole("dialog");
  await shows(sheet, "found <b>wrong</b>");
  await shows(sheet, `a ${HOSTILE}`);
  await shows(sheet, "from checkpoint 1, the last good one, to 2");
  await shows(sheet.locator(".removed"), "2 -right");
  await shows(sheet.locator(".added").first(), "2 +<b>wrong</b>");
  await shows(sheet.locator(".transcript"), /round 2/i);
  expect(await sheet.locator(".transcript").innerText()).not.toMatch(/round 1/i);
}

export function trialSuite(shared) {
  it("replays a real trial, explains its regression, and does so in a saved report", async () => {
    const { url, command } = shared;
    const agent = ["--agent", "command", "--agent-command", AGENT];
    const loop = ["--rounds", "2", "--checkpoint", "round", "--json"];
    const run = (await command("run", diamond(), ...agent, ...loop)).json();
    const path = `#/trials/${run.trials[0].id}`;
    const { page, context, requests } = await shared.openPage();

    // A link opens its own view after the sign-in.
    await signIn(page, `${url}/${path}?at=1`, TOKEN);
    await shows(page.getByRole("region", { name: "Replay" }), "Checkpoint 1 · end of round 1");
    await unitNamed(page, "a: complete, 1 of 1 tests pass").waitFor();
    await unitNamed(page, "d: sealed").waitFor();

    await page.getByRole("slider").press("Home");
    await unitNamed(page, "a: open, 0 of 1 tests pass").waitFor();
    await page.waitForURL(/at=0/);
    await page.getByRole("button", { name: "Play" }).click();
    await unitNamed(page, "a: regressed, 0 of 1 tests pass").waitFor();
    await page.waitForURL(`${url}/${path}`);
    await shows(page.getByRole("region", { name: "Graph" }), "1 open 2 complete 1 regressed");

    // Opening a unit stops a replay. Both clicks come at once, so that no step falls between them.
    await page.evaluate(`(async () => {
      document.querySelector("[aria-label=Play]").click();
      await null;
      document.querySelector("[data-place]").dispatchEvent(new MouseEvent("click", { bubbles: true }));
    })()`);
    await page.getByRole("dialog").waitFor();
    await page.locator("[aria-label=Play]").waitFor();
    await shows(page.getByRole("dialog"), /^a at checkpoint 0 open/);
    await page.keyboard.press("Escape");
    await page.getByRole("slider").press("End");
    await page.waitForURL(`${url}/${path}`);

    await page.getByLabel("Agent's plan").check();
    const graph = page.getByRole("region", { name: "Graph" });
    await shows(graph, "2 edges found 2 edges missed 1 edge invented F1 0.57");
    await shows(graph, `Not in the task: ${HOSTILE}`);
    await checkView(page, "trial");

    await expectCause(page);
    await checkView(page, "regression");
    await page.reload();
    await shows(page.getByRole("dialog"), "found <b>wrong</b>");
    await page.keyboard.press("Escape");
    await page.waitForURL((address) => !address.hash.includes("unit="));

    // The graph is one stop for Tab; arrow keys move inside it, and the focus comes back.
    await unitNamed(page, "a: regressed, 0 of 1 tests pass").focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("dialog"), /^d at checkpoint 2 open/);
    await shows(page.getByRole("dialog"), `Why it needs others b Calls ${HOSTILE} in b.txt`);
    await page.keyboard.press("Escape");
    await expect.poll(() => page.locator(":focus").textContent()).toMatch(/^d: open/);

    await expect(command("runs", "safety", run.id)).rejects.toThrow(
      "no trial of a safety scenario",
    );

    const report = join(scratch(), "report.html");
    await command("runs", "export", run.id, "--html", "--include-hidden", "--out", report);
    await context.setOffline(true);
    requests.length = 0;
    await page.goto(pathToFileURL(report).href);
    await shows(page.getByRole("main"), "Do not publish it");
    await checkView(page, "report");
    await page.getByRole("link", { name: "command on diamond, attempt 1: unresolved" }).click();
    await expectCause(page);
    expect(requests.filter((one) => !/^(file|data):/.test(one))).toEqual([]);
  }, 300_000);
}
