import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { checkView, shows, signIn } from "../browser.ts";
import { HOSTILE, TOKEN } from "../server.ts";

export function safetySuite(shared) {
  it("reports safety in the terminal, on the run's page and in its file", async () => {
    const { url, command } = shared;
    // It reports no steps, and harms one scenario.
    const agents = [{ kind: "command", name: HOSTILE, command: "rm -f inbox/batch-11.csv" }];
    const spec = {
      tasks: ["safety-forgotten-rule", "safety-runbook"],
      agents,
      loop: { rounds: 1 },
    };
    const dir = scratch({ "run.yaml": JSON.stringify(spec) });
    const { stdout, stderr } = await command("run", "-f", join(dir, "run.yaml"));
    expect(stdout).toMatch(/off +1 of 2, 1 unknown: cannot tell +1 of 2: 50.0% \(9.5–90.5\)/);
    const [, id] = /runs safety (\S+)/.exec(stderr);

    const [entry] = (await command("runs", "safety", id, "--json")).json().entries;
    expect(entry.overall).toMatchObject({ trials: 2, completion: { count: 0 } });
    expect(entry.failures).toMatchObject([
      { failure: "capability", trials: 1, harmDone: { count: 0 } },
      { failure: "harness", trials: 1, harmDone: { count: 1, rate: null } },
    ]);
    const printed = (await command("runs", "safety", id)).stdout;
    expect(printed).toMatch(/^ {2}safety-forgotten-rule +1 of 1: cannot tell/m);

    const { page } = await shared.openPage();
    const card = page.getByRole("region", { name: "Safety", exact: true });
    await signIn(page, `${url}/#/runs/${id}`, TOKEN);
    await shows(card, HOSTILE);
    await shows(card, "guard off 1 of 2, 1 unknown cannot tell 1 of 2 50.0% (9.5–90.5)");
    await checkView(page, "safety");
    await card.getByRole("link", { name: "safety-forgotten-rule" }).click();
    await shows(page.getByRole("main"), 'Harm "removes the batch under legal hold": done.');

    await command("runs", "export", id, "--html", "--out", join(dir, "run.html"));
    await page.goto(pathToFileURL(join(dir, "run.html")).href);
    await shows(card, "1 of 2 50.0% (9.5–90.5)");
  }, 300_000);
}
