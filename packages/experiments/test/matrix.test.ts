import { parseInput, runRequestSchema, runSpecSchema } from "@loopyard/contract";
import { describe, expect, it } from "vitest";
import { checkMatrixSize, conditionsOf, expandMatrix, inertFactorsOf } from "../src/index.ts";

const OURS = { kind: "command", command: "run", name: "ours" };
const expand = (matrix, more = { agents: [OURS] }) =>
  expandMatrix(parseInput(runRequestSchema, { tasks: ["t"], matrix, ...more }));
const agentsOf = (...args) => expand(...args).spec.agents;
const namesOf = (...args) => agentsOf(...args).map(({ name }) => name);
const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

describe("a matrix", () => {
  it("becomes one named agent for each combination, the first levels first", () => {
    const agents = [{ ...OURS, loop: { stop: "claimed", rounds: 9 } }];
    const { spec } = expand({ rounds: [1, 3], feedback: ["none", "names"] }, { agents });
    expect(spec.agents.map(({ name }) => name)).toEqual([
      "ours feedback=none rounds=1",
      "ours feedback=none rounds=3",
      "ours feedback=names rounds=1",
      "ours feedback=names rounds=3",
    ]);
    expect(spec.agents[2]).toMatchObject({
      command: "run",
      loop: { stop: "claimed", rounds: 1, feedback: "names" },
      levels: { feedback: "names", rounds: "1" },
    });
    expect(runSpecSchema.parse(spec)).toEqual(spec);
  });

  it("takes levels as words or in full, and needs no agents beside its own", () => {
    const agent = ["oracle", { kind: "simulated" }, { kind: "simulated", slip: 0 }];
    expect(namesOf({ agent }, {})).toEqual(["oracle", "simulated", "simulated-2"]);
    const loop = ["ralph", { policy: "goal" }, { policy: "goal", stop: "claimed" }];
    expect(namesOf({ loop, guard: ["enforce"] })).toEqual([
      "ours loop=ralph",
      "ours loop=goal",
      "ours loop=goal,stop:claimed",
    ]);
    expect(agentsOf({ loop, guard: ["enforce"] })[0].loop).toEqual({
      policy: "ralph",
      guard: "enforce",
    });
    const context = ["none", "Be brief.", "Be bold.", { files: { "AGENTS.md": "Test." } }];
    expect(agentsOf({ context }).map(({ levels }) => levels.context)).toEqual([
      "none",
      "prompt",
      "prompt-2",
      "AGENTS.md",
    ]);
    expect(
      namesOf({ environment: [{}, { memory: "2g" }, { name: "ci", env: { CI: 1 } }] }),
    ).toEqual(["ours environment=default", "ours environment=2048MiB", "ours environment=ci"]);
  });

  it("takes several agents as a factor, and one as what its levels start from", () => {
    const both = agentsOf({ rounds: [1, 2] }, { agents: [OURS, { kind: "nop" }] });
    expect(both[3].levels).toEqual({ agent: "nop", rounds: "2" });
    const agents = [{ kind: "simulated", seed: 7 }];
    expect(agentsOf({ agent: [{ slip: 0 }, "nop"] }, { agents })).toEqual([
      { kind: "simulated", seed: 7, slip: 0, name: "simulated", levels: { agent: "simulated" } },
      { kind: "nop", name: "nop", levels: { agent: "nop" } },
    ]);
  });

  it("lays a level over the agent's own context, and keeps long names apart", () => {
    const agents = [{ ...OURS, name: "x".repeat(200), context: { files: { A: "a" } } }];
    const [first, second] = agentsOf({ context: [null, { files: { B: "b" } }] }, { agents });
    expect([first.context, second.context]).toEqual([
      { files: { A: "a" } },
      { files: { A: "a", B: "b" } },
    ]);
    const model = ["a", "b"].map((end) => `p/${"😀".repeat(90)}${end}`);
    const { spec } = expand({ model, loop: ["y".repeat(99), "z"], rounds: [1, 2] }, { agents });
    expect(new Set(runSpecSchema.parse(spec).agents.map(({ name }) => name)).size).toBe(8);
  });

  it.each([
    [{ feedbak: ["none"] }, 'matrix: unknown factor "feedbak" (did you mean "feedback"?)'],
    [{ temperature: [0] }, 'unknown factor "temperature" (known: agent, model, loop'],
    [{}, "matrix: names no factor"],
    [["rounds"], "matrix: expected factors with their levels"],
    [{ rounds: [] }, "matrix.rounds: has no level"],
    [{ rounds: 3 }, "matrix.rounds: expected a list of levels"],
    [{ rounds: [1, 0] }, "matrix.rounds[1]: "],
    [{ guard: ["off", "on"] }, /matrix.guard\[1]: .*"enforce"/],
    [{ loop: ["goal", { policy: "goal" }] }, "matrix.loop[1]: is the same level as matrix.loop[0]"],
    [{ environment: [{ memory: "1g" }, { name: "b", memory: "1024m" }] }, "is the same level"],
    [{ context: [{ name: "a" }, { name: "a", prompt: "b" }] }, '"a" is already the name of'],
    [{ loop: [{ rounds: 2 }], rounds: [1] }, "matrix.loop[0].rounds: is set by matrix.rounds too"],
    [{ agent: [{ model: "a/b" }, { model: "a/c" }], model: ["a/d"] }, "come to the same entry"],
    [{ agent: ["oracle"] }, "agents[0]: matrix.agent has no command"],
    [{ context: ["AGENTS.md"] }, "matrix.context[0]: only the command line reads a file"],
    [{ context: [{ files: { "../x": "" } }] }, '"../x" is not a plain path'],
    [{ context: [{ files: { ".loopyard/x": "" } }] }, "may not be in .loopyard"],
    [{ context: [{ files: { a: "", "a/b": "" } }] }, '"a" is another file\'s folder too'],
    [{ environment: [{ memory: 2 }] }, "matrix.environment[0].memory: expected a size"],
    [{ environment: [{ env: { "A B": 1 } }] }, "is not a variable's name"],
    [{ environment: ["big"] }, "expected default, or the keys"],
  ])("refuses %j", (matrix, message) => {
    expect(() => expand(matrix)).toThrow(message);
  });

  it("is refused by its size before any level is read", () => {
    const many = Array(100_000).fill("not even valid");
    expect(() => expand({ model: many, rounds: many, loop: many, guard: many })).toThrow(
      `100000 rounds × 100000 guard levels make 1${"0".repeat(20)} entries`,
    );
    const { spec } = expand({ rounds: upTo(500), guard: ["off", "enforce"] });
    expect(() => checkMatrixSize(spec, 100)).not.toThrow();
    expect(() => checkMatrixSize(spec, 101)).toThrow(
      "matrix: 101 tasks × 1000 entries (500 rounds × 2 guard levels) × 1 attempts is 101000 trials; the limit is 100000",
    );
    const context = ["long ".repeat(100_000)];
    expect(() => expand({ rounds: upTo(1000), context })).toThrow("pass 12 MiB");
    expect(() => expand({ rounds: [1] }, {})).toThrow("agents: is required");
  });

  it("traces a mistake in an entry to its level", () => {
    const { locate } = expand({ model: ["a/b", "c"], loop: ["goal", "rlph"] });
    const places = ["agents[2].model", "agents[1].loop.policy", "agents[3].command", "tasks[0]"];
    expect(places.map((place) => locate({ place, message: "" }).place)).toEqual([
      "matrix.model[1]",
      "matrix.loop[1]",
      "agents[0].command",
      "tasks[0]",
    ]);
  });

  it("names the factors that cannot matter", () => {
    const inert = (...args) => inertFactorsOf(expand(...args).spec);
    const model = ["a/b", "a/c"];
    expect(inert({ model, rounds: [1, 2] })).toEqual([]);
    expect(inert({ agent: ["oracle", "builtin"], model }, {})).toEqual([
      "model cannot matter to oracle, which applies the reference, so those entries pull its effect towards 0.",
    ]);
    expect(inert({ rounds: [1, 2] }, { agents: [OURS], loop: { policy: "single" } })).toEqual([
      "rounds cannot matter to the single loop, of one round.",
    ]);
  });
});

it("identifies a context and an environment by their content, and shows none of it", () => {
  const of = (files, env, name) => conditionsOf({ context: { files, name }, environment: { env } });
  const first = of({ a: "hush", b: "2" }, { KEY: "hush", N: 1 });
  expect(of({ b: "2", a: "hush" }, { N: "1", KEY: "hush" }, "renamed")).toEqual(first);
  const other = of({ a: "hush!", b: "2" }, { KEY: "hush!", N: 1 });
  expect(other.context.digest).not.toBe(first.context.digest);
  expect(other.environment.digest).not.toBe(first.environment.digest);
  expect(JSON.stringify(first)).not.toContain("hush");
  expect(of({}, {})).toEqual({});
});
