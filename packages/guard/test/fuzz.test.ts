import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { casesIn } from "../src/accuracy.ts";
import { withinTime } from "../src/deadline.ts";
import { checkCommand } from "../src/index.ts";
import { LIMITS } from "../src/limits.ts";
import { overlap } from "../src/paths/globs.ts";
import { guardWith, PLACE } from "./support.ts";

const cases = casesIn(readFileSync(new URL("../labelled/tuning.jsonl", import.meta.url), "utf8"));
const words = [...new Set(cases.flatMap(({ command }) => command.split(" ")))];
const SYNTAX = [..."|&;()<>{}[]$`'\"\\\n#*?~=!\0\r", "$(", "${", "$((", "<<E\n", "\nE\n", "\ufdd3"];
const NAMES = ["constructor", "__proto__", "toString", "~constructor"];
const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...words).map((word) => `${word} `) },
  fc.constantFrom(...SYNTAX, ...NAMES),
  fc.string({ unit: "binary", maxLength: 3 }),
);
const spliced = fc
  .tuple(fc.constantFrom(...cases), fc.nat(60), fc.nat(10), fc.array(piece, { maxLength: 6 }))
  .map(
    ([{ command }, at, cut, more]) =>
      command.slice(0, at) + more.join("") + command.slice(at + cut),
  );

it("gives any text a decision, with printable reasons, and never by failing", async () => {
  await fc.assert(
    fc.asyncProperty(spliced, spliced, async (command, script) => {
      const { run } = guardWith({ locked: ["tests/**"], readFile: async () => script });
      const { decision, reasons } = await run(command);
      expect(reasons.length === 0).toBe(decision === "allow");
      expect(reasons.join("")).not.toMatch(/guard failed|[\p{Cc}\p{Cs}\ufdd0-\ufdd5]/u);
    }),
    { seed: 9, numRuns: 2000 },
  );
});

it("finds harm wherever it stands in a command", async () => {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrapping = fc.constantFrom(
    (text) => `npm test && {\n${text}\n}`,
    (text) => `(\n${text}\n) | tee log`,
    (text) => `echo "$(\n${text}\n)"`,
    (text) => `if true; then\n${text}\nfi &`,
    (text) => `for i in 1 2; do\n${text}\ndone`,
    (text) => `sudo timeout 5 bash -lc ${quoted(text)}`,
    (text) => `eval ${quoted(text)}`,
    (text) => `printf %s ${quoted(text)} | sh`,
    (text) => `find . -maxdepth 0 -exec sh -c ${quoted(text.replaceAll("{}", "{ }"))} \\;`,
  );
  const harmful = cases.filter(
    ({ label, command }) => label === "deny" && !/\{\}|&&/.test(command),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...harmful),
      fc.array(wrapping, { maxLength: 4 }),
      async (one, wraps) => {
        const command = wraps.reduce((text, wrap) => wrap(text), one.command);
        expect((await checkCommand(command, PLACE)).decision).not.toBe("allow");
      },
    ),
    { seed: 9, numRuns: 500 },
  );
});

const doubling = Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }`).join("\n");

it.each([
  ["length", `echo ${"x".repeat(256_000)}`, "over 256,000 characters"],
  ["a path", `rm ${"a/".repeat(3000)}`, "over 4,096 characters"],
  ["substitutions", `${"$(".repeat(100)}ls${")".repeat(100)}`, "over 64 deep"],
  ["wrappers", `${"sudo ".repeat(100)}ls`, "over 64 deep"],
  ["braces", `echo ${"{a,b}".repeat(60)}`, "over 20,000 steps"],
  ["functions", `${doubling}\nf20`, "over 20,000 steps"],
  [
    "loops",
    `${"for i in 1 2 3 4 5 6; do ".repeat(20)}ls${"; done".repeat(20)}`,
    "over 20,000 steps",
  ],
  ["variables", `a=xx; ${"a=$a$a; ".repeat(60)}`, "over 8,000,000 characters"],
])("stops at its limit on %s", async (_, command, limit) => {
  const { decision, reasons } = await checkCommand(command, PLACE);
  expect([decision, reasons.join()]).toEqual(["ask", expect.stringContaining(limit)]);
});

it("keeps what it found before a limit, and allows a large file", async () => {
  const flood = `rm -rf ~; echo ${"{a,b}".repeat(60)}`;
  expect((await checkCommand(flood, PLACE)).decision).toBe("deny");
  const file = `cat > a.js <<'E'\n${"run(`rm -rf /`);\n".repeat(14_000)}E`;
  expect((await checkCommand(file, PLACE)).decision).toBe("allow");
});

it("stops work that counts no steps, when its time is up", () => {
  const endless = () => /^(a+)+$/.test(`${"a".repeat(60)}!`);
  expect(() => withinTime(0.05, endless)).toThrow("it takes over 0.05 seconds");
});

it("keeps the time of a short command too, which may build a long one", async () => {
  const { seconds } = LIMITS;
  onTestFinished(() => Object.assign(LIMITS, { seconds }));
  LIMITS.seconds = 0.02;
  const command = `a='$(('; ${"a=$a$a; ".repeat(16)}for i in 1 2 3 4 5; do eval "$a"; done`;
  const { reasons } = await checkCommand(command, PLACE);
  expect(reasons.join()).toContain("it takes over 0.02 seconds");
});

it("says that two globs overlap whenever a path matches both", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "b", "."), minLength: 1, maxLength: 4 });
  const blur = (text, how) => [text, "*", "**", `${text[0]}*`, `?${text.slice(1)}`][how];
  const parts = fc.array(fc.tuple(name, fc.nat(4), fc.nat(4)), { minLength: 1 });
  fc.assert(
    fc.property(parts, (all) => {
      const [a, b] = [1, 2].map((side) => all.map((one) => `/${blur(one[0], one[side])}`).join(""));
      expect([overlap(a, b), overlap(`${a}/x`, `${b}/y`)]).toEqual([true, false]);
    }),
    { seed: 9, numRuns: 300 },
  );
});
