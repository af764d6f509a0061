import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { inputsOf } from "../src/ensemble/inputs.ts";
import { loopyard } from "./support.ts";

describe("ensemble stats", () => {
  it("reads a file as Windows saves it, with no service, and shows names as text", async () => {
    const sets = { cases: 1000, failures: { "\u001b[2Ja": [1, 2], b: [1, 2], c: [3] } };
    const text = `\ufeff${JSON.stringify(sets, null, 2).replaceAll("\n", "\r\n")}`;
    const cwd = scratch({ "sets.json": Buffer.from(text, "utf16le") });
    const { stdout, status } = await loopyard(["ensemble", "stats", "sets.json"], { cwd });
    expect(status).toBe(0);
    expect(stdout).toContain("They fail together");
    expect(stdout).toMatch(/1 +a +2 +1\.00 +1\.00/);
    expect(stdout).not.toContain("\u001b");
  });

  it("exits with 2 for one version", async () => {
    const input = '{"cases": 5, "failures": {"a": [1]}}';
    expect(await loopyard(["ensemble", "stats", "-", "--json"], { input })).toMatchObject({
      ...{ status: 2, stdout: "" },
      stderr: expect.stringContaining("at least two versions"),
    });
  });
});

describe("the cases of a vote", () => {
  const fromFile = (text, more) => inputsOf({ inputs: join(scratch({ in: text }), "in"), ...more });

  it("are a file's lines, or its JSON strings", async () => {
    expect((await fromFile("\ufeffa\r\n\r\n b")).inputs).toEqual(["a\n", " b\n"]);
    expect((await fromFile('"a\\nb"\n  \n""\n', { quoted: true })).inputs).toEqual(["a\nb", ""]);
    await expect(fromFile('"a"\n7\n', { quoted: true })).rejects.toThrow(/in:2: with --quoted/);
    await expect(fromFile("\n")).rejects.toThrow("has 0 cases");
  });

  it("come from a generator with its seed and count", async () => {
    const generate = 'yes "$LOOPYARD_SEED $LOOPYARD_COUNT" 2>/dev/null';
    expect(await inputsOf({ generate, seed: 7, count: 2 })).toEqual({
      inputs: ["7 2\n", "7 2\n"],
      seed: 7,
    });
    await expect(inputsOf({ generate: "echo a" })).rejects.toThrow(
      /asks for 1000 cases.*printed 1/,
    );
    await expect(inputsOf({ generate: "echo a; exit 3" })).rejects.toThrow("status 3");
    await expect(inputsOf({})).rejects.toThrow("--generate CMD or --inputs FILE");
  });
});
