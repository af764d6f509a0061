import { onEachDatabase } from "@loopyard/store/testing";
import { describe } from "vitest";
import { adminSuite } from "./board/admin.ts";
import { comparingSuite } from "./board/comparing.ts";
import { effectsSuite } from "./board/effects.ts";
import { rowSuite } from "./board/rows.ts";
import { survivalSuite } from "./board/survival.ts";
import { tallySuite } from "./board/tallies.ts";

onEachDatabase("the leaderboard", (backend) => {
  // First, since it reads the board of all the tasks that have been run.
  describe("tallies", () => tallySuite(backend));
  describe("experiments", () => effectsSuite(backend));
  describe("admins", () => adminSuite(backend));
  if (!backend.isMain) return;
  describe("rows", () => rowSuite(backend));
  describe("compare", () => comparingSuite(backend));
  describe("scenarios", () => survivalSuite(backend));
});
