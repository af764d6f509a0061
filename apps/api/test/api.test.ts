import { onEachDatabase } from "@loopyard/store/testing";
import { describe } from "vitest";
import { accessSuite } from "./suites/access.ts";
import { archiveSuite } from "./suites/archives.ts";
import { auditSuite } from "./suites/audit.ts";
import { confinementSuite } from "./suites/confinement.ts";
import { grantSuite } from "./suites/grants.ts";
import { hiddenSuite } from "./suites/hidden.ts";
import { limitSuite } from "./suites/limits.ts";
import { observeSuite } from "./suites/observing.ts";
import { referenceSuite } from "./suites/reference.ts";
import { roleSuite } from "./suites/roles.ts";
import { runSuite } from "./suites/runs.ts";
import { sessionSuite } from "./suites/sessions.ts";
import { tokenSuite } from "./suites/tokens.ts";
import { traceSuite } from "./suites/traces.ts";
import { uploadSuite } from "./suites/uploads.ts";

// One file, since opening a database takes longer than most of these suites.
onEachDatabase("the API", (backend) => {
  describe("uploads", () => uploadSuite(backend));
  describe("runs", () => runSuite(backend));
  describe("traces", () => traceSuite(backend));
  describe("tokens", () => tokenSuite(backend));
  describe("sessions", () => sessionSuite(backend));
  describe("the audit log", () => auditSuite(backend));
  describe("grants", () => grantSuite(backend));
  describe("metrics and logs", () => observeSuite(backend));
  if (!backend.isMain) return;
  describe("access", () => accessSuite(backend));
  describe("roles", () => roleSuite(backend));
  describe("hidden parts", () => hiddenSuite(backend));
  describe("confinement", () => confinementSuite(backend));
  describe("bad archives", () => archiveSuite(backend));
  describe("limits", () => limitSuite(backend));
  describe("the reference", () => referenceSuite(backend));
});
