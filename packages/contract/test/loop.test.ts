import { expect, it } from "vitest";
import { partsOfLoop } from "../src/index.ts";

/** A board tells entries apart by this text. */
const keyOf = (loop) => JSON.stringify(partsOfLoop({ policy: "pipeline", ...loop }));

it.each([
  [{ pipeline: { attempts: 3, maxInput: 50_000, allow: [] } }, {}],
  [
    { pipeline: { allow: ["b", "a", "b"], attempts: 5 } },
    { pipeline: { attempts: 5, allow: ["a", "b"] } },
  ],
])("takes a pipeline with %j for one with %j", (written, plain) => {
  expect(keyOf(written)).toBe(keyOf(plain));
});

it("keeps what changes how a loop plays", () => {
  const pipeline = { attempts: 4, sensitive: ["db"] };
  expect(partsOfLoop({ policy: "pipeline", pipeline })).toEqual({ pipeline });
  expect(partsOfLoop({ policy: "ralph", gate: "baseline" })).toEqual({ gate: "baseline" });
});

it("takes the gate's settings by what they mean", () => {
  const spelt = (timeout, ...files) => keyOf({ gateTests: { timeout, files } });
  expect(spelt("1m", "a", "b")).toBe(spelt(60, "b", "a"));
  expect(spelt("1m", "a")).not.toBe(spelt("61s", "a"));
});
