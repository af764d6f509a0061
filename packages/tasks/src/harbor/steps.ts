import type { FileEntry, Opening, TestJob, Unit } from "@loopyard/contract";
import { mistakeAt } from "../mistakes.ts";
import type { Folder } from "./folder.ts";
import type { Healthcheck, Settings, StepSettings } from "./settings.ts";

export const REWARD_FOLDER = "/logs/verifier";
const TEST_SECONDS = 600;
/** Where Harbor sets no limit. */
const OPEN_ENDED_SECONDS = 2 * 3600;
const SETUP_SECONDS = 3600;

/** Marks that keep a benchmark out of training data. Harbor shows them to no agent. */
const CANARY_LINE = /^\s*(<!--|#).*canary/i;

const ms = (seconds: number) => Math.ceil(seconds * 1000);
const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** As Harbor does, through bash: so a first line `#!` counts, and a script without one is bash's. */
const viaBash = (command: string) =>
  `exec "$(command -v bash || echo /bin/sh)" -c ${quote(command)}`;

function withoutCanary(text: string): string {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => !CANARY_LINE.test(line));
  return first === -1
    ? ""
    : lines
        .slice(first)
        .join("\n")
        .replace(/^\s*\n/, "");
}

function waitingFor(name: string, check: Healthcheck): Opening["commands"][number] {
  const { command, interval_sec, timeout_sec, start_period_sec, retries } = check;
  const wait = Math.max(1, Math.ceil(interval_sec));
  const tries = Math.max(1, retries) + Math.ceil(start_period_sec / wait);
  const script = `left=${tries}
until (${viaBash(command)}); do left=$((left - 1)); [ $left -gt 0 ] || exit 1; sleep ${wait}; done`;
  return { name, script, timeoutMs: ms(Math.min(SETUP_SECONDS, tries * (timeout_sec + wait))) };
}

/** Later files replace earlier ones, and whatever lay under them. */
function overlaid(under: FileEntry[], over: FileEntry[]): FileEntry[] {
  const types = new Map(over.map(({ path, type }) => [path, type]));
  const leaves = over.filter(({ type }) => type !== "dir").map(({ path }) => `${path}/`);
  const stays = ({ path }: FileEntry) =>
    !types.has(path) && !leaves.some((leaf) => path.startsWith(leaf));
  return [...under.filter(stays), ...over].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export interface StepSource {
  settings: Settings;
  folder: Folder;
  step: StepSettings;
  /** `steps/NAME/`, or nothing for a task without steps. */
  at: string;
}

async function testsOf({ settings, folder, step, at }: StepSource): Promise<TestJob> {
  const hasShared = await folder.readyScript("tests/test.sh");
  if (!(await folder.readyScript(`${at}tests/test.sh`)) && !hasShared) {
    throw mistakeAt(`${at}tests/test.sh`, `is missing${at && ", and so is tests/test.sh"}`);
  }
  const { verifier } = settings;
  const timeoutMs = ms(step.verifier.timeout_sec ?? verifier.timeout_sec ?? TEST_SECONDS);
  const files = overlaid(at ? folder.part("tests") : [], folder.part(`${at}tests`));
  return {
    files: [],
    targets: [],
    command: viaBash("/tests/test.sh"),
    env: { ...verifier.env, ...step.verifier.env },
    placed: [{ folder: "/tests", files }],
    report: "exit-code",
    reward: {
      folder: REWARD_FOLDER,
      least: step.min_reward,
      user: step.verifier.user ?? verifier.user ?? "",
    },
    timeoutMs,
    setupTimeoutMs: timeoutMs,
    parallel: false,
  };
}

async function openingOf({ settings, folder, step, at }: StepSource, isFirst: boolean) {
  const commands: Opening["commands"] = [];
  const { healthcheck } = settings.environment;
  if (isFirst && healthcheck)
    commands.push(
      waitingFor("environment.healthcheck, for which no ENTRYPOINT is run,", healthcheck),
    );
  const name = `${at}workdir/setup.sh`;
  if (at && (await folder.readyScript(name))) {
    const script = 'exec "$(command -v bash || echo /bin/sh)" "$PWD/setup.sh"';
    commands.push({ name, script, timeoutMs: ms(SETUP_SECONDS) });
  }
  if (step.healthcheck) commands.push(waitingFor(`${step.name}'s healthcheck`, step.healthcheck));
  return { files: at ? folder.part(`${at}workdir`) : [], commands };
}

/** The unit for one step, which comes after `previous`. */
export async function readStep(
  source: StepSource,
  previous?: string,
): Promise<Omit<Unit, "layer">> {
  const { settings, folder, step, at } = source;
  const requirement = withoutCanary(await folder.text(`${at}instruction.md`));
  if (!requirement.trim()) throw mistakeAt(`${at}instruction.md`, "is empty");
  const timeoutMs = ms(step.agent.timeout_sec ?? settings.agent.timeout_sec ?? OPEN_ENDED_SECONDS);
  const name = `${at}solution/solve.sh`;
  const isSolved = await folder.readyScript(name);
  return {
    id: step.name,
    needs: previous === undefined ? [] : [previous],
    requirement,
    tests: await testsOf(source),
    solution: isSolved
      ? {
          type: "script",
          name,
          command: viaBash("/solution/solve.sh"),
          env: { DEBIAN_FRONTEND: "noninteractive", ...settings.solution.env },
          placed: [{ folder: "/solution", files: folder.part(`${at}solution`) }],
          timeoutMs,
        }
      : undefined,
    retires: [],
    opening: await openingOf(source, previous === undefined),
    timeLimitMs: timeoutMs,
  };
}
