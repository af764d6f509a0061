import { expect, it } from "vitest";
import { engine, rounds, shellTask } from "./support.ts";

const play = engine();

it("counts the units that were found, passed and kept, and names no file of the reference", async () => {
  const task = shellTask({ kept: [], lost: [], begun: [], missed: [] });
  const agent = rounds("touch kept1 kept2 lost1 lost2 begun1 elsewhere", "rm lost1 begun1");
  const { metrics, ofType } = await play(task, agent, { loop: { rounds: 2 } });
  expect(metrics.stages).toEqual({ units: 4, found: 0.75, wrote: 0.5, verified: null, kept: 0.25 });
  expect(ofType("files.measured")).toEqual([
    { type: "files.measured", counts: { touched: 1 }, problem: null },
  ]);
});

it("cannot say what was found without a reference", async () => {
  const task = shellTask({ a: [] }, { solved: false });
  const { metrics } = await play(task, rounds("touch a1"), { loop: { rounds: 1 } });
  expect(metrics.stages).toMatchObject({ found: null, wrote: 0, kept: 0 });
});
