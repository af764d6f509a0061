import type { AuditEntry } from "@loopyard/contract";
import type { Backend } from "@loopyard/store/testing";
import { expect, it } from "vitest";
import { serve } from "../support.ts";

const brief = ({ action, target, status }: AuditEntry) => [action, target, status];

export function auditSuite(backend: Backend) {
  it("records acts and refusals with their actor, and no plain read", async () => {
    const { member, get } = await serve(backend);
    const ci = await member("submitter", "audited");
    const { version } = (await ci.addTask("logged")).body;
    const run = (await ci.post("/v1/runs", { tasks: ["logged"], agents: [{ kind: "nop" }] })).body;
    await ci.get(`/v1/runs/${run.id}`);
    const estimate = await ci.post("/v1/estimates", {
      models: [[]],
      trialsPerAgent: 1,
      limits: {},
    });
    expect(estimate.status).toBe(200);
    await ci.post(`/v1/runs/${run.id}/cancel`);
    await (await ci.send("/v1/tasks/logged/bundle")).arrayBuffer();
    await ci.remove("/v1/tokens/first");

    const first = (await get("/v1/audit?actor=audited&limit=3")).body;
    const rest = (await get(`/v1/audit?actor=${ci.id}&cursor=${first.nextCursor}`)).body;
    expect([...first.items, ...rest.items].map(brief)).toEqual([
      ["token.revoke", "first", 403],
      ["task.download", `logged@${version}`, 200],
      ["run.cancel", run.id, 200],
      ["run.create", run.id, 202],
      ["task.add", `logged@${version}`, 201],
    ]);
    expect(first.items[0]).toMatchObject({ address: "127.0.0.1", outcome: "refused" });
    expect(Math.abs(Date.parse(first.items[0].at) - Date.now())).toBeLessThan(600_000);
    const count = async (query: string) => (await get(`/v1/audit?${query}`)).body.items.length;
    expect(await count(`target=${run.id}`)).toBe(2);
    expect(await count(`target=${run.id}&action=run.cancel`)).toBe(1);
    expect(await count("actor=audited&outcome=refused")).toBe(1);
  });

  it("keeps no secret, not even one that is sent in place of an id", async () => {
    const { post, get, remove, withToken } = await serve(backend);
    const { id, token } = (await post("/v1/tokens", { name: "pasted", role: "viewer" })).body;
    await remove(`/v1/tokens/${token}`);
    await withToken("mistyped-secret").get("/v1/runs/mistyped-secret");
    const { items } = (await get("/v1/audit?limit=3")).body;
    expect(items.map(brief)).toEqual([
      ["GET /v1/runs/:id", "[token]", 401],
      ["token.revoke", "[token]", 404],
      ["token.create", id, 201],
    ]);
    expect(items[0].actor).toBeNull();
  });

  it("believes X-Forwarded-For only from a proxy that an admin names", async () => {
    async function addressWith(env: Record<string, string>) {
      const { post, get } = await serve(backend, { env });
      await post("/v1/runs", {}, { "x-forwarded-for": "192.0.2.7" });
      return (await get("/v1/audit?limit=1")).body.items[0].address;
    }
    expect(await addressWith({})).toBe("127.0.0.1");
    expect(await addressWith({ LOOPYARD_TRUST_PROXY: "loopback" })).toBe("192.0.2.7");
  });
}
