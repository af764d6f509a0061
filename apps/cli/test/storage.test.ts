import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openBlobs } from "@loopyard/store";
import { describeWith, s3Variables, scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { loopyard, newDataDir, startLoopyard, tinyTask } from "./support.ts";
import { teamVariables } from "./team.ts";

describeWith(["postgres", "redis", "s3"], "a team with its blobs in S3", () => {
  const withS3 = async () => ({
    ...s3Variables(),
    ...(await teamVariables()),
    LOOPYARD_ADMIN_TOKEN: "a-token-for-this-test-only",
  });
  const serve = (dataDir: string) => [
    "serve",
    "--port",
    "0",
    "--sandbox",
    "local",
    "--data-dir",
    dataDir,
  ];

  it("takes an embedded run after gc, regrades it, and gives it back", async () => {
    const [dataDir, serverDir, cwd] = [newDataDir(), newDataDir(), scratch()];
    const variables = await withS3();
    const server = startLoopyard(serve(serverDir), { env: variables });
    const here = (...args: string[]) => loopyard([...args, "--data-dir", dataDir], { cwd });
    const agent = scratch({ "run.sh": "echo a > a.txt; echo c > c.txt; echo working\n" });
    const played = await here(
      ...["run", tinyTask(), "--agent", "command", "--agent-dir", agent, "--rounds", "1"],
      ...["--agent-command", '"$LOOPYARD_AGENT_DIR/run.sh"', "--sandbox", "local", "--json"],
    );
    const { id, trials } = played.json();
    expect(trials).toMatchObject([{ resolved: false, units: { a: "complete", b: "open" } }]);

    for (const path of readdirSync(join(dataDir, "blobs"), { recursive: true, encoding: "utf8" })) {
      utimesSync(join(dataDir, "blobs", path), 0, 0);
    }
    expect((await here("gc", "--keep-days", "0", "--json")).json().freed.blobs).toBeGreaterThan(1);
    expect((await here("trials", "show", trials[0].id)).stdout).toContain("gc has freed it");
    await here("runs", "export", id);
    expect(statSync(join(cwd, `${id}.tgz`)).mode & 0o777).toBe(0o600);

    const [, url = ""] = await server.shows(/listening on (http:\/\/127\.0\.0\.1:\d+)\n/);
    const env = { LOOPYARD_TOKEN: variables.LOOPYARD_ADMIN_TOKEN };
    const there = (...args: string[]) => loopyard([...args, "--server", url], { cwd, env });
    const imported = (await there("runs", "import", `${id}.tgz`, "--json")).json();
    expect(imported).toMatchObject({ id, created: true, submitter: "admin" });
    expect(imported.trials).toEqual(trials);
    const corrected = tinyTask({
      "units/b/tests/b.test.sh": "echo 1..1; [ -f b.txt -o -f c.txt ] && echo 'ok 1 - has b'",
    });
    const regraded = (await there("runs", "regrade", id, corrected, "--json")).json();
    expect(regraded.trials).toMatchObject([{ resolved: true, regradeFailure: null }]);

    const own = (await there("run", "tiny", "--agent", "oracle", "--json")).json();
    expect(own.trials).toMatchObject([{ resolved: true }]);
    const { stored, freed } = (await there("gc", "--keep-days", "0", "--json")).json();
    let inBucket = 0;
    for await (const _ of (await openBlobs(variables, scratch())).list()) inBucket += 1;
    expect([stored.blobs, freed.blobs]).toEqual([inBucket, 0]);
    expect(readdirSync(serverDir)).not.toContain("blobs");

    await there("runs", "export", own.id, "--out", "own.tgz");
    expect((await here("runs", "import", "own.tgz", "--json")).json().trials).toEqual(own.trials);
    writeFileSync(join(cwd, "notes.txt"), "no archive");
    const refused = await here("runs", "import", "notes.txt");
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("not gzipped")]);
  }, 600_000);

  it("does not start with a wrong bucket", async () => {
    const env = { ...(await withS3()), LOOPYARD_BLOB_URL: "s3://no-such-bucket" };
    const { status, stderr } = await loopyard(serve(newDataDir()), { env });
    expect([status, stderr]).toEqual([1, expect.stringContaining("Create the bucket")]);
  });
});
