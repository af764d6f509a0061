import { join } from "node:path";
import { Fault, InputError, type SandboxKind } from "@loopyard/contract";
import { covering } from "@loopyard/sandbox";
import { openRepository } from "./history/range.ts";
import { readHistory } from "./history/read.ts";
import { cancelReverts } from "./history/reverts.ts";
import { rolesOf } from "./history/roles.ts";
import { applied } from "./history/tree.ts";
import { Destination } from "./output/destination.ts";
import { REPORT, writeTask } from "./output/folder.ts";
import { counted, reportOf, type TaskReport } from "./output/report.ts";
import { type Model, type Requirement, requirementsOf } from "./output/requirements.ts";
import { planParts } from "./plan/parts.ts";
import { type Plan, planPart } from "./plan/plan.ts";
import { NothingPasses } from "./plan/survey.ts";
import { chooseSettings, type Wishes } from "./running/choose.ts";
import { Journal } from "./running/journal.ts";
import { proposeCommand } from "./running/propose.ts";
import type { Settings, Tools } from "./settings.ts";

export interface MiningRequest extends Wishes {
  repository: string;
  range: string;
  out: string;
  /** Globs of the part of the repository whose changes count. */
  paths?: string[];
  /** Globs of the files that `{files}` takes in, in place of a guess. */
  tests?: string[];
  /** Write a folder of this many tasks, and not one task. */
  split?: number;
  model?: Model;
}

export interface Mined {
  out: string;
  test: Pick<Settings, "command" | "report" | "install">;
  tasks: (TaskReport & { dir: string; reportFile: string })[];
}

const tidied = (globs?: string[]) =>
  globs?.map((glob) => glob.replace(/^(\.\/)+|\/+$/g, "").replace(/^\.?$/, "**"));

/** Everything that can be refused without running a test is refused here. */
export function prepareMining(request: MiningRequest, sandbox: SandboxKind) {
  const problem = request.model?.providers.problemWith(request.model.name);
  if (problem) throw new InputError(`--model ${request.model?.name}: ${problem}`);
  const git = openRepository(request.repository);
  const destination = new Destination(request.out, git);
  const history = readHistory(git, request.range);
  const deltas = history.commits.map(({ changes }) => changes);
  const everyPath = [...new Set([history.base, ...deltas].flatMap((files) => [...files.keys()]))];
  const [paths, tests] = [tidied(request.paths), tidied(request.tests)];
  for (const [flag, globs = []] of [
    ["--path", paths],
    ["--tests", tests],
  ] as const) {
    const idle = globs.find((glob) => !everyPath.some(covering([glob])));
    if (idle)
      throw new InputError(
        `${flag} ${idle} matches no file of the range. A glob starts at the top of the repository.`,
      );
  }
  const isMined = paths?.length ? covering(paths) : () => true;
  const proposal = proposeCommand(git, applied(history.base, ...deltas), isMined);
  const settings = chooseSettings(request, proposal, sandbox);
  const roles = rolesOf(everyPath, { command: settings.command, isMined, tests });
  return { request, git, destination, history, settings, roles };
}

/** Makes tasks of a repository's history. Started again after any failure, it goes on where it was. */
export async function mine(
  prepared: ReturnType<typeof prepareMining>,
  means: Omit<Tools, "journal">,
): Promise<Mined> {
  const { request, git, destination, history, settings, roles } = prepared;
  const { command, report, install } = settings;
  if (request.command === undefined) {
    means.onProgress(
      `no --test-command was given, so the tests run with: ${command} (--report ${report})`,
    );
    if (install !== request.install)
      means.onProgress(`no --install was given, so it is: ${install}`);
  }
  const journal = new Journal(await destination.open());
  if (journal.size > 0)
    means.onProgress(`continuing, with ${counted(journal.size, "result")} from before`);

  const { split } = request;
  const idOf = (index: number) =>
    split
      ? `${destination.name}-${String(index + 1).padStart(String(split).length, "0")}`
      : destination.name;
  const toolsFor = (index: number): Tools => ({
    ...means,
    journal,
    onProgress: (line) => means.onProgress(`${idOf(index)}: ${line}`),
  });
  const whole = { ...history, commits: cancelReverts(git, history.base, history.commits, roles) };
  const plans = await planParts(whole, roles, split ?? 1, (part, index) =>
    planPart(git, part, roles, settings, toolsFor(index)),
  ).catch((error) => {
    // The user may now mend the image or the machine, which the journal would not notice.
    if (error instanceof NothingPasses) journal.forget();
    destination.tidy();
    if (!(error instanceof Fault && error.owner === "task")) throw error;
    throw new InputError(`${error.message}\nCheck --image, --dockerfile and --install.`);
  });

  // Before the folder is touched: a model takes long, and a kill meanwhile must leave it empty.
  const worded: [Plan, Requirement[]][] = [];
  for (const [index, plan] of plans.entries()) {
    worded.push([plan, await requirementsOf(plan, history.people, request.model, toolsFor(index))]);
  }
  const tasks: Mined["tasks"] = [];
  await destination.fill(async (draft) => {
    for (const [index, [plan, requirements]] of worded.entries()) {
      const report = reportOf(idOf(index), plan, requirements, history);
      const folder = split ? idOf(index) : "";
      await writeTask(join(draft, folder), plan, requirements, report);
      const dir = join(destination.dir, folder);
      tasks.push({ ...report, dir, reportFile: join(dir, REPORT) });
    }
    means.signal.throwIfAborted();
  });
  return { out: destination.dir, test: { command, report, install }, tasks };
}
