import { describe, expect, it } from "vitest";
import { EMPTY_SNAPSHOT, filterSnapshot, readSnapshot } from "../../src/index.ts";
import { fileAppears, type Harness, run, sh, text, WORKSPACE } from "../support.ts";

export function snapshots({ start, changes, blobs }: Harness) {
  describe("snapshots", () => {
    it("goes by content, while the fingerprint follows every edit", async () => {
      const sandbox = await start("agent");
      const selection = { ...WORKSPACE, exclude: ["**/*.log"] };
      const before = await sandbox.fingerprint(selection);
      await sh(sandbox, "cat a.txt; echo noise > lib/x.log");
      expect(await sandbox.fingerprint(selection)).toBe(before);
      await sh(sandbox, "touch run.sh; rm a.txt; printf alpha > a.txt; chmod 644 a.txt");
      expect(await sandbox.fingerprint(selection)).not.toBe(before);
      expect(await sandbox.snapshot(selection)).toMatchObject({
        hash: EMPTY_SNAPSHOT,
        omitted: [],
      });
      await sh(sandbox, "cp -p a.txt ~/was; printf ALPHA > a.txt; touch -r ~/was a.txt");
      expect((await sandbox.snapshot(selection)).pausedMs).toBeGreaterThan(0);
      await sandbox.fingerprint(selection);
      expect((await sandbox.snapshot(selection)).pausedMs).toBe(0);
      expect(await changes(sandbox, selection)).toEqual(["file a.txt"]);
      expect(await changes(sandbox, { root: "home" })).toEqual(["file was"]);
    });

    it("waits for an edit to the selection, until it is called off", async () => {
      const sandbox = await start("agent");
      const selection = { ...WORKSPACE, exclude: ["**/*.log"] };
      const before = await sandbox.fingerprint(selection);
      const stopping = new AbortController();
      const edited = sandbox.awaitEdit(selection, before, stopping.signal);
      await sh(sandbox, "echo noise > x.log; sleep 0.6");
      expect(await Promise.race([edited, "waiting"])).toBe("waiting");
      await sh(sandbox, "chmod 600 a.txt");
      const after = await edited;
      expect(after).not.toBe(before);
      expect(await sandbox.awaitEdit(selection, before, stopping.signal)).toBe(after);

      const calledOff = sandbox.awaitEdit(selection, after, stopping.signal);
      await sh(sandbox, "sleep 0.1");
      stopping.abort(new Error("enough"));
      await expect(calledOff).rejects.toThrow("enough");
      expect(await sandbox.fingerprint(selection)).toBe(after);
    });

    it("carries every kind of change to another sandbox", async () => {
      const agent = await start("agent");
      await sh(
        agent,
        String.raw`rm -r lib/dist alias; chmod 644 run.sh; mkdir -p new/hollow alias .git; mkfifo pipe
        rmdir empty; ln -s /usr/bin empty; ln -s "$PWD/a.txt" absolute; echo ref > .git/HEAD
        echo n > 'new
line'; echo b > "$(printf 'bad\377')"; echo u > 'ü $x *'; echo s > secret; chmod 000 secret`,
      );
      expect(await changes(agent)).toEqual([
        "delete lib/dist",
        "delete lib/dist/built.js",
        "file .git/HEAD",
        "link absolute",
        "dir alias",
        "file bad\udcff",
        "link empty",
        "file new\nline",
        "dir new/hollow",
        "file run.sh",
        "file secret",
        "file ü $x *",
      ]);
      const { hash } = await agent.snapshot(WORKSPACE);
      const twin = await start("agent");
      await twin.restore("workspace", hash);
      expect((await twin.snapshot(WORKSPACE)).hash).toBe(hash);

      await agent.destroy();
      const grader = await start("grader");
      await grader.restore("workspace", hash);
      const checks =
        "test ! -x run.sh -a ! -e lib/dist -a -d new/hollow -a -d alias -a -e empty/env";
      const read = String.raw`cat absolute new?line "$(printf 'bad\377')" 'ü $x *'; ls -l secret | cut -c -10`;
      expect(await sh(grader, `${checks} && ${read}`)).toBe("alphan\nb\nu\n----------");
      await grader.put("workspace", [{ type: "delete", path: "bad\udcff" }]);
      expect(await sh(grader, "echo bad*")).toBe("bad*");
      await expect(grader.snapshot(WORKSPACE)).rejects.toMatchObject({ owner: "infrastructure" });
    });

    it("leaves excluded and excepted paths as the image has them", async () => {
      const agent = await start("agent");
      await sh(
        agent,
        "rm -r lib; mkdir 'x\ny'; echo evil | tee conftest.py 'x\ny/keep' 'x\ny/conftest.py'",
      );
      const { hash } = await agent.snapshot({ ...WORKSPACE, exclude: ["**/dist/**"] });
      const grader = await start("grader");
      await grader.restore("workspace", hash, ["**/conftest.py"]);
      expect(
        await sh(grader, "find . -name conftest.py; cat lib/conftest.py lib/dist/*; ls lib"),
      ).toBe("./lib/conftest.py\nhookbuiltconftest.py\ndist");
      expect(await changes(agent, { ...WORKSPACE, include: ["lib/dist"] })).toEqual([
        "delete lib/dist",
        "delete lib/dist/built.js",
      ]);

      await sh(agent, "ln -s /tmp lib");
      const linked = (await agent.snapshot(WORKSPACE)).hash;
      const filtered = await filterSnapshot(blobs, linked, ["**/conftest.py"]);
      expect((await readSnapshot(blobs, filtered)).map(({ path }) => path)).not.toContain("lib");
    });

    it("leaves out a huge file and a path that is too deep, and keeps the rest", async () => {
      const agent = await start("agent");
      await sh(
        agent,
        `node -e 'fs.writeFileSync("huge", ""); fs.truncateSync("huge", 2 ** 40)
        for (let depth = 0; depth < 60; depth++) {
          fs.mkdirSync("d".repeat(99)); process.chdir("d".repeat(99)); fs.writeFileSync("f", "deep")
        }'`,
      );
      const { hash, omitted } = await agent.snapshot(WORKSPACE);
      expect(new Set(omitted.map((path) => path.slice(0, 4)))).toEqual(new Set(["dddd", "huge"]));
      const grader = await start("grader");
      await grader.restore("workspace", hash);
      expect(await sh(grader, "cat d*/d*/d*/d*/f")).toBe("deep");
      await agent.put("workspace", [{ type: "delete", path: "d".repeat(99) }]);
      expect(await changes(agent)).toEqual([]);
    });

    it("is of one moment while a command writes, and does not disturb it", async () => {
      const agent = await start("agent");
      const writer = run(
        agent,
        `node -e 'const set = (name, n) => { fs.writeFileSync("tmp", String(n)); fs.renameSync("tmp", name) }
        for (let n = 0; n < 200; n++) fs.writeFileSync("middle" + n, String(n))
        for (let n = 1; !fs.existsSync("stop"); n++) {
          set("first", n); set("second", n); if (n === 1) fs.writeFileSync(process.argv[1], "")
        }' '${agent.paths.scratch}/going'`,
      );
      await fileAppears(agent, "going");
      for (let round = 0; round < 5; round += 1) {
        const [{ hash }] = await Promise.all([agent.snapshot(WORKSPACE), sh(agent, "true")]);
        const counters = (await readSnapshot(blobs, hash)).filter(({ path }) =>
          ["first", "second"].includes(path),
        );
        const [first, second] = counters.map((entry) => Number(text(blobs.stored.get(entry.hash))));
        expect([0, 1]).toContain(first - second);
      }
      await sh(agent, ": > stop");
      expect((await writer).exitCode).toBe(0);
    });

    it("records a deleted workspace", async () => {
      const agent = await start("agent");
      await run(agent, `rm -rf '${agent.paths.workspace}'`);
      await agent.halt();
      const grader = await start("grader");
      await grader.restore("workspace", (await agent.snapshot(WORKSPACE)).hash);
      expect(await sh(grader, "ls -A")).toBe("");
    });
  });
}
