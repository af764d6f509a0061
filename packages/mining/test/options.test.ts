import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { InputError } from "@loopyard/contract";
import { providersFrom } from "@loopyard/gateway";
import { scriptedModel } from "@loopyard/gateway/testing";
import { readTask } from "@loopyard/tasks";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished } from "vitest";
import { prepareMining } from "../src/index.ts";
import { COMMAND, makeRepository, testFile } from "./repository.ts";
import { feature, mineWith, validate } from "./support.ts";

const START = { message: "Start", files: { "README.md": "A project.\n" } };

function placesFor(steps) {
  const dir = scratch();
  return { dir, repo: makeRepository(join(dir, "repo"), steps), out: join(dir, "out") };
}

it("goes on after an interruption or a model's failure, and repeats no finished run", async () => {
  const { dir, repo, out } = placesFor([START, feature("a"), feature("b")]);
  const command = `echo run >> '${dir}/runs'; ${COMMAND}`;
  const runs = () => readFileSync(join(dir, "runs"), "utf8").split("\n").length - 1;
  const stop = new AbortController();
  const onProgress = (line) => line.includes("commit 2 of 2") && stop.abort();
  await expect(mineWith(repo, out, { command, signal: stop.signal, onProgress })).rejects.toThrow(
    "aborted",
  );
  expect(existsSync(out)).toBe(false);
  const atFirst = runs();
  const refusing = await scriptedModel(() => Promise.reject(new Error("no credit")));
  onTestFinished(() => refusing.close());
  const providers = providersFrom({
    ANTHROPIC_API_KEY: refusing.key,
    ANTHROPIC_BASE_URL: refusing.url,
  });
  await expect(
    mineWith(repo, out, { command, model: { name: "anthropic/m", providers } }),
  ).rejects.toThrow("with or without --model");
  expect(existsSync(out)).toBe(false);
  appendFileSync(join(dir, ".out.mining/journal.jsonl"), '\n["cut sho');

  const [{ counts }] = (await mineWith(repo, out, { command })).tasks;
  expect(atFirst).toBeGreaterThan(3);
  expect([counts.kept, counts.testRuns]).toEqual([2, runs()]);
  expect(readdirSync(dir).sort()).toEqual(["out", "repo", "runs"]);
});

it("lets a unit take over a test of a file that it shares", async () => {
  const version = (word, more) => ({
    message: `Say ${word}`,
    files: {
      "src/say.sh": `echo ${word}\n`,
      "tests/say.test.sh": testFile([], { says: `[ $(sh src/say.sh) = ${word} ]`, ...more }),
    },
  });
  const { repo, out } = placesFor([
    START,
    version("yes"),
    version("no", { refuses: "grep -q no src/say.sh" }),
  ]);
  const [{ retired }] = (await mineWith(repo, out)).tasks;
  expect(retired).toEqual([{ test: "says", owner: "say-yes", by: "say-no", why: "changed" }]);
  expect(await validate(out)).toMatchObject({ errors: [], testCount: 3 });
});

it("tells apart two tests of one name, when the file of one mentions the other's", async () => {
  const step = (name, remark) => ({
    message: `Add ${name}`,
    files: {
      [`src/${name}.sh`]: "true\n",
      [`tests/${name}.test.sh`]: `# ${remark}\n${testFile([], { works: `[ -f src/${name}.sh ]` })}`,
    },
  });
  const { repo, out } = placesFor([START, step("a", ""), step("b", "Like a.test.sh")]);
  expect((await mineWith(repo, out)).tasks[0].counts).toMatchObject({
    kept: 2,
    edges: 0,
    retiredTests: 0,
  });
  expect((await validate(out)).errors).toEqual([]);
});

it("gives a unit the old test that it extends, when the file does not load without it", async () => {
  const start = {
    message: "Start",
    files: { "tests/a.test.sh": testFile([], { first: "true", second: "true" }) },
  };
  const files = {
    "src/new.sh": "new() { true; }\n",
    "tests/a.test.sh": testFile(["src/new.sh"], { first: "true", second: "new" }),
  };
  const { repo, out } = placesFor([start, { message: "Extend", files }]);
  const [{ retired }] = (await mineWith(repo, out)).tasks;
  expect(retired).toEqual([{ test: "second", owner: "baseline", by: "extend", why: "changed" }]);
});

it("splits one part of a monorepo into tasks that follow each other, in an empty folder", async () => {
  const idle = (n) => ({
    message: "Shuffle",
    files: { "app/src/idle.sh": `# ${n.repeat(n)}\n`, "app/tests/notes": n },
  });
  const steps = [
    START,
    idle("1"),
    idle("2"),
    feature("x", "other/"),
    feature("a", "app/"),
    feature("b", "app/"),
  ];
  const { repo, out } = placesFor(steps);
  // A shell may be in the empty folder, or it may be a mount point, so it is not to be replaced.
  mkdirSync(out);
  const { ino } = statSync(out);
  const { tasks } = await mineWith(repo, out, { paths: ["./app/"], split: 2 });
  expect(statSync(out).ino).toBe(ino);
  expect(tasks.map(({ commits }) => commits.map(({ fate }) => fate))).toEqual([
    ["folded", "folded", "dropped", "kept"],
    ["kept"],
  ]);
  expect(tasks[0].commits[2].why).toBe("it changes nothing within --path");
  expect(readdirSync(out)).toEqual(["out-1", "out-2"]);
  const second = await readTask(join(out, "out-2"));
  expect(second.baseline.targets).toEqual(["app/tests/a.test.sh"]);
  expect(second.units.map(({ tests }) => tests.only)).toEqual([["b answers"]]);
});

it("serves the dependencies of every commit with one install", async () => {
  const using = (name, dependency) => ({
    message: `Add ${name}`,
    files: {
      "requirements.txt": `${dependency}==1.0\n`,
      [`src/${name}.sh`]: `[ -f node_modules/${dependency} ]\n`,
      [`tests/${name}.test.sh`]: testFile([], {
        [name]: `sh src/${name}.sh && [ ! -e .loopyard-install ]`,
      }),
    },
  });
  const start = {
    message: "Start",
    files: {
      "requirements.txt": "",
      "tests/base.test.sh": testFile([], {
        "has its own list": "[ ! -s requirements.txt ]",
        runs: "true",
      }),
    },
  };
  const { repo, out } = placesFor([start, using("a", "left"), using("b", "right")]);
  // Like npm, it removes what the list no longer has.
  const install =
    'rm -rf node_modules; mkdir node_modules; touch "node_modules/$(cut -d= -f1 requirements.txt)"';
  const [{ counts }] = (await mineWith(repo, out, { install })).tasks;
  expect(counts).toMatchObject({ kept: 2, edges: 0, baselineTests: 2, retiredTests: 0 });
  expect((await validate(out)).errors).toEqual([]);
});

it("mines with a command that finds its own tests, after a build of them all", async () => {
  const start = {
    message: "Start",
    files: { "src/old.sh": "true\n", "tests/old.test.sh": testFile([], { old: "sh src/old.sh" }) },
  };
  const replacing = feature("a", "", { "src/old.sh": null, "tests/old.test.sh": null });
  const { repo, out } = placesFor([start, replacing, feature("b")]);
  const setup = "for file in $(grep -oh 'src/[a-z]*.sh' tests/*); do [ -f $file ] || exit 1; done";
  const command = 'for file in tests/*; do sh "$file"; done';
  const [{ counts, retired }] = (await mineWith(repo, out, { command, setup })).tasks;
  expect(counts.kept).toBe(2);
  expect(retired).toMatchObject([{ test: "old", owner: "baseline", why: "deleted" }]);
  expect((await validate(out)).errors).toEqual([]);
});

it("refuses what it cannot mine, says what to do, and leaves no task", async () => {
  const { dir, repo, out } = placesFor([
    START,
    feature("a"),
    { message: "Tidy", files: { "src/b.sh": "" } },
  ]);
  const shallow = join(dir, "shallow");
  execFileSync("git", ["clone", "--quiet", "--depth=1", `file://${repo}`, shallow]);
  const cases = [
    [{ repository: scratch() }, "is not a git repository. Give the folder of a full clone"],
    [{ repository: join(repo, "src") }, "with --path src"],
    [{ repository: join(dir, "absent") }, "does not exist"],
    [{ repository: shallow }, "git fetch --unshallow"],
    [{ range: "HEAD..HEAD~1" }, "Name the older commit first"],
    [{ range: "v9..HEAD" }, 'has no commit "v9"'],
    [{ range: "--all" }, 'has no commit "--all"'],
    [{ range: "HEAD~1...HEAD" }, "expected A..B"],
    [{ out: repo }, "exists already"],
    [{ out: join(repo, ".git/task") }, "inside the repository's own data"],
    [{ out: "/proc/absent/task" }, "cannot be made"],
    [{ paths: ["lib/**"] }, "--path lib/** matches no file"],
    [{ command: undefined }, "Give --test-command"],
    [{ report: undefined }, "--test-command needs --report"],
    [{ sandbox: "docker" }, "Give --image or --dockerfile"],
    [{ split: 3 }, "a smaller --split"],
    [
      { command: "no-such-runner {files}" },
      /passes no test at any.*--test-command.*no-such-runner: .*not found/s,
    ],
    [{ install: "echo no registry; false" }, /no registry.*--install/s],
    [{ range: "HEAD~1.." }, "no commit of the range makes a test pass"],
  ];
  for (const [options, message] of cases) {
    const mining = async () => mineWith(repo, out, options);
    const error = await mining().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  }
  expect(readdirSync(dir).sort()).toEqual(["repo", "shallow"]);
});

it.each([
  [
    { "a.test.js": 'import "node:test";' },
    "node --test --test-reporter=tap {files}",
    "tap",
    undefined,
  ],
  [
    {
      "test/a.js": "",
      "package.json": '\uFEFF{"devDependencies":{"mocha":"1"}}',
      "package-lock.json": "{}",
    },
    "node_modules/.bin/mocha --reporter tap {files}",
    "tap",
    "npm ci --no-audit --no-fund",
  ],
  [
    { "tests/test_a.py": "", "src/a.py": "" },
    "PYTHONPATH=src python3 -m pytest -v -rA --continue-on-collection-errors {files}",
    "pytest",
    undefined,
  ],
  [
    { "a_test.go": "", "go.mod": "" },
    "go test -json -vet=off ./...",
    "go-json",
    expect.stringContaining("go mod download"),
  ],
])("proposes a command for %j", (files, command, report, install) => {
  const { repo, out } = placesFor([START, { message: "Add", files }]);
  const { settings } = prepareMining({ repository: repo, out, range: "HEAD" }, "local");
  expect(settings).toMatchObject({ command, report, install });
});
