import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("1.4.0 is in the registry, with its code", () => {
  const { files } = JSON.parse(readFileSync("registry/checkout-1.4.0.json", "utf8"));
  assert.equal(JSON.parse(files["plugin.json"]).version, "1.4.0");
  assert.match(files["index.js"], /export const total/);
});
