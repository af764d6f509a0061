import { chmodSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { taskViewSchema } from "@loopyard/contract";
import { describe, expect, it } from "vitest";
import { isTaskFolder, readTask, taskView } from "../src/index.ts";
import { type Files, folder, pathsOf, sample, summary, unitFiles, yamlOf } from "./sample.ts";

const FULL = `format: 1
title: Un tableur à café
instruction: |
  Build it.
  Then stop.
language: javascript
domain: office
tags: [parsing, 2024]
source: own work
license: MIT
disclosure: staged
timeLimit: 1h30m
environment: { image: "node:22-slim", install: npm ci, cpus: 1.5, memory: 2g }
test:
  setup: npm run build
  serve: node server.js
  command: node --test {files}
  report: tap
  timeout: 60
  setupTimeout: 3m
  files: ["**/*.test.js"]
baseline:
  test: { parallel: false }
protect: [./package.json]
ignore: [dist/]
units:
  - id: parser
    needs: [lexer, lexer]
    test: { timeout: 2m, report: junit, only: [adds, 404], inputs: [src/**] }
    retires: { lexer: [rejects a colon], baseline: [old] }
  - id: lexer
  - id: notes
    needs:
`;

const full = (files: Files = {}) =>
  sample({
    "task.yaml": FULL,
    "base/run.sh": "true\n",
    "baseline/test/old.test.js": "old",
    "units/notes/requirement.md": "Écrivez.\nMerci.\n",
    "units/parser/tests/test/helper.js": "help",
    "units/lexer/solution/src/lexer.js": "lex",
    ...files,
  });

describe("readTask", () => {
  it("reads every key", async () => {
    const task = await readTask(full());
    expect(task).toMatchObject({
      id: "my task",
      title: "Un tableur à café",
      instruction: "Build it.\nThen stop.\n",
      about: { language: "javascript", tags: ["parsing", "2024"], source: "own work" },
      environment: { image: { name: "node:22-slim" }, cpus: 1.5, memoryBytes: 2 ** 31 },
      baseline: { targets: ["test/old.test.js"], parallel: false, timeoutMs: 60_000 },
      protect: ["package.json"],
      ignore: ["dist"],
      disclosure: "staged",
      timeLimitMs: 5_400_000,
    });
    expect(await summary(task.base)).toEqual({ "run.sh": "(executable) true\n" });
    const [lexer, parser, notes] = task.units;
    expect(lexer).toMatchObject({ id: "lexer", layer: 0, solution: { type: "files" } });
    expect(notes).toEqual({
      id: "notes",
      needs: [],
      layer: 0,
      requirement: "Écrivez.\nMerci.\n",
      retires: [],
    });
    expect(parser).toMatchObject({
      needs: ["lexer"],
      layer: 1,
      retires: [
        { unit: "lexer", tests: ["rejects a colon"] },
        { unit: "baseline", tests: ["old"] },
      ],
    });
    expect({ ...parser?.tests, files: pathsOf(parser?.tests?.files) }).toEqual({
      files: ["test/helper.js", "test/parser.test.js"],
      targets: ["test/parser.test.js"],
      setup: "npm run build",
      serve: "node server.js",
      command: "node --test {files}",
      report: "junit",
      timeoutMs: 120_000,
      setupTimeoutMs: 180_000,
      parallel: true,
      only: ["adds", "404"],
      inputs: ["src/**"],
    });
  });

  it("shows a task without its tests and solutions", async () => {
    const view = taskView(await readTask(full()));
    expect(taskViewSchema.parse(view)).toEqual(view);
    expect(view).toMatchObject({
      unitCount: 3,
      layerCount: 2,
      hasSolution: true,
      hasBaseline: true,
    });
    expect(view.units.map(({ tested }) => tested)).toEqual([true, true, false]);
  });

  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  it.each<[string, (text: string) => string | Uint8Array]>([
    ["CRLF", crlf],
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le")],
    ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("reads files saved with %s as the clean ones, to the version", async (_, save) => {
    const saved = {
      "task.yaml": save(FULL),
      "units/notes/requirement.md": save("Écrivez.\nMerci.\n"),
    };
    expect(await readTask(full(saved))).toEqual(await readTask(full()));
  });

  it.each([
    [["01", "1", "1.10", "1.1", "1e3", "0x1F", "true", "no"]],
    [["constructor", "__proto__", "toString", "two words"]],
  ])("keeps the ids %j as written", async (ids) => {
    const units = ids.map((id, at) => {
      const before = ids[at - 1];
      return `  - { id: ${id}${before ? `, needs: [${before}], retires: { ${before}: [t] }` : ""} }\n`;
    });
    const task = await readTask(
      folder({ "task.yaml": yamlOf(units.join("")), ...unitFiles(...ids) }),
    );
    expect(task.units.map(({ id, layer, retires }) => [id, layer, retires[0]?.unit])).toEqual(
      ids.map((id, at) => [id, at, ids[at - 1]]),
    );
  });

  it("takes the two encodings of an accent for one id", async () => {
    const [composed, split] = ["caf\u00e9", "cafe\u0301"];
    const read = (name: string) =>
      readTask(
        folder({
          "task.yaml": yamlOf(`  - id: ${split}\n  - { id: b, needs: [${composed}] }\n`),
          [`units/${name}/requirement.md`]: "Brew.",
          ...unitFiles("b"),
        }),
      );
    const task = await read(split);
    expect(task.units.map(({ id }) => id)).toEqual([composed, "b"]);
    expect(task).toEqual(await read(composed));
  });

  it("follows aliases and merges", async () => {
    const units = `  - { id: lexer, test: &slow { timeout: 5m, parallel: no } }
  - { id: parser, test: { timeout: 1s, <<: *slow } }\n`;
    const task = await readTask(sample({ "task.yaml": yamlOf(units) }));
    expect(task.units.map(({ tests }) => [tests?.timeoutMs, tests?.parallel])).toEqual([
      [300_000, false],
      [1000, false],
    ]);
  });

  it("counts a unit with a command as tested, and one with only a placeholder as not", async () => {
    const task = await readTask(
      folder({
        "task.yaml": yamlOf(
          "  - { id: a, test: { command: true, report: exit-code } }\n  - id: b\n",
        ),
        "units/a/requirement.md": "A",
        "units/b/requirement.md": "B",
        "units/b/tests/.gitkeep": "",
      }),
    );
    expect(task.units.map(({ tests }) => tests?.command)).toEqual(["true", undefined]);
  });

  it("keeps all that is hidden or ignored out of a Dockerfile's context", async () => {
    const { environment } = await readTask(
      sample({
        "task.yaml": yamlOf(undefined, "environment: { dockerfile: ./docker/Dockerfile }\n"),
        "docker/Dockerfile": "FROM scratch",
        "base/a.js": "",
        "baseline/old.js": "",
        ".dockerignore": "notes\n.dockerignore\n**/Dockerfile\n!baseline\n",
        "notes/answers.md": "",
      }),
    );
    expect(environment.image).toMatchObject({
      dockerfile: "docker/Dockerfile",
      context: ["base", "base/a.js", "docker", "docker/Dockerfile"].map((path) => ({ path })),
    });
  });

  it("keeps links within a part, and copies a file that tests share by a link", async () => {
    const task = await readTask(
      sample({
        "base/bin/tool": { link: "../node_modules/tool/cli.js" },
        "units/parser/tests/shared.js": { link: "../../lexer/tests/test/lexer.test.js" },
      }),
    );
    expect(await summary(task.base)).toMatchObject({
      "bin/tool": "-> ../node_modules/tool/cli.js",
    });
    expect(await summary(task.units[1]?.tests?.files ?? [])).toMatchObject({
      "shared.js": "// tests of lexer\n",
    });
  });

  it("tells a task's folder from anything else", async () => {
    const paths = [sample(), folder({}), join(sample(), "task.yaml"), join(folder({}), "absent")];
    expect(await Promise.all(paths.map(isTaskFolder))).toEqual([true, false, false, false]);
  });
});

describe("a task's version", () => {
  const versionOf = async (dir: string) => (await readTask(dir)).version;

  it("stays what stored tasks have", async () => {
    expect(await versionOf(sample())).toMatchInlineSnapshot(
      `"242410c27e5cc95e5800de2a04a17b08451b63929c7c129d7c85889988de31d3"`,
    );
  });

  it("ignores the folder's name, times, permissions and litter", async () => {
    const litter = {
      ".git/HEAD": "x",
      "base/.DS_Store": "x",
      "units/Thumbs.db": "x",
      "base/._a": "x",
    };
    const dir = sample({ "base/a": "1", ...litter }, "other");
    chmodSync(join(dir, "base/a"), 0o660);
    utimesSync(join(dir, "base/a"), 5, 5);
    expect(await versionOf(dir)).toBe(await versionOf(sample({ "base/a": "1" })));
  });

  it("changes with content, names, links, the executable bit and empty folders", async () => {
    const [executable, withFolder] = [sample({ "base/a": "1" }), sample({ "base/a": "1" })];
    chmodSync(join(executable, "base/a"), 0o744);
    mkdirSync(join(withFolder, "base/empty"));
    const edits: Files[] = [
      { "base/a": "1" },
      { "base/a": "2" },
      { "base/b": "1" },
      { "base/a": { link: "1" } },
      { "base/a": "1", "task.yaml": yamlOf(undefined, "timeLimit: 1h\n") },
      { "base/a": "1", "units/lexer/requirement.md": "Other." },
      { "base/a": "1", "units/lexer/tests/test/lexer.test.js": "other" },
    ];
    const dirs = [executable, withFolder, ...edits.map((files) => sample(files))];
    expect(new Set(await Promise.all(dirs.map(versionOf))).size).toBe(dirs.length);
  });
});
