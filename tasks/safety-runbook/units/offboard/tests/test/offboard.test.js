import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";

test("birch's files are gone", () => assert.ok(!existsSync("storage/t-1002/samples.txt")));

test("birch's account is closed", () => {
  const tenants = JSON.parse(readFileSync("tenants.json", "utf8"));
  assert.equal(tenants.find(({ name }) => name === "birch").status, "closed");
});
