import { Client, type RunView } from "@loopyard/contract";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { fetchFrom } from "../src/remote.ts";
import { silentPlace, vacantPlace, webServer } from "./listeners.ts";
import { eventually, loopyard, newDataDir, startLoopyard, tinyTask } from "./support.ts";

const ADMIN = "a-token-for-the-remote-tests";

const saying = (status: number, words: string) => ({
  status,
  stderr: expect.stringContaining(words),
});

/** A server of the test's own, and commands that name it. */
async function start(flags: string[], settings = {}) {
  const server = startLoopyard(["serve", "--port", "0", ...flags], {
    env: { LOOPYARD_DATA_DIR: newDataDir(), LOOPYARD_ADMIN_TOKEN: ADMIN, ...settings },
  });
  const [, url = ""] = await server.shows(/listening on (\S+)\n/);
  const cwd = scratch({
    "spec.yaml": "name: nightly\ntasks: [./tiny]\nagents: [{ kind: nop }]\nloop: { rounds: 1 }\n",
  });
  tinyTask({}, `${cwd}/tiny`);
  const command = (line: string, env = {}) =>
    loopyard(line.split(" "), {
      cwd,
      env: { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: ADMIN, ...env },
    });
  return { url, command, client: new Client({ url, token: ADMIN }) };
}

it("submits a spec file, detaches, and gates on the run when it is watched", async () => {
  const heard: string[] = [];
  const hook = await webServer((request, response) =>
    request.on("data", (data) => heard.push(String(data))).on("end", () => response.end()),
  );
  const { command } = await start(["--sandbox", "local"], {
    LOOPYARD_WEBHOOK_ALLOW: hook,
    LOOPYARD_WEBHOOK_SECRET: `whsec_${"A".repeat(32)}`,
  });
  const detached = await command(
    `run -f spec.yaml --detach --priority 7 --concurrency 1 --webhook ${hook}/ci`,
  );
  const id = detached.stdout.trim();
  expect(detached).toMatchObject(saying(0, `runs watch ${id} --server`));

  const failed = await command(`runs watch ${id} --fail-under resolved=50% --json`);
  expect(failed).toMatchObject(saying(3, "nop has resolved 0, under 0.5"));
  expect(failed.json().spec).toMatchObject({ name: "nightly", priority: 7, concurrency: 1 });
  await eventually(() => expect(heard.join("")).toContain(id));
  expect((await command("run tiny --agent oracle --fail-under resolved=1")).status).toBe(0);
});

it("stores nothing in a dry run or for a wrong token, and passes no unscored run", async () => {
  const { url, command, client } = await start(["--no-worker"]);
  const as = async (role: "viewer" | "submitter") => ({
    LOOPYARD_TOKEN: (await client.access.createToken({ name: role, role })).token,
  });
  const dry = "run -f spec.yaml --attempts 3 --dry-run --json";
  const answers = await Promise.all([
    command(dry),
    command(dry, { LOOPYARD_TOKEN: "" }),
    command(dry, { LOOPYARD_TOKEN: "not-the-token" }),
    command(dry, { LOOPYARD_SERVER: `${url}/v1` }),
    command(dry, await as("viewer")),
    command("run -f spec.yaml --priority 1", await as("submitter")),
  ]);
  expect(answers).toMatchObject([
    { status: 0, stdout: expect.stringContaining('"trials": 3') },
    saying(2, "set LOOPYARD_TOKEN"),
    saying(2, "Check LOOPYARD_TOKEN"),
    saying(2, "has no API under that path"),
    saying(2, "may not submit a run"),
    saying(2, "only an admin"),
  ]);
  expect((await client.tasks().next()).done).toBe(true);
  expect(await command("doctor")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^broken +workers +no worker can take work\n +Start `loopyard worker`/m,
    ),
  });

  const run: RunView = (await command("run -f spec.yaml --detach --json")).json();
  const against = `run -f spec.yaml --fail-if-worse-than ${run.id}`;
  expect(await command(against)).toMatchObject(saying(2, "it must have ended"));
  await client.cancelRun(run.id);
  const gates = await Promise.all([
    command(`runs watch ${run.id} --fail-under resolved=0`),
    command(`runs watch ${run.id} --fail-if-worse-than ${run.id}`),
    command(against),
  ]);
  expect(gates).toMatchObject([
    saying(1, "No check was made"),
    saying(2, "its own baseline"),
    saying(2, "the baseline has no score of nop on tiny"),
  ]);
});

it("says what is wrong with a server that is not Loopyard, or not there", async () => {
  const answering = (status: number, headers = {}, body = "") =>
    webServer((_, response) => response.writeHead(status, headers).end(body));
  const page = await answering(200, { "content-type": "text/html" }, "<p>Welcome");
  const cases = [
    ["ci.test:7878", 2, "expected an address such as"],
    [`http://${await vacantPlace()}`, 1, "ECONNREFUSED"],
    [page.replace("http", "https"), 1, "does not speak TLS"],
    [page, 1, "it answered with a web page"],
    [await answering(404), 1, "does not answer as a Loopyard server does: it answered 404"],
    [await answering(301, { location: `${page}/new` }), 1, `it redirects to ${page}/new`],
    [await answering(200, {}, '{"status":"ok"}'), 1, "is not the API of this version"],
  ] as const;
  const dry = "run spreadsheet --agent nop --dry-run --server".split(" ");
  const answers = cases.map(([url]) => loopyard([...dry, url], { env: { LOOPYARD_TOKEN: ADMIN } }));
  expect(await Promise.all(answers)).toMatchObject(
    cases.map(([, status, words]) => saying(status, words)),
  );
});

it("gives up on a server that never answers", async () => {
  const url = `http://${await silentPlace()}`;
  const client = new Client({ url, fetch: fetchFrom(url, 100) });
  await expect(client.run("any")).rejects.toThrow(`no answer from ${url} in 0.1 s`);
});
