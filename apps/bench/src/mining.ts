import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mine, prepareMining } from "@loopyard/mining";
import { COMMAND, makeRepository, type Step, testFile } from "@loopyard/mining/testing";
import { sandboxChoice } from "@loopyard/sandbox";
import { withSandboxes } from "@loopyard/validation";
import { dice } from "./chance.ts";
import type { Benchmark } from "./measure.ts";

const [FEW, MANY] = [30, 120];
const MODULES = 8;

/**
 * A seeded history. Of ten commits, one changes the documents, one refactors, one changes a feature
 * and its test, and seven add a feature. Most features call an earlier one, in a language that has
 * no parser here, so that only running finds those edges. Eight test files hold half of the tests.
 */
function historyOf(commits: number): Step[] {
  const below = dice();
  const features: { name: string; calls?: string; answer: number; tests: string }[] = [];
  const filesOf = ({ name, calls, answer, tests }: (typeof features)[number]) => ({
    [`src/${name}.sh`]: `${calls ? `[ -f src/${calls}.sh ] || exit\n` : "\n"}\n\n\necho ${answer}\n`,
    [tests]: testFile(
      [],
      Object.fromEntries(
        features
          .filter((one) => one.tests === tests)
          .map((one) => [`${one.name} answers`, `[ "$(sh src/${one.name}.sh)" = ${one.answer} ]`]),
      ),
    ),
  });
  const steps: Step[] = [{ message: "Start", files: { "README.md": "" } }];
  for (let n = 0; n < commits; n += 1) {
    const earlier = features[below(features.length || 1)];
    if (n % 10 === 3) steps.push({ message: "Describe", files: { "README.md": `${n}\n` } });
    else if (n % 10 === 6)
      steps.push({ message: "Refactor", files: { [`src/util${n}.sh`]: `# ${n}\n` } });
    else if (n % 10 === 8 && earlier) {
      earlier.answer = n;
      steps.push({ message: `Change ${earlier.name}`, files: filesOf(earlier) });
    } else {
      const tests = `tests/${n % 2 ? `module${below(MODULES)}` : `f${n}`}.test.sh`;
      const feature = {
        name: `f${n}`,
        calls: below(3) ? earlier?.name : undefined,
        answer: n,
        tests,
      };
      features.push(feature);
      steps.push({ message: `Add ${feature.name}`, files: filesOf(feature) });
    }
  }
  return steps;
}

async function runsFor(commits: number): Promise<number> {
  const dir = await mkdtemp(join(tmpdir(), "loopyard-bench-"));
  try {
    const repository = makeRepository(join(dir, "repo"), historyOf(commits));
    const tests = { command: COMMAND, report: "tap", timeoutMs: 60_000, repeats: 5 } as const;
    const prepared = prepareMining(
      { repository, range: "HEAD", out: join(dir, "task"), ...tests },
      "local",
    );
    const { tasks } = await withSandboxes(
      sandboxChoice("local", process.env),
      new AbortController().signal,
      (means) => mine(prepared, { ...means, onProgress() {} }),
    );
    const counts = tasks[0]?.counts;
    if (counts?.kept !== 0.8 * commits)
      throw new Error(`${counts?.kept} of ${commits} commits became units`);
    return counts.testRuns;
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export const mining: Benchmark = {
  name: "mining",
  async run() {
    const [few, many] = [await runsFor(FEW), await runsFor(MANY)];
    const unit = "test runs";
    return [
      {
        what: `Test runs to mine ${FEW} commits, over the commits`,
        unit,
        figure: few,
        floor: FEW,
        atMost: 6,
      },
      {
        what: `Test runs to mine ${MANY} commits, over the commits`,
        unit,
        figure: many,
        floor: MANY,
        atMost: 6,
      },
      {
        what: `Test runs for ${MANY} commits, over those for ${FEW}`,
        unit,
        figure: many,
        floor: few,
        atMost: 5,
      },
    ];
  },
};
