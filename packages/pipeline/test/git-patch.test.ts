import { spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { filePatch } from "../src/work/git-patch.ts";

const file = (content, mode = "100644") => ({ mode, content: Buffer.from(content) });
const lines = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");

const VERSIONS = [
  undefined,
  file(""),
  file("\n"),
  file("one"),
  file("one\n"),
  file("one\n", "100755"),
  file("one\r\ntwo\r\n"),
  file("\uFEFFone\rtwo \n\n"),
  file("-- a/x\n++ b/x\n\\ No newline at end of file\n@@ -1 +1 @@\n"),
  file(lines(30, "line")),
  file(lines(30, "line").replace("line 3\n", "").replace("line 29\n", "último")),
  file(Buffer.from("caf\xe9\n", "latin1")),
  file(Buffer.from("one\n", "utf16le")),
  file(Array.from({ length: 700 }, (_, n) => (n * n * 31 + (n >> 2)) % 256)),
  file("one", "120000"),
  file("../other place", "120000"),
];

function lay(root, tree) {
  for (const [path, version] of tree) {
    if (!version) continue;
    const at = join(root, path);
    mkdirSync(dirname(at), { recursive: true });
    if (version.mode === "120000") symlinkSync(version.content, at);
    else writeFileSync(at, version.content, { mode: version.mode === "100755" ? 0o755 : 0o644 });
  }
}

function treeOf(root, folder = "") {
  return readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    const [at, stats] = [join(root, path), lstatSync(join(root, path))];
    if (stats.isDirectory()) return treeOf(root, path);
    if (stats.isSymbolicLink()) return [[path, file(readlinkSync(at), "120000")]];
    return [[path, file(readFileSync(at), stats.mode & 0o100 ? "100755" : "100644")]];
  });
}

it("gives `git apply` the very bytes, from every kind of file to every other, under any name", () => {
  const names = ["plain.js", "a b/c d", 'q"uo\\te', "tab\tand\nline", "naïve/日本", "-dash"];
  const changes = [
    ...VERSIONS.flatMap((before, n) =>
      VERSIONS.map((after, m) => [`${n}-${m}/${names[(n + m) % names.length]}`, before, after]),
    ),
    ["rewritten", file(lines(1500, "old")), file(lines(1500, "new"))],
    ["grows", file("a file"), undefined],
    ["grows/into", undefined, file("a folder")],
    ["shrinks", undefined, file("a file")],
    ["shrinks/from", file("a folder"), undefined],
  ];
  const root = scratch({});
  lay(
    root,
    changes.map(([path, before]) => [path, before]),
  );
  const patch = changes
    .filter(([, before, after]) => before ?? after)
    .map((change) => filePatch(...change).text)
    .join("");
  const env = { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: dirname(root) };
  const git = spawnSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: patch, env });
  expect([git.stderr.toString().slice(0, 300), git.status]).toEqual(["", 0]);
  const wanted = changes.filter(([, , after]) => after).map(([path, , after]) => [path, after]);
  expect(new Map(treeOf(root))).toEqual(new Map(wanted));
});

it("counts the lines that change, and gives nothing for a file that has not", () => {
  expect(filePatch("a", VERSIONS[9], VERSIONS[10])).toMatchObject({ added: 1, removed: 2 });
  expect(filePatch("a", undefined, file("-\n+\n"))).toMatchObject({ added: 2, removed: 0 });
  expect(filePatch("a", file("x"), file("x")).text).toBe("");
});
