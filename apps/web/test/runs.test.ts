import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { checkView, openPage, shows } from "./browser.ts";
import { diamond, HOSTILE, startServer } from "./server.ts";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function confirm(page, action) {
  await button(page, action).first().click();
  await button(page.getByRole("dialog"), action).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

describeWith(["chromium"], "the web app", () => {
  it("takes a newcomer from an empty server through a run, to a token and out", async () => {
    const { server, url, command } = await startServer(["--link"]);
    const { page, context } = await openPage();
    const main = page.getByRole("main");

    await page.goto(url);
    await page.getByLabel("API token").fill("a guess");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), "unknown, expired or revoked");
    await checkView(page, "sign-in");
    await page.goto((await server.shows(/http\S+sign-in\S+/))[0]);
    await shows(main, "No trial has ended on these tasks");
    expect(page.url()).not.toContain("code");
    expect(await page.evaluate("document.cookie")).toBe("");
    expect(await context.cookies()).toMatchObject([{ httpOnly: true }]);
    await link(page, "Tasks").click();
    await shows(main, "Add one with loopyard tasks add");

    // Without a solution, oracle cannot play it: a task fault.
    const task = diamond();
    for (const id of "abcd") rmSync(join(task, "units", id, "solution"), { recursive: true });
    await command("tasks", "add", task);
    await page.reload();
    await shows(main, HOSTILE);
    await checkView(page, "tasks");
    await link(page, "diamond").click();
    await button(page, "d: layer 2").waitFor();
    await checkView(page, "task");
    await button(page, "d: layer 2").press("Enter");
    const sheet = page.getByRole("dialog");
    await shows(sheet, `b Calls ${HOSTILE} in b.txt Edits lines 1-2 of b.txt c Found by running`);
    await checkView(page, "evidence");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(sheet, "It needs 1 unit. a Edits its file a.txt");
    await page.keyboard.press("Escape");

    await link(page, "Run its latest version").click();
    const size = page.getByRole("region", { name: "Size" });
    await shows(size, "Choose a kind for agent 1");
    await page.getByLabel("Kind").selectOption("oracle");
    await button(page, "Add an agent").click();
    const second = page.getByRole("group", { name: "Agent 2" });
    await second.getByLabel("Kind").selectOption("command");
    await second.getByRole("textbox", { name: "Command" }).fill("sleep 200");
    await page.getByLabel("Name of the run").fill(HOSTILE);
    await page.getByLabel("Attempts", { exact: true }).fill("60,000");
    await shows(size.getByRole("alert"), /120,?000.*100,?000/);
    expect(await button(page, "Submit").isDisabled()).toBe(true);
    await page.getByLabel("Attempts", { exact: true }).fill("0,500");
    await shows(size, 'Attempts: expected a number such as 25 or 0.5, not "0,500"');
    await page.getByLabel("Attempts", { exact: true }).fill("1");
    await shows(size, "2 trials 1 task × 2 agents × 1 attempt");
    await checkView(page, "new-run");
    await button(page, "Submit 2 trials").click();

    // The page follows the run by itself.
    await shows(page.getByRole("heading", { level: 1 }), HOSTILE);
    await link(page, "oracle on diamond, attempt 1: errored by a fault of the task").waitFor();
    const running = page.getByRole("link", { name: /^command on diamond, attempt 1: running/ });
    await running.waitFor();
    await shows(
      page.getByRole("region", { name: "Faults by owner" }),
      /task: 1 trial.*no solution/,
    );
    await checkView(page, "run");
    await confirm(page, "Retry errored trials");
    const [, id] = /runs\/(.+)/.exec(page.url());
    const { trials } = (await command("runs", "show", id, "--json")).json();
    expect(trials.find(({ agent }) => agent === "oracle").reopenedSeq).toBeGreaterThan(0);

    await running.click();
    await shows(page.getByRole("region", { name: "Replay" }), "Checkpoint 0 · untouched");
    await link(page, "Workers").click();
    await shows(main, /Running .*diamond/);
    await checkView(page, "workers");
    await link(page, "Runs").click();
    await checkView(page, "runs");
    await link(page, HOSTILE).click();
    await confirm(page, "Cancel run");
    await link(page, "command on diamond, attempt 1: cancelled").waitFor();

    await page.goto(`${url}/#/trials/no-such-trial`);
    await shows(page.getByRole("alert"), /no-such-trial.*Check the link/);

    await link(page, "Tokens").click();
    await page.getByLabel("Name").fill(HOSTILE);
    await button(page, "Create token").click();
    const secret = await page.getByLabel("Copy it now").inputValue();
    await page.keyboard.press("Escape");
    await shows(main, `${HOSTILE} viewer active`);
    await checkView(page, "tokens");

    await page.getByRole("button", { name: /^Theme: system/ }).click();
    await page.getByRole("button", { name: /^Theme: light/ }).click();
    await button(page, "Sign out").click();
    await page.getByLabel("API token").waitFor();
    await page.reload();
    await page.getByLabel("API token").fill(secret);
    expect(await page.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), /needs the role admin.*Ask an admin/);
    expect(await link(page, "Tokens").count()).toBe(0);

    // A revoked token ends its session at the next request.
    const viewer = (await command("tokens", "list", "--json"))
      .json()
      .items.find(({ role }) => role === "viewer");
    await command("tokens", "revoke", viewer.id);
    await link(page, "Runs").click();
    await page.getByLabel("API token").waitFor();
  }, 300_000);
});
