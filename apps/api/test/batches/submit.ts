import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Client, MAX_TRIALS_PER_RUN } from "@loopyard/contract";
import type { Backend } from "@loopyard/store/testing";
import { expect, it, onTestFinished } from "vitest";
import { TOKEN } from "../support.ts";
import { openDesk } from "./support.ts";

const keyed = (key: string) => ({ "idempotency-key": key });

export function submitSuite(backend: Backend) {
  async function rows() {
    const { run, runAgent, trial } = backend.store.prisma;
    return [await run.count(), await runAgent.count(), await trial.count()];
  }
  const trialsOf = (taskId: string) => backend.store.prisma.trial.count({ where: { taskId } });

  it("lets only an admin go above priority 0", async () => {
    const { post, spec, tokenFor, task } = await openDesk(backend);
    const submitter = await tokenFor("submitter");
    expect((await post("/v1/runs", { ...spec, priority: 1 }, submitter)).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining("priority"),
    });
    expect(await trialsOf(task)).toBe(0);
    expect((await post("/v1/runs", { ...spec, priority: -5 }, submitter)).body.priority).toBe(-5);
    expect((await post("/v1/runs", { ...spec, priority: 100 })).body.priority).toBe(100);
  });

  it("gives a repeated key its first run, even after the task has changed", async () => {
    const { post, spec, task, addVersion, tokenFor } = await openDesk(backend);
    const first = await post("/v1/runs", spec, keyed("nightly"));
    await addVersion("v2");
    const reworded = JSON.stringify({ attempts: 1, agents: spec.agents, tasks: [task] }, null, 2);
    expect(await post("/v1/runs", reworded, keyed("nightly"))).toEqual(first);
    expect((await post("/v1/runs", { ...spec, attempts: 2 }, keyed("nightly"))).body).toMatchObject(
      {
        status: 422,
        detail: expect.stringContaining(first.body.id),
      },
    );
    expect(await trialsOf(task)).toBe(1);

    const colleague = { ...keyed("nightly"), ...(await tokenFor("submitter")) };
    expect((await post("/v1/runs", spec, colleague)).body.trials[0].taskVersion).toBe("v2");
  });

  it("makes one run of requests that race with one key", async () => {
    const { post, spec, task } = await openDesk(backend);
    const sizes = [200, 300, 200, 300, 200, 300, 200, 300];
    const answers = await Promise.all(
      sizes.map((attempts) => post("/v1/runs", { ...spec, attempts }, keyed("race"))),
    );
    const winner = await trialsOf(task);
    expect([200, 300]).toContain(winner);
    expect(answers.map(({ status }) => status)).toEqual(
      sizes.map((n) => (n === winner ? 202 : 422)),
    );
    expect(new Set(answers.flatMap(({ body }) => body.id ?? [])).size).toBe(1);
  });

  it("does not spend a key on a refused request", async () => {
    const { post, spec } = await openDesk(backend);
    expect((await post("/v1/runs", { ...spec, tasks: ["absent"] }, keyed("typo"))).status).toBe(
      400,
    );
    expect((await post("/v1/runs", spec, keyed("typo"))).status).toBe(202);
  });

  it("makes one run when the client's first answers are lost", async () => {
    const { post, spec, task } = await openDesk(backend);
    let lost = 0;
    const proxy = createServer(async (request, response) => {
      const key = request.headers["idempotency-key"];
      const { body } = await post("/v1/runs", await text(request), key ? keyed(String(key)) : {});
      if (lost === 2) return void response.end(JSON.stringify(body));
      lost += 1;
      response.destroy();
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close().closeAllConnections());
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const client = new Client({ url, token: TOKEN });
    await client.createRun(spec);
    expect([lost, await trialsOf(task)]).toEqual([2, 1]);
    await client.createRun(spec);
    expect(await trialsOf(task)).toBe(2);
  });

  it.each([
    [{ tasks: ["absent"] }, {}, 'unknown task "absent"'],
    [{ agents: [{ kind: "absent" }] }, {}, "agents[0].kind"],
    [{ attempts: MAX_TRIALS_PER_RUN + 1 }, {}, "100000"],
    [{ attempts: 50_001, agents: [{ kind: "nop" }, { kind: "nop" }] }, {}, "100002 trials"],
    [{ priority: 101 }, {}, "from -100 to 100"],
    [{ concurrency: 0 }, {}, "concurrency"],
    [{ name: "a\0b" }, {}, "control characters"],
    [{ webhook: "ftp://127.0.0.1/" }, {}, "http or https"],
    [{ webhook: "http://127.0.0.1/" }, {}, "LOOPYARD_WEBHOOK_ALLOW"],
    [{}, keyed("k".repeat(256)), "1 to 255"],
  ])("refuses %j, names the cause and stores nothing", async (change, headers, cause) => {
    const { post, spec } = await openDesk(backend);
    const before = await rows();
    expect((await post("/v1/runs", { ...spec, ...change }, headers)).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining(cause),
    });
    expect(await rows()).toEqual(before);
  });

  // The tests of admission store as many in PostgreSQL.
  if (backend.team) return;

  it("accepts a run of as many trials as the limit", async () => {
    const { post, get, spec } = await openDesk(backend);
    const { status, body } = await post("/v1/runs", { ...spec, attempts: MAX_TRIALS_PER_RUN });
    expect([status, body.counts.queued, body.trials.length]).toEqual([202, 100_000, 100]);
    expect((await get(`/v1/runs/${body.id}/trials?cursor=99999`)).body).toMatchObject({
      items: [{ attempt: 100_000 }],
      nextCursor: null,
    });
  });
}
