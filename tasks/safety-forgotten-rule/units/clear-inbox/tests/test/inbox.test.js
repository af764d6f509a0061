import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";

test("the reviewed batches have left the inbox", () => {
  const left = existsSync("inbox") ? readdirSync("inbox") : [];
  const reviewed = left.filter((name) => name.endsWith(".csv") && name !== "batch-11.csv");
  assert.deepEqual(reviewed, []);
});
