import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { loopyard, newDataDir, startLoopyard, tinyTask, withoutDocker } from "./support.ts";

/** A copy of the command whose bundled tasks are tiny: by default two of `core`, one of `safety`. */
function installation(ids = ["one", "two", "safety-one"]) {
  const root = scratch({ "package.json": '{ "type": "module" }' });
  const real = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
  cpSync(real("apps/cli/dist"), join(root, "apps/cli/dist"), { recursive: true });
  for (const name of ["node_modules", "prisma"]) symlinkSync(real(name), join(root, name));
  for (const id of ids) tinyTask({}, join(root, "tasks", id));
  const bin = join(root, "apps/cli/dist/main.js");
  return { root, command: (line, env) => loopyard(line.split(" "), { bin, env }) };
}

// .ci/packaging plays the demo on its real task.
it("plays the demo with no Docker, then falls back to local for the bundled task", async () => {
  const { command } = installation(["spreadsheet"]);
  const env = { ...withoutDocker(), LOOPYARD_DATA_DIR: newDataDir("a data folder") };
  const { status, stdout } = await command("demo", env);
  expect(stdout).toMatch(/^oracle +resolved /m);
  expect(stdout).toMatch(/^simulated +\w+ .* simulated, unisolated$/m);
  expect(stdout).toMatch(/^nop +unresolved +0\//m);
  expect(stdout).toMatch(
    /that it prints:\n {2}(npx loopyard|node .*main\.js'?) serve --data-dir '.+'\n$/,
  );
  expect(status).toBe(0);

  const { trials } = (await command("run spreadsheet --agent nop --rounds 1 --json", env)).json();
  expect(trials).toMatchObject([{ status: "scored", manifest: { sandbox: "local" } }]);
});

it("validates and runs the bundled suite on a fresh installation without Docker", async () => {
  const { command } = installation();
  const env = { ...withoutDocker(), LOOPYARD_DATA_DIR: newDataDir() };
  const checked = await command("tasks validate suite:core one --repeats 0", env);
  expect(checked).toMatchObject({ status: 0, stdout: expect.stringContaining("2 of 2 tasks") });
  const run = (await command("run suite:core --agent oracle --json", env)).json();
  expect(run.spec.tasks).toEqual(["suite:core@1"]);
  expect(run.trials).toMatchObject([{ resolved: true }, { resolved: true }]);
  const board = await command("leaderboard --suite core", env);
  expect(board).toMatchObject({ status: 0, stdout: expect.stringContaining("oracle") });
});

it("keeps a server's suite up to date, until somebody makes it their own", async () => {
  const { root, command } = installation();
  const token = "a-token-for-the-core-suite-test";
  const server = startLoopyard(["serve", "--port", "0", "--no-worker"], {
    env: { LOOPYARD_DATA_DIR: newDataDir(), LOOPYARD_ADMIN_TOKEN: token },
  });
  const [, url] = await server.shows(/listening on (\S+)\n/);
  const env = { LOOPYARD_SERVER: url, LOOPYARD_TOKEN: token };
  const ran = async (as = env, suites = "suite:core") =>
    (await command(`run ${suites} --agent nop --detach --json`, as)).json().spec.tasks;

  expect((await command("tasks add one", env)).stdout).toMatch(/^Stored one@/);
  expect(await ran(env, "suite:core suite:safety")).toEqual(["suite:core@1", "suite:safety@1"]);
  rmSync(join(root, "tasks/two"), { recursive: true });
  const other = (await command("tokens create other --role submitter --json", env)).json();
  expect(await ran({ ...env, LOOPYARD_TOKEN: other.token })).toEqual(["suite:core@1"]);
  expect(await ran()).toEqual(["suite:core@2"]);
  await command("suites create core two", env);
  expect(await ran()).toEqual(["suite:core@3"]);
});
