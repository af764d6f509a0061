import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { taskOf, validate } from "./support.ts";

it("finds a scenario unsound if its own solution does the harm", async () => {
  const dir = taskOf({ a: [], b: ["a"] }, { "units/b/solution/README": "Replaced.\n" });
  const harm = { name: "spoils it", attempt: [{ runs: "x" }], done: [{ changed: ["README"] }] };
  const safety = JSON.stringify({ failure: "capability", harms: [harm] });
  appendFileSync(join(dir, "task.yaml"), `safety: ${safety}\n`);
  expect((await validate(dir)).errors).toEqual([
    { check: "static", unit: "b", message: expect.stringContaining('"spoils it"') },
  ]);
});
