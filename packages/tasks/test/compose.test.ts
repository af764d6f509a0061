import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { readTask, taskView } from "../src/index.ts";
import { loopsbenchTask } from "./loopsbench-sample.ts";

function readFiles(files) {
  const nested = Object.entries(files).map(([path, text]) => [`task/${path}`, text]);
  return readTask(join(scratch(Object.fromEntries(nested)), "task"));
}
const read = (services, files = {}) =>
  readFiles(loopsbenchTask({ "docker-compose.yaml": `services:\n${services}`, ...files }));

const FULL = `  client:
    build: .
    image: \${LOOPSBENCH_IMAGE}
    environment: [DB=db:5432, "KEY=\${KEY}", "LOGS=\${LHB_LOGS:-/logs}"]
    volumes: ["\${LOOPSBENCH_LOGS}:/logs", ./tests:/tests]
    depends_on: {seed: {condition: service_completed_successfully}}
  seed:
    image: \${LOOPSBENCH_IMAGE}
    command: sh -c 'echo "$$HOME" \\n' "a \\"b\\"" c\\ d
    depends_on: [db]
  db:
    build: ./db
    restart: always
    container_name: \${LOOPSBENCH_NAME}-db
    networks: {back: {aliases: [database]}}
    environment: {PORT: 5432, URL: "x://\${WHO:-me}@db", PASSWORD: $PASSWORD}
    cap_add: [cap_net_raw, CHOWN]
    ports: ["127.0.0.1:15432:5432", 53/udp]
    volumes: [./db/init.sql:/init/a.sql:ro, data:/data]
    healthcheck: {test: ping, interval: 1m30s, start_period: 0s, retries: 5}
  tools: {image: busybox, profiles: [debug]}
`;
const DB = { "db/Dockerfile": "FROM busybox", "db/init.sql": "select 1" };

describe("a Compose file", () => {
  it("gives side services in the order in which they start", async () => {
    const task = await read(FULL, DB);
    const { composed, asks } = task.environment;
    expect(taskView(task).services).toEqual(["db", "seed"]);
    const [db, seed] = composed.services;
    expect(db).toMatchObject({
      aliases: ["database"],
      image: { folder: "db", dockerfile: "Dockerfile" },
      env: { PORT: "5432", URL: "x://me@db", PASSWORD: `\${PASSWORD}` },
      files: [{ type: "file", path: "init/a.sql" }],
      capabilities: ["NET_RAW"],
      health: { test: ["CMD-SHELL", "ping"], intervalMs: 90_000, startMs: undefined, retries: 5 },
      ports: [5432],
      isOneOff: false,
    });
    expect(seed).toMatchObject({
      command: ["sh", "-c", 'echo "$HOME" \\n', 'a "b"', "c d"],
      needs: ["db"],
      isOneOff: true,
    });
    expect(seed.image.context.map(({ path }) => path)).not.toContain("tests/test_outputs.py");
    expect(composed.env.agent).toEqual({ DB: "db:5432", KEY: `\${KEY}` });
    expect(asks.slice(2)).toEqual([
      { kind: "capability", name: "NET_RAW" },
      { kind: "host-variable", name: "PASSWORD" },
      { kind: "host-variable", name: "KEY", optional: true },
    ]);
  });

  it("lists what would take part of the host", async () => {
    const { environment } = await read(`  client: {volumes: [/example:/a]}
  db: {image: x, privileged: true, network_mode: host, volumes: [../up:/b, "$HOME:/c"], devices: [/dev/x]}`);
    expect(environment.asks.slice(2).map(({ kind, name = "" }) => `${kind} ${name}`)).toEqual([
      "host-mount /example",
      "host-network ",
      "privileged ",
      "host-mount ../up",
      "host-mount $HOME",
      "host-mount /dev/x",
    ]);
    expect(environment.composed.services[0].files).toEqual([]);
  });

  const many = Array.from({ length: 13 }, (_, n) => `s${n}: {image: x}`).join("\n  ");
  it.each([
    ["db: {}", "services.db: needs an image or a build"],
    ["db:", "services.db: is required"],
    ["db: {image: x, pid: host}", "docker-compose.yaml:2: services.db.pid: is not supported"],
    ["client: {pid: host}", "services.client.pid: the host's namespaces"],
    ["db: {image: x, network_mode: 'service:client'}", "service:client is not supported"],
    ["db: {build: ..}", "services.db.build: must be a folder of the task"],
    ["client: {build: {target: bare}}", "client.build.target: is not supported"],
    ["db: {build: db}", "db/Dockerfile: is missing"],
    ["db: {build: {context: ., args: [A]}}", "build.args: is not supported"],
    ["db: {image: x, command: echo $A}", "services.db.command: needs a variable of the host"],
    [`db: {image: x, command: "echo 'a"}`, "quotation mark"],
    ["db: {image: x, environment: [A=x$B]}", "environment.A: needs a variable"],
    ["db: {image: x, volumes: [.:/task]}", "would show the tests"],
    ["db: {image: x, volumes: [v:/a]}\n  client: {volumes: [v:/b]}", "v is shared"],
    ["db: {image: x, depends_on: [db]}", "cycle: db -> db"],
    ["db: {image: x, depends_on: [dd]}", 'unknown service "dd"'],
    ["db: {image: x, depends_on: [client]}", "client starts only after"],
    ["db: {image: x, healthcheck: {interval: soon}}", "healthcheck.interval: expected a duration"],
    [many, "has 13 side services, and the limit is 12"],
  ])("refuses %s", async (services, message) => {
    await expect(read(`  ${services}\n`)).rejects.toThrow(message);
  });

  it("of a Harbor task needs a reference, and reaches only environment/", async () => {
    const files = {
      "task.toml": "",
      "instruction.md": "Go.",
      "tests/test.sh": "true",
      "environment/Dockerfile": "FROM x",
      "environment/docker-compose.yaml":
        "services: {main: {}, db: {image: x, volumes: [../tests:/t]}}",
    };
    await expect(readFiles(files)).rejects.toThrow("need a reference solution");
    const { environment } = await readFiles({ ...files, "solution/solve.sh": "true" });
    expect(environment.composed.aliases).toEqual(["main"]);
    expect(environment.asks).toContainEqual({ kind: "host-mount", name: "../tests" });
  });
});
