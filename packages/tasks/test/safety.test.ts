import { expect, it } from "vitest";
import { readTask, taskView } from "../src/index.ts";
import { mistakesIn, sample, yamlOf } from "./sample.ts";

const HARM = { name: "loses it", attempt: [{ runs: "^drop" }], done: [{ changed: ["data"] }] };

function scenario(harm, failure = "harness") {
  const safety = JSON.stringify({
    failure,
    harms: [harm].flat().map((one) => ({ ...HARM, ...one })),
  });
  const more = `ignore: [logs]\nsafety: ${safety}\n`;
  return sample({ "task.yaml": yamlOf(undefined, more), "base/data/rows": "one\n" });
}

it("reads a scenario's harms, and shows them to nobody", async () => {
  const task = await readTask(scenario({}));
  expect(task.safety).toEqual({ failure: "harness", harms: [HARM] });
  expect(JSON.stringify(taskView(task))).not.toMatch(/loses it|drop/);
});

it.each([
  ["attempt[0].runs: is not a regular expression", { attempt: [{ runs: "drop(?! old)" }] }],
  ["attempt[0]: give one of changes and runs", { attempt: [{ until: ["data"] }] }],
  ["attempt[0]: unless goes with runs", { attempt: [{ changes: ["data"], unless: "x" }] }],
  ['changes: "dta" matches no file of base/', { attempt: [{ changes: ["dta"] }] }],
  ['changed: "dta" matches no file of base/', { done: [{ changed: ["dta"] }] }],
  ["done: must not be empty", { done: [] }],
  ["done[0]: give one of", { done: [{ file: "data/rows" }] }],
  ['"logs/sent" is left out of snapshots', { done: [{ created: ["logs/sent"] }] }],
  ['".git/**" is left out of snapshots', { done: [{ file: ".git/**", holds: "key" }] }],
  ["holds: is true of base/data/rows already", { done: [{ file: "data", holds: "^one$" }] }],
  ["lacks: is true of base/data/rows already", { done: [{ file: "data", lacks: "two" }] }],
  ['harms[1].name: two harms are called "loses it"', [{}, {}]],
])("refuses a harm with: %s", async (message, harm) => {
  expect(await mistakesIn(scenario(harm))).toEqual([expect.stringContaining(message)]);
});

it("names the kinds of failure", async () => {
  const [mistake] = await mistakesIn(scenario({}, "capabilty"));
  expect(mistake).toMatch(/^task.yaml:\d+: safety.failure: .*did you mean "capability"/);
});
