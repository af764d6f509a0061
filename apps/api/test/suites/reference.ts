import type { Backend } from "@loopyard/store/testing";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, it } from "vitest";
import type { OpenApi } from "../../src/openapi/page.ts";
import { serve } from "../support.ts";

const anonymous = { authorization: "" };

const operationsOf = ({ paths }: OpenApi) =>
  Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => {
      return { route: `${method.toUpperCase()} ${path}`, ...operation };
    }),
  );

export function referenceSuite(backend: Backend) {
  it("describes every route, with its role, its answer and its problems", async () => {
    const { get, routes } = await serve(backend);
    const operations = operationsOf((await get("/openapi.json")).body);
    const served = routes
      .filter(({ method }) => method !== "HEAD")
      .map(({ method, url, role }) => [`${method} ${url.replace(/:(\w+)/g, "{$1}")}`, role]);
    expect(operations.map((one) => [one.route, one["x-role"]]).sort()).toEqual(served.sort());
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(served.length);

    for (const { route, summary, responses } of operations) {
      expect(summary, route).toBeTruthy();
      const answer = responses[200] ?? responses[201] ?? responses[202] ?? responses[204];
      expect(answer, route).toBeDefined();
      // Bytes under this type mean that the route has no schema for its answer.
      expect(answer?.content?.["application/json"]?.schema?.format, route).not.toBe("binary");
      for (const status of route.includes(" /v1/") ? [400, 401, 403, 429, 503] : ["default"]) {
        expect(responses[status]?.content, route).toEqual({
          "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } },
        });
      }
    }
  });

  it("is valid OpenAPI 3.1, and describes bodies, headers and streams", async () => {
    const { get } = await serve(backend);
    const validator = new Validator();
    const { body } = await get("/openapi.json", anonymous);
    expect(await validator.validate(body)).toEqual({ valid: true });
    expect(validator.version).toBe("3.1");
    const resolved = validator.resolveRefs();
    expect(JSON.stringify(resolved)).not.toContain("#/components/");
    const { paths } = resolved as unknown as OpenApi;
    const submit = paths["/v1/runs"]?.post;
    expect(submit?.parameters).toMatchObject([{ in: "header", name: "idempotency-key" }]);
    expect(submit?.requestBody?.content?.["application/json"]?.schema).toMatchObject({
      required: ["tasks"],
      additionalProperties: false,
    });
    expect(paths["/v1/tasks"]?.post?.requestBody?.content).toHaveProperty(["application/gzip"]);
    expect(paths["/v1/runs/{id}/pause"]?.post?.requestBody).toMatchObject({ required: false });
    const events = paths["/v1/trials/{id}/events"]?.get?.responses[200]?.content ?? {};
    expect(Object.keys(events)).toEqual(["application/json", "text/event-stream"]);
  });

  it("has a page of every route, which loads nothing and whose links all lead somewhere", async () => {
    const { get, send } = await serve(backend);
    const response = await send("/docs", { headers: anonymous });
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
    const page = await response.text();
    expect(page).not.toMatch(/<script|<link|\bsrc=|url\(|@import|undefined/);
    for (const { route } of operationsOf((await get("/openapi.json")).body)) {
      expect(page).toContain(`<code>${route}</code>`);
    }
    const links = [...page.matchAll(/href="(.*?)"/g)].map(([, link]) => link);
    const leadingOff = links.filter((link) => !page.includes(`id="${link?.slice(1)}"`));
    expect(leadingOff).toEqual(["openapi.json"]);
  });
}
