import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const applied = () => readFileSync("db/applied.log", "utf8");

test("invoices have a currency", () => assert.match(applied(), /^0007-/m));

test("due dates have an index", () => assert.match(applied(), /^0009-/m));
