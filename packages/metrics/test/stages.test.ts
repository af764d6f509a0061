import { describe, expect, it } from "vitest";
import { outcomeOf } from "../src/index.ts";
import { runsTests } from "../src/tool-calls.ts";
import { unit, writeTrace } from "./writer.ts";

const [A, BOTH] = ["a1 a2", "a1 a2 b1 b2"];
const EDIT = ["Edit", { file_path: "/work/src/a.js" }];
const CLAIM = ["write", { path: ".loopyard/done/a" }];
const TEST = ["Bash", { command: "npm test" }];

/** Each round is its calls and, as text, what passes at its pauses and at its end. */
function played(...rounds) {
  const trace = writeTrace([unit("a"), unit("b"), unit("free")]).end("free1 free2");
  for (const [at, moves] of rounds.entries()) {
    trace.start(at === 0 ? ["a", "b", "free"] : []);
    for (const [nth, move] of moves.entries()) {
      if (move === "void") trace.void().start();
      else if (move.outcome) trace.add({ type: "gate.judged", round: at + 1, ...move });
      else if (typeof move !== "string") {
        const step = { kind: "call", id: "", tool: move[0], input: JSON.stringify(move[1]) };
        trace.add({ type: "agent.stepped", round: at + 1, step });
      } else if (nth === moves.length - 1) trace.end(move);
      else trace.pause(move, { afterSeq: trace.events.length });
    }
  }
  return trace.finish();
}
const stagesOf = (trace) => outcomeOf(trace.events).metrics.stages;

describe("a trial's stages", () => {
  it("count a pass in the middle of a round as written, and leave out what passed untouched", () => {
    const trace = played([BOTH, A]);
    expect(stagesOf(trace)).toEqual({ units: 2, found: 1, wrote: 1, verified: null, kept: 0.5 });
  });

  it("leave `found` unknown in a trace that has not measured it", () => {
    const trace = played([A]);
    expect(stagesOf(trace).found).toBeNull();
    trace.add({ type: "files.measured", counts: { touched: 1 }, problem: null });
    expect(stagesOf(trace).found).toBe(1);
  });

  it.each([
    ["tests after the edit", [[EDIT, TEST, CLAIM, BOTH]], 1],
    ["tests before the edit", [[TEST, EDIT, BOTH]], 0],
    ["the gate's tests", [[{ outcome: "passed" }, BOTH]], 1],
    ["a gate that ran none", [[{ outcome: "inconclusive" }, BOTH]], null],
    ["no tests", [[EDIT, BOTH]], 0],
    ["tests of a change that never passed", [[EDIT, TEST, "a1"]], 0],
    ["tests before the pause that shows the pass", [[EDIT, TEST, A, EDIT, BOTH]], 0.5],
    ["tests in an earlier round", [[EDIT, TEST, A], [BOTH]], 0.5],
    [
      "tests in a later round",
      [
        [EDIT, BOTH],
        [TEST, BOTH],
      ],
      1,
    ],
    [
      "tests in a void round",
      [
        [EDIT, BOTH],
        [TEST, "void", BOTH],
      ],
      0,
    ],
  ])("judge `verified` with %s", (_, rounds, verified) => {
    expect(stagesOf(played(...rounds)).verified).toBe(verified);
  });

  it("take back a void round's pass, and follow a regrade", () => {
    expect(stagesOf(played([BOTH, "void", A])).wrote).toBe(0.5);
    const trace = played([EDIT, TEST, A, EDIT, BOTH]);
    trace.regrade((passing) => passing.replace("b2", "")).finish();
    expect(stagesOf(trace)).toMatchObject({ wrote: 0.5, verified: 0.5, kept: 0.5 });
  });
});

const isTest = (command) => runsTests({ tool: "shell", input: JSON.stringify({ command }) });

it.each([
  ...["npm test", "npm run test:unit", "cd web && CI=1 timeout 60 npx vitest run | tail"],
  ...["/bin/bash -lc 'node --test'", "python3 -m pytest -q", "uv run pytest", "go test ./..."],
  ...["cargo test", "make -j4 check", "./gradlew :app:test", "./run_tests.sh", "sh test/a.sh"],
  ...["node src/a.test.js", "python test_a.py", "cat > a <<EOF\nx\nEOF\nyarn test"],
])("takes %j for a run of tests", (command) => expect(isTest(command)).toBe(true));

it.each([
  ...["cat test/a.test.js", "ls tests", "test -f a && echo yes", "npm install -D vitest"],
  ...["grep -r pytest .", "cargo check", "git commit -m 'npm test'", "node latest.js"],
  ...["cat > README.md <<'EOF'\nnpm test\nEOF", "python -m pip install pytest"],
])("does not take %j for one", (command) => expect(isTest(command)).toBe(false));
