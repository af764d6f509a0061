import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { loopyard, withoutDocker } from "../../../cli/test/support.ts";
import { checkView, shows, signIn } from "../browser.ts";
import { diamond, HOSTILE, TOKEN } from "../server.ts";

const writing = (name, units) => ({
  ...{ kind: "command", name },
  command: `for unit in ${units}; do echo right >$unit.txt; done`,
});

export function ensembleSuite(shared) {
  it("goes from a run's trials through statistics and a vote to the web app", async () => {
    const { url, command } = shared;
    const agents = [writing("one", "a b"), writing("twin", "a b"), writing("other", "a c d")];
    const dir = scratch({
      "run.json": JSON.stringify({
        tasks: [diamond()],
        agents,
        loop: { rounds: 1 },
        checkpoint: "round",
      }),
      "driver/ask.sh": 'read -r unit; tail -n 1 "$unit.txt" 2>&1 | grep right || echo "$1"',
    });
    const run = (await command("run", "-f", join(dir, "run.json"), "--json")).json();
    const ids = run.trials.map(({ id }) => id);
    async function api(path, { token = TOKEN, method = "GET", body } = {}) {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const answer = await fetch(`${url}/v1/${path}`, {
        method,
        headers,
        body: JSON.stringify(body),
      });
      return { ...(await answer.json()), status: answer.status };
    }

    const stats = (await command("ensemble", "stats", "--trials", ...ids, "--json")).json();
    expect(stats).toMatchObject({ cases: 4, coincident: 2, meanTriple: 2, verdict: "cannot tell" });
    expect(stats.clusters).toMatchObject([{ members: ["one #1", "twin #1"], identical: true }]);
    for (const [query, status, detail] of [
      ["", 400, "either a run"],
      [`trials=${ids[0]}`, 400, "at least two"],
      [`trials=${ids[0]},${ids[0].toUpperCase()}`, 400, "named twice"],
      [`trials=${ids[0]},nonsense`, 404, 'no trial "nonsense"'],
      [`run=${run.id}&task=diamnd`, 404, 'did you mean "diamond"'],
    ]) {
      expect(await api(`ensemble?${query}`)).toMatchObject({
        status,
        detail: expect.stringContaining(detail),
      });
    }

    const voting = [
      ...[
        "ensemble",
        "vote",
        "--run",
        run.id,
        "--server",
        url,
        "--driver-dir",
        join(dir, "driver"),
      ],
      ...[
        "--command",
        `sh "$LOOPYARD_DRIVER_DIR/ask.sh" '${HOSTILE}'`,
        "--seed",
        "3",
        "--count",
        "4",
      ],
      ...["--generate", 'test "$LOOPYARD_SEED" = 3 && echo a && echo b && yes c'],
    ];
    const env = { LOOPYARD_TOKEN: TOKEN, ...withoutDocker() };
    expect(await loopyard(voting, { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--sandbox local"),
    });
    const saved = join(dir, "failures.json");
    const voted = await loopyard(
      [...voting, "--sandbox", "local", "--publish", "--save-failures", saved],
      { env },
    );
    expect(voted.stdout, voted.stderr).toContain("The majority is right on 2 and wrong on 2");
    expect(JSON.parse(readFileSync(saved, "utf8"))).toEqual({
      cases: 4,
      failures: { "one #1": [3, 4], "twin #1": [3, 4], "other #1": [2] },
    });

    const { page } = await shared.openPage();
    const region = (name) => page.getByRole("region", { name, exact: true });
    await signIn(page, `${url}/#/runs/${run.id}`, TOKEN);
    await page.getByRole("link", { name: "Ensemble of diamond" }).click();
    await shows(region("Pairwise correlation"), "1 one #1 2 1.00 1.00 −0.58");
    await shows(region("Clusters that fail alike"), `the very same 2, such as c: c ${HOSTILE}`);
    await shows(
      region("The most diverse triple"),
      "No triple beats the best single version, other #1",
    );
    await checkView(page, "ensemble");
    await page.getByRole("link", { name: "A vote on 4 cases" }).click();
    await shows(region("Examples"), `Case 3, majority wrong c ${HOSTILE} from one #1, twin #1`);
    await checkView(page, "vote");

    const [{ id }] = (await api(`ensemble?run=${run.id}`)).votes;
    expect((await api(`ensemble?trials=${ids.slice(1)}`)).votes).toEqual([]);
    const vote = await api(`votes/${id}`);
    const { token } = await api("tokens", {
      method: "POST",
      body: { name: "x", role: "submitter" },
    });
    const veiled = await api(`votes/${id}`, { token });
    expect(veiled).toMatchObject({ withheld: true, examples: [], judged: vote.judged });
    expect(veiled.command).not.toContain("ask.sh");
    expect((await api("votes", { token, method: "POST", body: vote })).status).toBe(403);
    expect((await api(`votes/${id}`, { token, method: "DELETE" })).status).toBe(403);
    const ofAnother = { ...vote, taskVersion: "another" };
    expect((await api("votes", { method: "POST", body: ofAnother })).detail).toContain(
      "members[0].id",
    );
    await command("ensemble", "unpublish", id);
    expect((await api(`votes/${id}`)).status).toBe(404);
  }, 300_000);
}
