import { describe, expect, it } from "vitest";
import { packTask, readTask, taskView, unpackTask } from "../src/index.ts";
import { folder, refusal } from "./sample.ts";

const FILES = {
  "task.toml": "",
  "instruction.md": "Sort the logs.\n",
  "environment/Dockerfile": "FROM busybox:stable\n",
  "tests/test.sh": "#!/bin/sh\necho 1 > /logs/verifier/reward.txt\n",
  "solution/solve.sh": "#!/bin/sh\nsort logs\n",
};
const read = (toml = "", files = {}) => readTask(folder({ ...FILES, "task.toml": toml, ...files }));
const textsOf = (files) =>
  Object.fromEntries(files.map(({ path, content }) => [path, content?.toString()]));

const STEPS = {
  "steps/one/instruction.md": "One",
  "steps/one/solution/solve.sh": "true",
  "steps/two/instruction.md": "Two",
  "steps/two/solution/solve.sh": "true",
};
const TWO_STEPS = '[[steps]]\nname = "one"\n[[steps]]\nname = "two"\n';
const withMain = (keys) => ({
  "environment/data": "",
  "environment/docker-compose.yaml": `services: { main: { ${keys} } }`,
});

describe("a Harbor task", () => {
  it("reads the keys of schema 1.0, and ignores unknown ones", async () => {
    const task = await read(
      `version = "1.0"
novelty = 99999999999999999999
[metadata]
category = "logs"
tags = ["text"]
made = 2025-01-01
[verifier]
timeout_sec = 90.5
[agent]
timeout_sec = 600.0
[environment]
docker_image = "example/logs:1"
cpus = 1
memory = "2G"
storage = "10G"
gpus = 0
mcp_servers = []
allow_internet = false`,
      { "instruction.md": "<!-- a CANARY string -->\n\n# Logs\nFeed the canary.\n" },
    );
    expect(task).toMatchObject({
      about: { domain: "logs", tags: ["text"] },
      environment: { image: { name: "example/logs:1" }, cpus: 1, memoryBytes: 2 ** 31, asks: [] },
      base: [],
      timeLimitMs: 600_000,
      units: [{ requirement: "# Logs\nFeed the canary.\n", tests: { timeoutMs: 90_500 } }],
    });
  });

  it("builds from environment/ alone, or lays it over a named image", async () => {
    const { image } = (await read()).environment;
    expect(image.context.map(({ path }) => path)).toEqual(["Dockerfile"]);
    const files = { "environment/Dockerfile": undefined, "environment/data.csv": "a,b" };
    const named = await read('[environment]\ndocker_image = "busybox"', files);
    expect(textsOf(named.base)).toEqual({ "data.csv": "a,b" });
  });

  it("builds main and services from environment/, less what its .dockerignore leaves out", async () => {
    const { environment } = await read("", {
      "environment/.dockerignore": "\ufeff*\r\n!data\r\n/data/answers\r\n",
      "environment/data/answers": "",
      "environment/data/questions": "",
      "environment/docker-compose.yaml": `services:
  main: { build: ., image: app, volumes: ["\${HOST_VERIFIER_LOGS_PATH}:/logs/verifier", "./absent:/a"] }
  db: { build: . }
  worker: { image: app }`,
    });
    for (const { image } of [environment, ...environment.composed.services]) {
      expect(image.context.map(({ path }) => path)).toEqual([
        "Dockerfile",
        "data",
        "data/questions",
      ]);
    }
  });

  it("gives the agent the variables that its steps agree on", async () => {
    const toml =
      'agent.env = { A = "task", B = "task" }\n[[steps]]\nname = "one"\nagent.env.B = "step"';
    expect((await read(toml, STEPS)).environment.whole.workEnv).toEqual({ A: "task", B: "step" });
  });

  it("makes a chain of its steps, each with its own settings over the task's", async () => {
    const task = await read(
      `agent = { timeout_sec = 10, user = 1000 }
verifier = { user = "judge", env = { A = "task", B = "task" } }
${TWO_STEPS}min_reward = 0.5
agent.timeout_sec = 20
verifier = { timeout_sec = 5, user = "root", env = { B = "step" } }`,
      { ...STEPS, "tests/data/old": "", "tests/shared": "s", "steps/two/tests/data": "new" },
    );
    expect(task).toMatchObject({ disclosure: "staged", timeLimitMs: 30_000 });
    expect(task.environment.whole).toMatchObject({ user: "1000", otherUsers: ["judge", "root"] });
    expect(task.units).toMatchObject([
      { id: "one", needs: [], tests: { timeoutMs: 600_000, reward: { least: 1 } } },
      {
        id: "two",
        needs: ["one"],
        tests: { timeoutMs: 5000, env: { A: "task", B: "step" }, reward: { least: 0.5 } },
      },
    ]);
    const placed = textsOf(task.units[1].tests.placed[0].files);
    expect(placed).toEqual({ data: "new", shared: "s", "test.sh": FILES["tests/test.sh"] });
  });

  it("has no reference when a step lacks its solution", async () => {
    const task = await read(TWO_STEPS, { ...STEPS, "steps/one/solution/solve.sh": undefined });
    expect(taskView(task).hasSolution).toBe(false);
  });

  it("asks for what it would take from the host, and takes nothing", async () => {
    const task = await read(`[environment]
network_mode = "no-network"
env = { MODE = "\${MODE:-fast}", PLAIN = "a \${B}" }
[verifier]
network_mode = "allowlist"
allowed_hosts = ["example.com"]
env = { KEY = "\${PATH}" }`);
    expect(task.environment.asks).toEqual([
      { kind: "test-network", hosts: ["example.com"] },
      { kind: "host-variable", name: "MODE", optional: true },
      { kind: "host-variable", name: "PATH" },
    ]);
    expect(JSON.stringify(task)).not.toContain(process.env.PATH);
    expect((await read()).environment.asks).toEqual([
      { kind: "agent-network", optional: true },
      { kind: "test-network", optional: true },
    ]);
    const unchecked = { "tests/test.sh": "pip install pytest", "solution/solve.sh": undefined };
    expect((await read("", unchecked)).environment.asks[1]).toEqual({ kind: "test-network" });
  });

  it("is the same version however its texts were saved, and after packing", async () => {
    const clean = { ...FILES, "task.toml": "[agent]\ntimeout_sec = 5\n" };
    const saved = Object.entries(clean).map(([path, text]) => [
      path,
      path.endsWith("Dockerfile") ? text : `\ufeff${text.replaceAll("\n", "\r\n")}`,
    ]);
    const { version } = await readTask(folder(clean));
    const { task, dispose } = await unpackTask(await packTask(folder(Object.fromEntries(saved))));
    await dispose();
    expect(task.version).toBe(version);
  });

  it("starts elsewhere with another image or setup, and not with other tests", async () => {
    const startOf = async (files) =>
      taskView(await read(TWO_STEPS, { ...STEPS, ...files })).startingWorkspace;
    const usual = await startOf({});
    expect(await startOf({ "tests/test.sh": "false" })).toBe(usual);
    expect(await startOf({ "environment/Dockerfile": "FROM debian" })).not.toBe(usual);
    expect(await startOf({ "steps/two/workdir/seed": "" })).not.toBe(usual);
  });

  it.each([
    ["environment.gpus = 1", {}, "environment.gpus: GPUs are not supported"],
    ['environment.os = "Windows"', {}, "Windows containers are not supported"],
    ['[[environment.mcp_servers]]\nname = "a"', {}, "MCP servers are not supported"],
    ["[verifier.environment]", {}, "separate verifier environments are not supported"],
    [`${TWO_STEPS}agent.user = "b"`, STEPS, "steps[1].agent.user: steps that run the agent as"],
    [`${TWO_STEPS}agent.env.A = "b"`, STEPS, "steps[1].agent.env: steps that run the agent with"],
    ["", withMain("volumes: [./data:/data]"), "a mount of environment/data is not supported"],
    ["", withMain("volumes: [.:/data]"), "a mount of environment is not supported"],
    ["", withMain("build: { dockerfile: data }"), "main.build: only environment/Dockerfile is"],
    ['environment.allowed_hosts = ["https://a.test"]', {}, "with no scheme or port"],
    ['schema_version = "2.0"', {}, "schema 2.0 is not supported"],
    ["[agent]\ntimeout_sec = = 1", {}, "task.toml:2:15: is not valid TOML"],
    ["source = \u00a0'a'", {}, "invalid value, at U+00A0"],
    ["agent.timeout_sec = -1", {}, "task.toml: agent.timeout_sec:"],
    ['environment.memory = "lots"', {}, "environment.memory: expected a size"],
    ['[[steps]]\nname = "../tests"', {}, "is not safe as a file name"],
    ["[[steps]]", {}, "steps[0].name: is required"],
    [`${TWO_STEPS}${TWO_STEPS}`, STEPS, "steps[2].name: one appears twice"],
    [TWO_STEPS, {}, "steps/two/instruction.md: is missing"],
    ["", { "instruction.md": "\n" }, "instruction.md: is empty"],
    ["", { "tests/test.sh": undefined }, "tests/test.sh: is missing"],
    ["", { "environment/Dockerfile": undefined }, "environment/Dockerfile: is missing"],
  ])("is refused for %j %j", async (toml, files, message) => {
    expect(await refusal(read(toml, files))).toContain(message);
  });
});
