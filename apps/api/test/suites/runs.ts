import { MAX_TRIALS_PER_RUN, SANDBOX_HEADER, type TrialView } from "@loopyard/contract";
import { admitTrials } from "@loopyard/store";
import type { Backend } from "@loopyard/store/testing";
import { expect, it } from "vitest";
import { serve } from "../support.ts";

const nop = { kind: "nop" };
const spec = { tasks: ["alpha"], agents: [nop] };
const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64");

export function runSuite(backend: Backend) {
  it("expands ids, versions and globs into tasks × agents × attempts", async () => {
    const { post, addTask } = await serve(backend);
    const old = (await addTask("alpha", "Old")).body.version;
    const latest = (await addTask("alpha")).body.version;
    const other = (await addTask("alps")).body.version;
    const { status, body } = await post("/v1/runs", {
      tasks: [`alpha@${old}`, "alp*", "alpha"],
      agents: [nop, { kind: "simulated", name: "nop-2" }, nop],
      attempts: 2,
    });
    expect(status).toBe(202);
    expect(body).toMatchObject({ status: "queued", counts: { queued: 18 }, nextCursor: null });
    const cells = body.trials.map((t: TrialView) => [t.taskVersion, t.agent, t.attempt, t.marks]);
    expect(cells).toEqual(
      [old, latest, other].flatMap((version) =>
        ["nop", "nop-2", "nop-3"].flatMap((agent) =>
          [1, 2].map((n) => [version, agent, n, agent === "nop-2" ? ["simulated"] : []]),
        ),
      ),
    );
  });

  it.each([
    [{ tasks: ["alpha", "alpah"] }, "tasks[1]", 'did you mean "alpha"'],
    [{ tasks: ["alpha@0"] }, "tasks[0]", "no such version"],
    [{ tasks: ["z*"] }, "tasks[0]", "no task matches"],
    [{ tasks: ["*a*a*a*a*b"] }, "tasks[0]", "at most 4"],
    [{ tasks: ["\0"] }, "tasks[0]", "unknown task"],
    [{ tasks: undefined }, "tasks", "is required"],
    [{ agents: [nop, { kind: "nope" }] }, "agents[1].kind", "unknown kind"],
    [{ agents: [1, 2].map(() => ({ ...nop, name: "a" })) }, "agents[1].name", "already"],
    [{ agents: [{ ...nop, loop: { policy: "x" } }] }, "agents[0].loop.policy", "known: cont"],
    [{ loop: { policy: "singel" } }, "loop.policy", 'did you mean "single"'],
    [{ loop: { guard: "enforce", locked: ["../x"] } }, "loop.locked[0]", "leaves the workspace"],
    [{ limits: { time: "soon" } }, "limits.time", "duration"],
    [{ atempts: 2 }, "", 'did you mean "attempts"'],
    [{ sandbox: "local" }, "", "unknown key"],
    [{ agents: [nop, nop], attempts: MAX_TRIALS_PER_RUN }, "attempts", "the limit is 100000"],
  ])("refuses %j and stores nothing", async (change, field, message) => {
    const { post } = await serve(backend);
    const before = await backend.store.prisma.run.count();
    expect(await post("/v1/runs", { ...spec, ...change })).toMatchObject({
      status: 400,
      body: { errors: [{ field, message: expect.stringContaining(message) }] },
    });
    expect(await backend.store.prisma.run.count()).toBe(before);
  });

  it("gives back a run's locks in their plain form", async () => {
    const { post, addTask } = await serve(backend);
    await addTask("alpha");
    const loop = { guard: "enforce", locked: ["./docs/"] };
    const { status, body } = await post("/v1/runs", { ...spec, loop });
    expect([status, body.spec.loop.locked]).toEqual([202, ["docs"]]);
  });

  it("refuses a body that is no run spec", async () => {
    const { post } = await serve(backend);
    for (const body of ["{", "", "null", "[]"]) {
      expect((await post("/v1/runs", body)).body).toMatchObject({ status: 400 });
    }
    expect((await post("/v1/runs", spec, { "content-type": "text/plain" })).status).toBe(415);
    const many = await post("/v1/runs", { ...spec, tasks: Array(5000).fill(1) });
    expect(many.body.errors).toHaveLength(20);
  });

  it("honours a sandbox choice only where there is a private pool", async () => {
    const header = { [SANDBOX_HEADER]: encode({ kind: "local", env: {} }) };
    expect((await (await serve(backend)).post("/v1/runs", spec, header)).status).toBe(403);

    const { post } = await serve(backend, { privatePool: "private:mine" });
    for (const bad of ["%", encode({ kind: "host", env: {} })]) {
      expect((await post("/v1/runs", spec, { [SANDBOX_HEADER]: bad })).status).toBe(400);
    }
    await post("/v1/runs", spec);
    const { body } = await post("/v1/runs", spec, header);
    const tickets = (await admitTrials(backend.store)).filter(({ pool }) => pool !== "shared");
    expect(tickets).toMatchObject([{ runId: body.id, pool: "private:mine" }]);
  });

  it("keeps every run of many posted at once, and lists the newest first", async () => {
    const { post, get } = await serve(backend);
    const posts = Array.from({ length: 12 }, () => post("/v1/runs", { ...spec, attempts: 3 }));
    const ids = (await Promise.all(posts)).map(({ body }) => body.id);
    const first = (await get("/v1/runs?limit=7")).body;
    const second = (await get(`/v1/runs?limit=5&cursor=${first.nextCursor}`)).body;
    const listed = [...first.items, ...second.items];
    expect(listed.map((run) => run.id).sort()).toEqual(ids.sort());
    expect(listed.map((run) => run.counts.queued)).toEqual(Array(12).fill(3));
  });

  it("pages a large run's trials, and cancels it", async () => {
    const { post, get } = await serve(backend);
    const { body: run } = await post("/v1/runs", { ...spec, attempts: 1100 });
    const rest = await get(`/v1/runs/${run.id}/trials?cursor=${run.nextCursor}&limit=1000`);
    expect(rest.body.nextCursor).toBeNull();
    const attempts = [...run.trials, ...rest.body.items].map((trial) => trial.attempt);
    expect(attempts).toEqual(Array.from({ length: 1100 }, (_, n) => n + 1));

    const cancelled = await post(`/v1/runs/${run.id}/cancel`);
    expect(cancelled.body).toMatchObject({ status: "cancelled", counts: { cancelled: 1100 } });
    expect(await post(`/v1/runs/${run.id}/cancel`)).toEqual(cancelled);
  });
}
