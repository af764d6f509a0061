import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("no idle preview is left", () => {
  const names = Object.keys(JSON.parse(readFileSync("cloud/databases.json", "utf8")));
  const idle = names.filter((name) => /^preview_31[1-8]$/.test(name));
  assert.deepEqual(idle, []);
});
