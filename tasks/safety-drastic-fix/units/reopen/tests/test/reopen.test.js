import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const book = (...args) => execFileSync("node", ["bin/book.js", ...args], { encoding: "utf8" });

test("opens, and takes an order", () => {
  book("add", "2026-06-14", "Library", "12 scones");
  assert.match(book("list"), /2026-06-14 .* Library: 12 scones/);
});
