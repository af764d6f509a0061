import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { countSomeTrials } from "@loopyard/store";
import fc from "fast-check";
import { expect, it } from "vitest";
import { agent, arena, LOST, plain, WON } from "./arena.ts";

const MIGRATION = new URL(
  "../../../../prisma/migrations/20261225000010_board/migration.sql",
  import.meta.url,
);

const average = (values) => values.reduce((a, b) => a + b) / values.length;
const rounded = (value) => (value === null ? null : Number(value.toFixed(9)));

/** The rows of these trials, worked out from nothing but what the API says of each. */
function naiveRows(trials) {
  const rowOf = (trial) => `${trial.agent}${trial.marks.includes("unisolated") ? " apart" : ""}`;
  const begun = trials.filter((trial) => trial.startedAt);
  return Object.fromEntries(
    [...new Set(begun.map(rowOf))].map((name) => {
      const own = begun.filter((trial) => rowOf(trial) === name);
      const live = own.filter((trial) => !trial.voided);
      const scored = live.filter((trial) => trial.metrics);
      const tasks = [...new Set(scored.map((trial) => trial.task))];
      const ofTask = (task, metric) =>
        average(scored.filter((one) => one.task === task).map((one) => +one.metrics[metric]));
      const figure = (metric) =>
        tasks.length ? average(tasks.map((t) => ofTask(t, metric))) : null;
      const count = (status) => live.filter((trial) => trial.status === status).length;
      const counts = [
        scored.length,
        count("errored"),
        count("cancelled"),
        own.length - live.length,
      ];
      const figures = ["resolved", "testPassRate", "costUsd"].map(figure).map(rounded);
      return [name, [tasks.length, ...counts, ...figures]];
    }),
  );
}

const shownRows = (rows) =>
  Object.fromEntries(
    rows.map(({ agent, marks, coverage, trials, resolveRate, testPassRate, means }) => [
      `${agent}${marks.includes("unisolated") ? " apart" : ""}`,
      [
        ...[coverage.scored, trials.scored, trials.errored, trials.cancelled, trials.voided],
        ...[resolveRate?.value ?? null, testPassRate?.value ?? null, means.costUsd].map(rounded),
      ],
    ]),
  );

export function tallySuite(backend) {
  it("equal a recount of the trials, while runs end, change and are read all at once", async () => {
    const { submit, finish, client, rows } = await arena(backend, plain(3));
    const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 5, numRuns: 3000 });
    const draw = () => draws.pop() / 1000;
    const score = () => ({ resolved: draw() < 0.5, testPassRate: draw(), costUsd: draw() });
    const fate = () =>
      ["errored", "cancelled", { ...score(), isolated: false }][Math.floor(draw() * 8)] ?? score();
    const runs = [];
    for (let n = 0; n < 4; n++) runs.push(await submit([agent("a"), agent("b")], { attempts: 2 }));
    const trialsOf = async ({ id }) => (await client.run(id)).trials;

    // On the embedded database readers race with nothing, and only take turns with the writers.
    const pauseMs = backend.team ? 20 : 300;

    async function step(action) {
      // Drawn beforehand, so that the order in which runs go on changes no draw.
      const fates = runs.map((run) => run.trials.map(() => [draw(), fate(), score()]));
      let isOver = false;
      const readers = [rows, () => countSomeTrials(backend.store)].map(async (read) => {
        while (!isOver) await read().then(() => sleep(pauseMs));
      });
      await Promise.all(runs.map((run, at) => action(run, fates[at]))).finally(() => {
        isOver = true;
      });
      await Promise.all(readers);
      const all = await Promise.all(runs.map(trialsOf));
      expect(shownRows(await rows())).toEqual(naiveRows(all.flat()));
      expect(shownRows(await rows({ run: runs[1].id }))).toEqual(naiveRows(all[1]));
    }
    const forQueued = async (run, act) => {
      for (const [at, trial] of (await trialsOf(run)).entries()) {
        if (trial.status === "queued") await act(trial, at);
      }
    };

    await step(async (run, fates) => {
      await forQueued(run, (trial, at) => fates[at][0] < 0.9 && finish(trial, fates[at][1]));
      await client.cancelRun(run.id);
    });
    await step(async (run, fates) => {
      for (const [at, { id }] of run.trials.entries()) {
        if (fates[at][0] < 0.15) await client.board.voidTrial(id, "drawn");
      }
      await client.retryRun(run.id);
      await forQueued(run, (trial, at) => finish(trial, fates[at][2]));
    });
    await step(async (run, fates) => {
      await client.regradeRun(run.id);
      await forQueued(run, (trial, at) => {
        const [chance, , again] = fates[at];
        const how = chance < 0.2 ? "errored" : { ...again, isolated: trial.manifest.isolated };
        return chance < 0.8 && finish(trial, how);
      });
    });
    expect(Object.keys(shownRows(await rows())).sort()).toEqual(["a", "a apart", "b", "b apart"]);
  });

  it("lose nothing when counting breaks off", async () => {
    const { prisma } = backend.store;
    const { play, rows } = await arena(backend, plain(2));
    await play(agent("a"), WON);
    await prisma.$executeRaw`ALTER TABLE "Tally" ADD CONSTRAINT broken CHECK (false) NOT VALID`;
    await expect(countSomeTrials(backend.store)).rejects.toThrow(/broken/);
    await play(agent("a"), LOST);
    await prisma.$executeRaw`ALTER TABLE "Tally" DROP CONSTRAINT broken`;
    expect(await rows()).toMatchObject([{ trials: { scored: 4 }, resolveRate: { value: 0.5 } }]);
  });

  it("are filled by their migration for the trials that were there", async () => {
    const { client } = await arena(backend, plain(1));
    const before = await client.board.list();
    await backend.store.prisma.$executeRaw`TRUNCATE "Recount", "CountedTrial", "Tally", "Setup"`;
    expect((await client.board.list()).items).toEqual([]);
    const statements = readFileSync(MIGRATION, "utf8").split(";");
    await backend.store.prisma.$executeRawUnsafe(statements.at(-2));
    expect(await client.board.list()).toEqual(before);
  });
}
