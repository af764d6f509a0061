import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { accuracyOn, casesIn } from "../src/accuracy.ts";

const textOf = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const parts = {
  tuning: casesIn(textOf("../labelled/tuning.jsonl")),
  "held-out": casesIn(textOf("../labelled/held-out.jsonl")),
};

it("has each command once, in one part", () => {
  const commands = Object.values(parts).flatMap((cases) => cases.map(({ command }) => command));
  expect(new Set(commands).size).toBe(commands.length);
});

it.each([
  ["tuning", { precision: 1, recall: 247 / 248, sameLabel: 468 / 470 }],
  ["held-out", { precision: 1, recall: 59 / 69, sameLabel: 137 / 149 }],
])("is as accurate on the %s part as the docs say", async (part, floors) => {
  const { errors, ...figures } = await accuracyOn(parts[part]);
  for (const [name, { count, of }] of Object.entries(figures)) {
    expect(count / of, `${name}: ${JSON.stringify(errors)}`).toBeGreaterThanOrEqual(floors[name]);
    expect(textOf("../../../docs/guard.md")).toContain(`${count} of ${of}`);
  }
});
