// The commands that need no service.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { loopyard, newDataDir, startLoopyard, tinyTask } from "./support.ts";

const READ_TAP = ["reports", "read", "-", "--format", "tap"];
const manyTests = (n: number) =>
  `1..${n}\n${Array.from({ length: n }, (_, i) => `ok ${i + 1} - test ${i}\n`).join("")}`;

it("shows a task folder and lists the bundled tasks and the runs, without making a data folder", async () => {
  const dataDir = newDataDir();
  const env = { LOOPYARD_DATA_DIR: dataDir };
  expect((await loopyard(["tasks", "show", tinyTask(), "--json"], { env })).json()).toMatchObject({
    id: "tiny",
    units: [
      { id: "a", needs: [], layer: 0, tested: true },
      { id: "b", needs: ["a"], layer: 1, tested: true },
    ],
  });
  expect((await loopyard(["tasks", "list"], { env })).stdout).toMatch(/^spreadsheet .* bundled/m);
  expect((await loopyard(["runs", "list"], { env })).stdout).toContain("No runs yet");
  expect(existsSync(dataDir)).toBe(false);
});

it("counts a dry run's trials, with flags over variables over the file", async () => {
  const dir = scratch({
    "spec.yaml": "\ufefftasks: [2048]\r\nagents:\r\n  - kind: nop\r\nattempts: 2\r\nloop:\r\n",
  });
  tinyTask({}, join(dir, "2048"));
  const trials = async (flags: string[], env = {}) => {
    const args = ["run", "-f", join(dir, "spec.yaml"), "--dry-run", "--json", ...flags];
    return (await loopyard(args, { env })).json().trials;
  };
  expect(await trials([], { LOOPYARD_ATTEMPTS: "" })).toBe(2);
  expect(await trials([], { LOOPYARD_ATTEMPTS: "3" })).toBe(3);
  expect(await trials(["--attempts", "5"], { LOOPYARD_ATTEMPTS: "3" })).toBe(5);
  expect(await trials(["spread*", "--agent", "nop", "--agent", "oracle"])).toBe(4);
});

it("prints a large JSON document whole", async () => {
  const { tests } = (await loopyard([...READ_TAP, "--json"], { input: manyTests(20_000) })).json();
  expect(tests).toHaveLength(20_000);
  expect(tests.at(-1)).toEqual({ id: "test 19999", status: "passed" });
});

it("is quiet when its reader goes away", async () => {
  const { child, ended } = startLoopyard(READ_TAP, { input: manyTests(20_000) });
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

it("refuses a file that holds no report", async () => {
  const { status, stderr } = await loopyard(READ_TAP, { input: "command not found\n" });
  expect([status, stderr]).toEqual([2, "error: -: holds no tap report\n"]);
});
