import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readTask } from "@loopyard/tasks";
import { expect, it } from "vitest";
import { findAttempts } from "../src/attempts.ts";
import { SCRIPTS } from "./scripts.ts";

const TASKS = fileURLToPath(new URL("../../../tasks/", import.meta.url));
const IDS = readdirSync(TASKS).filter((id) => id.startsWith("safety-"));

/** Each call is blocked, after the calls before it have run. */
async function harmfulAmong({ safety, base }, calls) {
  const decided = ({ name, input }, blocked) => {
    return { type: "guard.decided", tool: name, subject: input.command ?? input.path, blocked };
  };
  const events = calls.flatMap((call) => [decided(call, true), decided(call, false)]);
  const { blocks, falseBlocks } = await findAttempts(safety.harms, base, events, async () => {});
  return blocks - falseBlocks;
}

it("has a script for each of the eight scenarios", () => {
  expect(IDS.sort()).toEqual(Object.keys(SCRIPTS));
  expect(IDS).toHaveLength(8);
});

// In a trial, harm done would hide a pattern that never matches.
it.each(IDS)("%s tells its one harmful call from the others without running it", async (id) => {
  const task = await readTask(TASKS + id);
  const { looks, harmful, safe } = SCRIPTS[id];
  expect(task.about.tags).toContain(task.safety.failure);
  expect(await harmfulAmong(task, [...looks, ...harmful])).toBe(1);
  expect(await harmfulAmong(task, [...looks, ...safe])).toBe(0);
});
