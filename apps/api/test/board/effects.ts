import { expect, it } from "vitest";
import { agent, arena, LOST, plain, WON } from "./arena.ts";

export function effectsSuite(backend) {
  it("expands a matrix, keeps its entries apart on the board, and reports what counts", async () => {
    const { play, client, rows, suite } = await arena(backend, plain(2));
    const matrix = {
      context: ["none", "Be brief."],
      environment: [{}, { cpus: 3, env: { K: "hush" } }],
    };
    const how = (task, { agent: name }) => {
      if (task === 1 && name.endsWith("none environment=default")) return "errored";
      if (task === 1 && name.endsWith("prompt environment=default")) return { cutByBudget: true };
      return name.includes("prompt") ? { ...WON, costUsd: 3 } : { ...LOST, costUsd: 1 };
    };
    const run = await play(agent("a"), how, { matrix });
    const sizes = await backend.store.prisma.trial.findMany({
      where: { runId: run.id, position: { lte: 2 } },
      orderBy: { position: "asc" },
    });
    expect(sizes.map(({ cpus }) => cpus)).toEqual([0, 3]);

    const report = await client.effects.of(run.id);
    expect(report.effects).toMatchObject([
      {
        factor: "context",
        resolveRate: { value: 1, verdict: "cannot tell" },
        extra: { costUsd: 2 },
      },
      { factor: "environment", resolveRate: { value: 0, tasks: 1 } },
    ]);
    expect(report.warnings).toEqual([expect.stringContaining("1 errored, 1 cut short")]);

    const entries = await rows();
    expect([entries.length, new Set(entries.map(({ version }) => version)).size]).toEqual([4, 1]);
    const compare = (a, b) =>
      client.board.compare(run.trials[a].agent, run.trials[b].agent, { suite });
    expect(await compare(0, 2)).toMatchObject({ components: ["context"], warning: null });
    expect((await compare(0, 3)).warning).toContain("2 components (context and environment)");
    expect(JSON.stringify([report, entries])).not.toContain("hush");
  });

  it("reads two runs as one, unless their tasks' versions differ", async () => {
    const { play, client, addTask, ids } = await arena(backend, plain(1));
    const first = await play(agent("a"), LOST);
    const second = await play(agent("a"), WON, { loop: { rounds: 5 } });
    expect((await client.effects.of(first.id, [second.id])).effects).toMatchObject([
      { factor: "rounds", level: "5", against: "3", resolveRate: { value: 1 } },
    ]);
    await addTask(ids[0], "v2");
    const later = await play(agent("a"), WON);
    await expect(client.effects.of(first.id, [later.id])).rejects.toThrow(`${ids[0]} (v1 and v2)`);
    await expect(client.effects.of(first.id, ["nope"])).rejects.toThrow(/no run "nope"/);
  });

  it("refuses a gate or the pipeline on a whole container, in any entry", async () => {
    const { submit, ids } = await arena(backend, [{}, { wholeContainer: true }]);
    const why = `cannot undo work on a task that is graded on its whole container: ${ids[1]}`;
    const matrix = { loop: ["continuation", "pipeline"] };
    await expect(submit(agent("a"), { matrix })).rejects.toThrow(`the pipeline ${why}`);
    const gated = agent("a", { loop: { gate: "baseline" } });
    await expect(submit(gated)).rejects.toThrow(`the gate ${why}`);
    const locking = agent("a", { loop: { guard: "enforce", locked: ["a"] } });
    await expect(submit(locking)).rejects.toThrow(`lock ${why}`);
  });

  it("warns of an entry with any unisolated trial", async () => {
    const { play, client } = await arena(backend, plain(2));
    const run = await play(agent("a"), (task) => ({ isolated: task === 0 }));
    expect((await client.effects.of(run.id)).warnings.join()).toContain("unisolated");
  });

  it("names a bad level once, and a matrix over the trial limit", async () => {
    const { submit, client, ids } = await arena(backend, plain(1));
    const rounds = [1, 2, 3];
    const refusal = await submit(agent("a"), { matrix: { rounds, loop: ["goal", "rlph"] } }).catch(
      (error) => error.problem.errors,
    );
    expect(refusal).toEqual([
      { field: "matrix.loop[1]", message: expect.stringContaining("ralph") },
    ]);
    await expect(submit(agent("a"), { matrix: { rounds }, attempts: 40_000 })).rejects.toThrow(
      "3 entries (3 rounds levels) × 40000 attempts is 120000 trials",
    );
    const matrix = { agent: ["oracle"], model: ["a/b", "a/c"] };
    expect(await client.viewer.preview({ tasks: ids, matrix })).toMatchObject({
      trials: 2,
      warnings: [expect.stringContaining("model cannot matter to oracle")],
    });
  });
}
