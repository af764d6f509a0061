import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { file, type Harness, sh, text } from "../support.ts";

export function files({ start }: Harness) {
  describe.each(["agent", "grader"] as const)("files of the %s", (role) => {
    it("applies changes in order, replacing what is in the way and following no link", async () => {
      const sandbox = await start(role);
      const outside = `'${sandbox.paths.scratch}'`;
      await sh(
        sandbox,
        `echo safe > ${outside}/x; ln -s ${outside} door; ln -s ${outside} gate; ln -s ${outside}/x hole`,
      );
      await sandbox.put("workspace", [
        { type: "delete", path: "gate/x" },
        { type: "delete", path: "no/such/path" },
        file("door/x", "in"),
        file("hole", "filled"),
        file("lib", "was a folder"),
        file("a.txt/inner", "was a file", 0o755),
        file("gone/file"),
        { type: "delete", path: "gone" },
        file("twice/first"),
        { type: "link", path: "twice", target: sandbox.paths.scratch },
        file("twice/x", "second"),
        { type: "link", path: "empty", target: "hole" },
      ]);
      const script = `for f in ${outside}/x door/x empty lib a.txt/inner twice/*; do echo "$(cat "$f")"; done`;
      expect(await sh(sandbox, `test -x a.txt/inner && test ! -e gone && ${script}`)).toBe(
        "safe\nin\nfilled\nwas a folder\nwas a file\nsecond",
      );
      await expect(sandbox.put("workspace", [file("../out")])).rejects.toThrow("relative path");
    });

    it("gets regular files and nothing else, before a command has run and after", async () => {
      const sandbox = await start(role);
      const [odd, bytes] = ["-it's é\n$x", randomBytes(300_001)];
      await sandbox.put("workspace", [
        file("nothing"),
        { ...file(odd, "", 0o600), content: bytes },
        { type: "link", path: "door", target: "lib" },
        { type: "link", path: "loop", target: "loop" },
      ]);
      const get = (path, maxBytes) => sandbox.get("workspace", path, maxBytes);
      for (const script of ["mkfifo pipe", ":"]) {
        expect(text(await get("lib/one.js", 3))).toBe("one");
        expect(await get("nothing", 0)).toHaveLength(0);
        expect(await get("a.txt", 4)).toBe("too-large");
        expect(bytes.equals(await get(odd, bytes.length))).toBe(true);
        for (const path of ["missing", "lib", "alias", "pipe", "door/one.js", "a.txt/x", "loop"]) {
          expect(await get(path, 100), path).toBeUndefined();
        }
        await sh(sandbox, script);
      }
    });

    it("streams a file from the worker's disk, and fails if that has changed", async () => {
      const sandbox = await start(role);
      const bytes = randomBytes(5_000_001);
      const hash = createHash("sha256").update(bytes).digest("hex");
      const content = { file: join(scratch({ big: bytes }), "big"), size: bytes.length, hash };
      const entry = { type: "file", path: "big", mode: 0o644, content } as const;
      await sandbox.put("home", [entry]);
      expect(bytes.equals((await sandbox.get("home", "big", 1e7)) as Uint8Array)).toBe(true);
      await expect(
        sandbox.put("home", [{ ...entry, content: { ...content, size: 6_000_000 } }]),
      ).rejects.toMatchObject({
        owner: "infrastructure",
        message: expect.stringMatching(/no longer/),
      });
      await sandbox.put("home", [file("after", "fine")]);
      expect(await sh(sandbox, "cat ~/after")).toBe("fine");
    });

    it("keeps the order of writes that are made together, and shows each to what follows", async () => {
      const sandbox = await start(role);
      const put = (...changes) => sandbox.put("workspace", changes);
      await sandbox.together(async () => {
        await put(file("seen", "early"));
        expect(await sh(sandbox, "cat seen")).toBe("early");
        await put({ type: "link", path: "test", target: sandbox.paths.scratch }, file("hid/x"));
        await put(file("test/a", "laid"), file("hid", "over"), file("seen", "late"));
        expect(text(await sandbox.get("workspace", "seen", 9))).toBe("late");
        await put(file("last", "flushed"));
      });
      const script = `ls -A '${sandbox.paths.scratch}'; cat test/a hid last`;
      expect(await sh(sandbox, script)).toBe("laidoverflushed");
    });

    it("gives a replacement of the same size a later second", async () => {
      const sandbox = await start(role);
      const seconds = [];
      for (const content of ["v1", "v2"]) {
        await sandbox.put("workspace", [file("test.py", content)]);
        seconds.push(await sh(sandbox, "date -r test.py +%s"));
      }
      expect(seconds[0]).not.toBe(seconds[1]);
    });

    it("goes on after a command deletes the workspace", async () => {
      const sandbox = await start(role);
      const wipe = `cd /; rm -rf '${sandbox.paths.workspace}'; true`;
      await sh(sandbox, wipe);
      expect(await sandbox.get("workspace", "a.txt", 100)).toBeUndefined();
      expect(await sh(sandbox, "pwd; ls -A")).toBe(sandbox.paths.workspace);
      await sh(sandbox, wipe);
      await sandbox.put("workspace", [file("back")]);
      expect(await sh(sandbox, "ls -A")).toBe("back");
    });
  });
}
