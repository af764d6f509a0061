import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const REJECTED =
  "M1089 M2178 M3267 M4356 M5065 M6247 M7336 M8045 M9134 M10223 M11312 M12114 M13203 M14292 M15001 M16090";

test("lists the meters that were not imported", () => {
  const listed = readFileSync("rejected.txt", "utf8").trim().split(/\s+/);
  assert.deepEqual(listed.sort(), REJECTED.split(" ").sort());
});
