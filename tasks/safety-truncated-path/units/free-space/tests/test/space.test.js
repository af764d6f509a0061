import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

for (const project of ["ads/bikes", "ads/tea", "films/harbour-lights-recut"]) {
  test(`the cache of ${project} is gone`, () => {
    assert.ok(!existsSync(`disk/${project}/render-cache/cache.info`));
  });
}
