import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeTree } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { checkView, shows, signIn } from "../browser.ts";
import { diamond, HOSTILE, TOKEN } from "../server.ts";

const SEEN = `echo 1..1; if [ -e README ]; then echo "ok 1 - ${HOSTILE}"; else echo "not ok 1 - ${HOSTILE}"; fi`;

/** The first attempt breaks the visible test, and the second mends it. */
const AGENT = `case $LOOPYARD_ROLE$LOOPYARD_ATTEMPT in
  coder1) echo right > a.txt; rm README; touch .env;;
  coder2) printf 'Caf\\303\\251\\r\\n' > README;;
  writer*) printf '%s\\n\\nWrites a.\\n' '${HOSTILE}' > .loopyard/pipeline/pull-request.md;;
  esac`;

export function pipelineSuite(shared) {
  it("gives a pipeline's steps, text and patch to the command and the page, and a solution to no viewer", async () => {
    const { url, command } = shared;
    const task = writeTree(diamond(), { "base/seen.test.sh": SEEN });
    const loop = ["--loop", "pipeline", "--rounds", "1", "--checkpoint", "round", "--json"];
    const agents = ["--agent", "command", "--agent-command", AGENT, "--agent", "oracle"];
    const { trials } = (await command("run", task, ...agents, ...loop)).json();
    const [own, oracle] = ["command", "oracle"].map(
      (name) => trials.find(({ agent }) => agent === name).id,
    );

    expect((await command("trials", "pipeline", own)).stdout).toMatch(
      /sensitive.*\.env.*breaks 1 of 1 test.*revise.*done.*2 files/s,
    );
    expect((await command("trials", "pull-request", own)).stdout).toContain(
      `${HOSTILE}\n\nWrites a.`,
    );
    const { stdout: input } = await command("trials", "patch", own);
    const cwd = join(task, "base");
    execFileSync("git", ["apply"], {
      cwd,
      input,
      stdio: "pipe",
      env: { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: dirname(cwd) },
    });
    expect(readFileSync(join(cwd, "README"), "utf8")).toBe("Café\r\n");

    const ask = (token, path, init = {}) =>
      fetch(`${url}/v1/${path}`, {
        ...init,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      });
    const body = JSON.stringify({ name: "reader", role: "viewer" });
    const { token } = await (await ask(TOKEN, "tokens", { method: "POST", body })).json();
    const statuses = [
      [token, own],
      [token, oracle],
      [TOKEN, oracle],
    ].map(async ([who, id]) => (await ask(who, `trials/${id}/patch`)).status);
    expect(await Promise.all(statuses)).toEqual([200, 403, 200]);
    const veiled = await (await ask(token, `trials/${oracle}/pipeline`)).json();
    expect(veiled).toMatchObject({ withheld: true, pullRequest: { title: "(withheld)" } });

    const { page } = await shared.openPage();
    await signIn(page, `${url}/#/trials/${own}`, TOKEN);
    const steps = page.getByRole("region", { name: "Pipeline", exact: true });
    await shows(
      steps,
      /ready .* gate: broken .* failed .* revise .* gate: passed .* review .* done/,
    );
    await shows(steps, `seen.test.sh: ${HOSTILE} fails`);
    await shows(
      page.getByRole("region", { name: "Pull request" }),
      `Download patch ${HOSTILE} Writes a.`,
    );
    await checkView(page, "pipeline");

    await page.goto(`${url}/#/runs/new?task=diamond`);
    await page.getByLabel("Kind").selectOption("oracle");
    const previewed = page.waitForRequest((request) =>
      /"gate":"baseline"/.test(request.postData()),
    );
    await page.getByLabel("Gate").selectOption("baseline");
    await previewed;
  }, 300_000);
}
