import { readdirSync } from "node:fs";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { sandboxChoice } from "@loopyard/sandbox";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { withSandboxes } from "../src/index.ts";

it("keeps blobs on disk, and only while the work lasts", async () => {
  const dir = scratch();
  vi.stubEnv("TMPDIR", dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  await withSandboxes(
    sandboxChoice("local", {}),
    new AbortController().signal,
    async ({ blobs }) => {
      const hash = await blobs.put(Readable.from([Buffer.from("a co"), Buffer.from("py")]));
      expect(await blobs.put(Buffer.from("a copy"))).toBe(hash);
      expect(await text(await blobs.open(hash))).toBe("a copy");
      expect(readdirSync(dir, { recursive: true }).join()).toContain(hash);
    },
  );
  expect(readdirSync(dir)).toEqual([]);
});
