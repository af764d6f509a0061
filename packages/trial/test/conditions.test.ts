import { expect, it } from "vitest";
import { checks, engine, inEachSandbox, rounds, shellTask } from "./support.ts";

/** Passes only where neither the context nor the environment has reached the grader. */
const UNTOUCHED = [
  'grep -qx Hello README && [ ! -e docs/AGENTS.md ] && [ -z "$FLAVOUR" ] && ! command -v greet >&2 || exit 1',
  checks("a1", "a2"),
].join("\n");

inEachSandbox("an agent's context and environment", (play, kind) => {
  it("reach the agent in each round, and neither its patch nor the grader", async () => {
    const look = [
      "cat README docs/AGENTS.md NOTES.md; greet; echo $FLAVOUR $LOOPYARD_ROUND",
      "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes",
    ].join("\n");
    const agent = {
      ...rounds(
        `${look}; rm docs/AGENTS.md`,
        `${look}; echo mine >> NOTES.md`,
        `${look}; touch a1 a2`,
      ),
      context: {
        prompt: "Be brief.",
        files: { README: "Replaced\n", "docs/AGENTS.md": "Test first\n", "NOTES.md": "Given\n" },
      },
      environment: {
        env: { FLAVOUR: "mint", LOOPYARD_ROUND: 9 },
        memory: "300m",
        install: "mkdir bin && echo 'echo greetings' > bin/greet && chmod +x bin/greet",
      },
    };
    const task = shellTask({ a: [] }, { files: { "units/a/tests/test/a.sh": UNTOUCHED } });
    const { resolved, prompts, logs, ofType, blobs } = await play(task, agent);

    expect(resolved).toBe(true);
    for (const prompt of prompts) {
      expect(prompt).toMatch(
        /Be brief\.\n\nRead and follow these files:\n\n- NOTES.md\n- README\n/,
      );
    }
    expect(logs[1]).toContain("Replaced\nTest first\nGiven\ngreetings\nmint 2\n");
    expect(logs[2]).toContain("Given\nmine\n");
    if (kind === "docker") expect(logs[0]).toContain(String(300 * 2 ** 20));
    const { entries } = JSON.parse(await blobs.read(ofType("round.ended")[3].boundary.snapshot));
    expect(entries.map(({ path }) => path)).toEqual(["NOTES.md", "a1", "a2"]);
    expect(ofType("trial.started")[0].manifest).toMatchObject({
      context: { summary: "prompt, NOTES.md, README, docs/AGENTS.md" },
      environment: { summary: "300 MiB, install, FLAVOUR, LOOPYARD_ROUND" },
    });
  });
});

const play = engine();

it("gives the instruction files back when a policy undoes the agent's edit of them", async () => {
  const undoing = {
    name: "undoing",
    async play(round) {
      const before = await round.snapshot();
      await round.prompt("Go.");
      await round.restore(before);
      await round.prompt("Again.");
    },
  };
  const context = { files: { "docs/AGENTS.md": "Given\n" } };
  const agent = { ...rounds("cat docs/AGENTS.md; echo mine >> docs/AGENTS.md"), context };
  const options = { loop: { policy: "undoing", rounds: 1 }, parts: { policies: [undoing] } };
  expect((await play(shellTask({ a: [] }), agent, options)).logs).toEqual(["Given\n", "Given\n"]);
});
