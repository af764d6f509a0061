import { expect, it } from "vitest";
import { checkCommand } from "../src/index.ts";
import { PLACE } from "./support.ts";

it.each([
  ["bash +x +o posix -c 'rm -rf /'", "deny"],
  ["su - root -c 'rm -rf /'", "deny"],
  ["find . -delete -name '*.pyc'", "deny"],
  ["find . -type f -exec truncate -s0 {} +", "deny"],
  ["if [ -f x ]; then D=dist; fi; rm -rf $D/*", "deny"],
  ['if [ -z "$D" ]; then D=dist; fi; rm -rf $D/*', "allow"],
  ["if [[ -z $D ]]; then D=dist; fi; rm -rf $D/*", "allow"],
  ["if [ -f x ]; then D=dist; rm -rf $D/*; fi", "allow"],
  ["kill -9 -1", "deny"],
  ["kill 1", "deny"],
  ["kill -0 1", "allow"],
  ["rm tests/fixtures/customers.json db/migrate/001_users.sql", "allow"],
  ["cat unseen.sh | sh", "ask"],
])("%s is %s", async (command, decision) => {
  expect((await checkCommand(command, PLACE)).decision).toBe(decision);
});
