import { lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memoryBlobs, scratch, writeTree } from "@loopyard/tooling/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { UpToMarker } from "../src/docker/markers.ts";
import { EMPTY_SNAPSHOT, filterSnapshot, storeEmptySnapshot } from "../src/index.ts";
import { SNAPSHOT_LIMITS } from "../src/limits.ts";
import { HeadAndTail } from "../src/output.ts";
import { storeSnapshot } from "../src/snapshot/manifest.ts";
import { selector } from "../src/tree/globs.ts";
import { Hashes } from "../src/tree/hashes.ts";
import { decodeName, encodeName } from "../src/tree/names.ts";
import { Scanner } from "../src/tree/scanner.ts";
import { Sighting } from "../src/tree/sighting.ts";

/** Many of the edits cannot be made where they fall. */
function applyEdit(what, path, other) {
  try {
    if (what === "link") symlinkSync("a", path);
    else if (what === "dir") mkdirSync(path, { recursive: true });
    else if (what === "remove") rmSync(path, { recursive: true });
    else if (what === "move") renameSync(path, other);
    else writeFileSync(path, what);
  } catch {}
}

describe("output", () => {
  it("keeps the same two ends however it is cut up", () => {
    const check = (chunks: Uint8Array[], keep: number) => {
      const kept = new HeadAndTail(keep);
      for (const chunk of chunks) kept.add(chunk);
      const all = Buffer.concat(chunks);
      const ends = [all.subarray(0, Math.ceil(keep / 2)), all.subarray(all.length - (keep >> 1))];
      expect(kept.bytes()).toEqual(all.length <= keep ? all : Buffer.concat(ends));
      expect(kept.total).toBe(all.length);
    };
    fc.assert(fc.property(fc.array(fc.uint8Array()), fc.nat(30), check), { numRuns: 1000 });
  });

  it("ends at a marker that is split anywhere", () => {
    const stream = Buffer.from("MARsome outputMARK0000000137late");
    for (let size = 1; size <= stream.length; size += 1) {
      const before: Uint8Array[] = [];
      const after: Uint8Array[] = [];
      const reader = new UpToMarker("MARK", (chunk) => before.push(chunk));
      for (let at = 0; at < stream.length; at += size)
        after.push(reader.add(stream.subarray(at, at + size)));
      const parts = [before, after].map((chunks) => Buffer.concat(chunks).toString());
      expect([...parts, reader.number]).toEqual(["MARsome output", "late", 137]);
    }
  });
});

describe("trees", () => {
  it("keeps any name's bytes through JSON", () => {
    const names = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      fc.string({ unit: "binary" }).map((name) => Buffer.from(name)),
    );
    const check = (name: Buffer) => {
      expect(encodeName(JSON.parse(JSON.stringify(decodeName(name))))).toEqual(name);
    };
    fc.assert(fc.property(names, check), { numRuns: 1000 });
  });

  it("selects by glob, by folder and by literal name", () => {
    const { selects, enters } = selector({
      include: ["./src/", "app/[id]/page.js", "docs/**/*.md"],
      exclude: ["**/*.log"],
    });
    const paths = ["src/.a/b", "src/.a/b.log", "app/[id]/page.js", "docs/a/b.md", "docs/c", "x"];
    expect(paths.filter(selects)).toEqual(["src/.a/b", "app/[id]/page.js", "docs/a/b.md"]);
    expect(["app/[id]", "docs/a", "other"].filter(enters)).toEqual(["app/[id]", "docs/a"]);
  });

  it("trusts a hash only once the file's clock tick has passed", async () => {
    const root = scratch({ f: "1" });
    const hashes = new Hashes(root);
    const at = (ctimeMs) =>
      new Sighting("f", Object.assign(lstatSync(join(root, "f")), { ctimeMs }));
    const [racy, settled] = [at(Date.now() + 60_000.5), at(0.5)];
    const first = await hashes.read(racy);
    expect(hashes.known(racy)).toBeUndefined();
    writeFileSync(join(root, "f"), "2");
    const second = await hashes.read(settled);
    expect(second).not.toBe(first);
    expect(hashes.known(settled)).toBe(second);
  });

  it("finds after any edits what a scanner that remembers nothing finds", async () => {
    const path = fc.array(fc.constantFrom("a", "b", "skip"), { minLength: 1, maxLength: 3 });
    const edit = fc.tuple(fc.constantFrom("1", "2", "link", "dir", "remove", "move"), path, path);
    const part = { exclude: ["**/skip"] };
    const check = async (batches) => {
      const root = scratch({ "a/a": "1", "a/b/a": "2", "b/skip": "1" });
      const seasoned = await Scanner.start(root);
      const fresh = await Promise.all(batches.map(() => Scanner.start(root)));
      for (const [n, batch] of batches.entries()) {
        await seasoned.fingerprint(part);
        await seasoned.scan(part);
        for (const [what, from, to] of batch)
          applyEdit(what, join(root, ...from), join(root, ...to));
        expect((await seasoned.scan(part)).entries).toEqual((await fresh[n].scan(part)).entries);
      }
    };
    const batches = fc.array(fc.array(edit, { maxLength: 4 }), { minLength: 1, maxLength: 3 });
    await fc.assert(fc.asyncProperty(batches, check), { seed: 10, numRuns: 30 });
  });

  it("leaves out the largest files and the most crowded folder first", async () => {
    const root = scratch({ "junk/old": "1" });
    const scanner = await Scanner.start(root, { ...SNAPSHOT_LIMITS, entries: 3, totalBytes: 10 });
    writeTree(root, {
      "junk/old": "2",
      "junk/a": "",
      "junk/b": "",
      "src/work": "w",
      big: "0123456789",
    });
    const { entries, omitted } = await scanner.scan({});
    expect(omitted).toEqual(["big", "junk/b"]);
    expect(entries.map(({ path }) => path)).toEqual(["junk/a", "junk/old", "src/work"]);
  });

  it("filters a snapshot down to the empty one", async () => {
    const blobs = memoryBlobs();
    const hash = await storeSnapshot(blobs, [{ type: "dir", path: "docs/new" }]);
    expect(await storeEmptySnapshot(blobs)).toBe(EMPTY_SNAPSHOT);
    expect(await filterSnapshot(blobs, hash, ["docs"])).toBe(EMPTY_SNAPSHOT);
    expect(await filterSnapshot(blobs, hash, ["src"])).toBe(hash);
  });
});
