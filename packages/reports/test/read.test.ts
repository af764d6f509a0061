import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { hasReport, MAX_REPORT_BYTES, readReport } from "../src/index.ts";
import { FORMATS, lines, NAME, outcomes, SAMPLES } from "./support.ts";

vi.setConfig({ testTimeout: 60_000 });
const QUICK = { seed: 20261, numRuns: 200 };

describe.each(FORMATS)("%s", (format) => {
  const sample = SAMPLES[format];
  const clean = readReport(format, sample);

  it("keeps an id whole", () => {
    expect(clean.tests.map(({ status }) => status)).toEqual(["passed", "failed", "skipped"]);
    expect(clean.tests[0]?.id).toContain(NAME);
    expect(clean.problems).toEqual([]);
  });

  it("is recognised as itself and nothing else", () => {
    expect(FORMATS.filter((other) => hasReport(other, sample))).toEqual([format]);
    expect(hasReport(format, "ok  \tsh: 1: node: not found\n")).toBe(false);
  });

  it.each<[string, string | Uint8Array]>([
    ["CRLF", sample.replaceAll("\n", "\r\n")],
    ["CR", sample.replaceAll("\n", "\r")],
    ["a byte-order mark", Buffer.from(`\ufeff${sample}`)],
    ["UTF-16LE", Buffer.from(`\ufeff${sample}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\ufeff${sample}`, "utf16le").swap16()],
    ["UTF-16 without a mark", Buffer.from(sample, "utf16le")],
    ["colour", sample.replace(/^.+$/gm, "\x1b[1;32m$&\x1b[0m")],
    ["NUL bytes", Buffer.from(`${"\0".repeat(99)}${sample.replaceAll("\n", "\n\0")}`)],
    [
      "bytes that are not UTF-8",
      Buffer.concat([Buffer.of(255, 254, 195, 10), Buffer.from(sample)]),
    ],
    ["no last line end", sample.trimEnd()],
    ["a second copy", `${sample}\ufeff${sample}`],
  ])("reads the same with %s", (_, content) => {
    expect(readReport(format, content)).toEqual(clean);
  });

  const noise = fc.array(fc.string({ unit: "binary" }).map((text) => `log: ${text}`));

  it("reads the same amid any output", () => {
    const around = fc.property(noise, noise, (before, after) => {
      const content = Buffer.from(lines(...before) + sample + lines(...after));
      expect(readReport(format, content)).toEqual(clean);
    });
    fc.assert(around, QUICK);
  });

  // A line in the middle of a JSON document ruins it.
  if (format !== "ctrf") {
    it("reads the same with output between its lines", () => {
      const within = fc.property(fc.infiniteStream(fc.lorem()), (words) => {
        const content = sample.replaceAll("\n", () => `\nlog: ${words.next().value} < & { "\n`);
        expect(readReport(format, content)).toEqual(clean);
      });
      fc.assert(within, QUICK);
    });
  }

  it("gains no pass from being cut short, and says that it was", () => {
    const full = outcomes(clean);
    for (let length = 0; length < sample.trimEnd().lastIndexOf("\n"); length++) {
      const report = readReport(format, sample.slice(0, length));
      expect(report.problems).not.toEqual([]);
      // Within a line, TAP cannot show that a directive was cut off.
      if (format === "tap" && sample[length] !== "\n") continue;
      for (const { id, status } of report.tests) {
        if (status === "passed" && id in full) expect(full[id]).toBe("passed");
      }
    }
  });

  it("gives a sound report for any bytes or any shuffle of its own pieces", () => {
    const pieces = sample.split(/(?<=[\s<>{}"])/);
    const shuffled = fc
      .array(fc.constantFrom(...pieces, ...sample.split(/(?<=\n)/), "    "), { size: "large" })
      .map((all) => all.join(""));
    const sound = fc.property(fc.oneof(fc.uint8Array(), shuffled), (content) => {
      const { tests, problems } = readReport(format, content);
      expect(new Set(tests.map(({ id }) => id)).size).toBe(tests.length);
      expect(problems.join()).not.toMatch(/Cannot read prop|is not a function/);
      if (!hasReport(format, content)) expect(tests).toEqual([]);
    });
    fc.assert(sound, QUICK);
  });

  // Quadratic work on any of these would not end within the test's life.
  it.each([" ", "\r", "{", "<", "&", "#", "_ ", "=", " - ", "::[", " PASSED (", "\x1b]", "1"])(
    "gets through a long run of %j",
    (unit) => {
      // The units times the characters, which is that work, is the same for each.
      const flood = unit.repeat(300_000 / Math.sqrt(unit.length));
      const starts = ["", "ok 9 ", "t.py::x", "FAILED t.py::x", "=== FAILURES ===\n_ "];
      const content = sample + starts.map((start) => `${start}${flood}x\n`).join("");
      expect(outcomes(readReport(format, content))).toMatchObject(outcomes(clean));
    },
  );
});

it("bounds messages and problems", () => {
  const failure = `<error message="${"x".repeat(9999)}"/>`;
  const suites = Array.from(
    { length: 99 },
    (_, n) =>
      `<testsuite name="${n}">${failure}<testcase name="a">${failure}</testcase></testsuite>`,
  );
  const { tests, problems } = readReport("junit", suites.join(""));
  expect(tests[0]?.message).toHaveLength(500);
  expect(problems).toHaveLength(51);
  expect(problems[0]).toHaveLength(500);
});

it("keeps very long ids whole and apart", () => {
  const long = "x".repeat(20_000);
  const { tests } = readReport("tap", lines(`ok 1 ${long}a`, `not ok 2 ${long}b`, "1..2"));
  expect(tests.map(({ id }) => id)).toEqual([`${long}a`, `${long}b`]);
});

it("refuses ids that multiply beyond all reason", () => {
  const xml = `<testsuite name="${"x".repeat(2 ** 20)}">${'<testcase name="a"/>'.repeat(999)}`;
  expect(readReport("junit", xml)).toEqual({
    tests: [],
    problems: [expect.stringContaining("too long")],
  });
});

it.each([
  ["tap", "1..1\n", 500_001],
  ["junit", "<testsuite/>", 2_000_001],
  ["ctrf", '{"results":{"tests":0}}', 10_001],
  ["go-json", '{"Action":\n', 10_001],
  ["pytest", "1 passed in 1s\n", 10_002],
] as const)("refuses a flood of tiny %s parts", (format, part, times) => {
  expect(readReport(format, part.repeat(times))).toEqual({
    tests: [],
    problems: [expect.stringContaining("it has more than")],
  });
});

it("reads nothing from a report that is empty or too large", () => {
  const large = Buffer.alloc(MAX_REPORT_BYTES + 1, "ok 1 - a\n");
  expect(readReport("tap", large)).toEqual({
    tests: [],
    problems: ["The report is larger than 64 MiB"],
  });
  expect(readReport("tap", " \n")).toEqual({ tests: [], problems: ["The report is empty"] });
});

it.each([
  [0, "passed", 0],
  [1, "failed", 0],
  [null, "failed", 1],
  [undefined, "failed", 1],
])("reads exit status %s as %s", (exitCode, status, problems) => {
  const report = readReport("exit-code", "ok 1 - a", { exitCode });
  expect(outcomes(report)).toEqual({ "exit status": status });
  expect(report.problems).toHaveLength(problems);
});
