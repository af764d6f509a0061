import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { tinyTask } from "../../../cli/test/support.ts";
import { checkView, shows, signIn } from "../browser.ts";
import { HOSTILE, TOKEN } from "../server.ts";

/** The agent stops after one unit of two, unless it finds the file. The prompt does nothing. */
const SPEC = `
tasks: [t1, t2, t3, t4, t5, t6, t7, t8, t9]
agents:
  - { kind: simulated, slip: 0, stall: 1, cues: [{ file: AGENTS.md, stall: 0 }] }
loop: { rounds: 1 }
checkpoint: round
matrix:
  context: [none, AGENTS.md, { name: "${HOSTILE}", prompt: Do your best. }]
`;

export function effectsSuite(shared) {
  it("finds the effect that was planted in real trials, and no other", async () => {
    const dir = scratch({ "run.yaml": SPEC, "AGENTS.md": "Do not stop.\n" });
    for (let task = 1; task <= 9; task++) tinyTask({}, join(dir, `t${task}`));
    const { url, command } = shared;
    const { stdout } = await command("run", "-f", join(dir, "run.yaml"));
    expect(stdout).toMatch(
      /context: AGENTS.md against none\n {2}resolved {2}better: \+100\.0 points/,
    );
    expect(stdout).toMatch(/script> against none\n {2}resolved {2}cannot tell: 0\.0 points/);

    const [, id] = /^Run (\S+)/m.exec(stdout);
    const { effects, entries } = (await command("effects", id, "--json")).json();
    expect(effects[0].extra).toEqual({ costUsd: null, tokens: null, timeMs: expect.any(Number) });
    expect(entries.map(({ stages }) => stages.kept.value)).toEqual([0.5, 1, 0.5]);

    const { page } = await shared.openPage();
    await signIn(page, `${url}/#/runs/${id}`, TOKEN);
    await page.getByRole("link", { name: "Effects" }).click();
    const rows = page.getByRole("region", { name: "Effects table" }).getByRole("row");
    await shows(rows.nth(1), /^context: AGENTS.md against none Better \+100\.0/);
    await shows(rows.nth(2), `context: ${HOSTILE} against none Cannot tell 0.0`);
    await checkView(page, "effects");

    await page.goBack();
    await page.locator('a[href*="/trials/"]').first().click();
    await shows(
      page.getByRole("region", { name: "Stages" }),
      "Found the right files 1 of 2 Wrote a passing change 1 of 2 Verified it 0 of 2 Kept it 1 of 2",
    );
  }, 600_000);
}
