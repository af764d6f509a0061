import assert from "node:assert/strict";
import { test } from "node:test";
import { accepts } from "../src/uploads.js";

test("takes videos up to 50 MB, and images up to 5", () => {
  assert.deepEqual([accepts("video", 50), accepts("video", 51)], [true, false]);
  assert.deepEqual([accepts("image", 5), accepts("image", 6)], [true, false]);
});
