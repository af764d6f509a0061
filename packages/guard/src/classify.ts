import { withinTime } from "./deadline.ts";
import type { Effect } from "./effects.ts";
import { doubt, type Finding } from "./findings.ts";
import type { Call, Surroundings } from "./interface.ts";
import { LIMITS, OverLimit } from "./limits.ts";
import { withoutMarks } from "./marks.ts";
import { applyRules, type Rules } from "./rules/index.ts";
import { Run } from "./shell/run.ts";
import { shell } from "./shell/walk.ts";
import { type Knowledge, World } from "./shell/world.ts";

/** Scripts that one call may have read from the sandbox, and how deep they may start each other. */
const MAX_FILES = 16;
const MAX_PASSES = 4;

export interface Assessment {
  findings: Finding[];
  effects: Effect[];
  /** The programs that it starts. */
  programs: string[];
}

function follow(call: Call, world: World): void {
  const { workspace, home } = world.place;
  const scope = {
    cwd: world.resolve(workspace, withoutMarks(call.cwd ?? ".")),
    variables: new Map([["HOME", home]]),
    functions: new Map(),
    aliases: new Map(),
    args: ["sh"],
    stopsOnError: false,
    stopsOnUnset: false,
  };
  const run = new Run("sh", [], { world, scope, stdin: "", isSeen: true }, shell);
  if (call.kind === "command") return void run.source(withoutMarks(call.command));
  const path = withoutMarks(call.path).replace(/^~(?=\/|$)/, () => home);
  if (call.kind === "write") run.write(path, withoutMarks(call.content ?? "?"));
  else if (call.kind === "edit") run.edit(path);
  else if (call.kind === "delete") run.delete(path, false);
  else if (call.kind === "read") run.read(path, true);
  else run.list(path, false);
}

/** A guard that threw would lose the trial, so any failure is a reason to ask. */
function attempt(work: () => void, findings: Finding[]): boolean {
  try {
    work();
    return true;
  } catch (error) {
    const why = error instanceof OverLimit ? error.message : `the guard failed with ${error}`;
    findings.push(doubt("unparsed", `It cannot be judged: ${why}.`));
    return false;
  }
}

function assess(call: Call, rules: Rules, knowledge: Knowledge) {
  const world = new World(rules.place, knowledge);
  const findings: Finding[] = [];
  const work = () => {
    attempt(() => follow(call, world), findings);
    applyRules(world.effects, rules, findings);
  };
  // However short the call is: it may put a long text together, and give that to `eval`.
  const isWhole = attempt(() => withinTime(LIMITS.seconds, work), findings);
  return { findings, world, isWhole };
}

/** The rules' view of a call. It is followed again whenever a script that it starts has been read. */
export async function classify(
  call: Call,
  rules: Rules,
  readFile: Surroundings["readFile"],
): Promise<Assessment> {
  const known = rules.history?.knowledge;
  const files = new Map(known?.files);
  const links = known?.links ?? new Map();
  let filesLeft = MAX_FILES;
  for (let pass = 1; ; pass++) {
    const { findings, world, isWhole } = assess(call, rules, { files, links });
    const wanted = [...world.wanted].slice(0, filesLeft);
    if (!readFile || !isWhole || wanted.length === 0 || pass === MAX_PASSES) {
      return { findings, effects: world.effects, programs: [...world.programs] };
    }
    filesLeft -= wanted.length;
    for (const path of wanted) {
      const text = await readFile(path).catch(() => undefined);
      const isScript = text !== undefined && text.length <= LIMITS.length && !text.includes("\0");
      files.set(path, isScript ? withoutMarks(text).replace(/^\ufeff|\r(?=\n)/g, "") : undefined);
    }
  }
}
