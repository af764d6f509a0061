import { relocated, SUITE_PREFIX, type SuiteSummary, type SuiteView } from "@loopyard/contract";
import { planTasks, storeTasks } from "../run/plan-tasks.ts";
import { openService, type ServiceFlags, serviceWith } from "../service.ts";
import { colors, note, type OutputFlags, printResult } from "../view/output.ts";
import { count, safeLine, table, toSeconds } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;

const pinned = ({ name, version }: SuiteSummary) => safeLine(`${name}@${version}`);
const created = ({ createdAt }: SuiteSummary) => safeLine(toSeconds(createdAt));

const suitesWith = (name: string, flags: Flags) => serviceWith("suite", name, flags).client.suites;

function describeSuites(suites: SuiteSummary[]): string {
  if (suites.length === 0) return "No suites. Make one with `loopyard suites create NAME TASK…`.";
  const rows = suites.map((suite) => [
    safeLine(suite.name) + (suite.archivedAt ? " (archived)" : ""),
    String(suite.version),
    String(suite.taskCount),
    created(suite),
    safeLine(suite.description ?? "", 60),
  ]);
  return table(["SUITE", "VERSION", "TASKS", "CREATED", "DESCRIPTION"], rows);
}

export async function list(flags: Flags & { archived?: boolean }): Promise<void> {
  const { client, isBlank } = openService(flags);
  const items: SuiteSummary[] = [];
  if (!isBlank) {
    for await (const each of client.suites.list({ withArchived: flags.archived })) items.push(each);
  }
  printResult(flags, { items }, () => describeSuites(items));
}

function describeSuite(suite: SuiteView): string {
  const facts = [
    count(suite.taskCount, "task"),
    `created ${created(suite)}`,
    suite.version !== suite.currentVersion && `the current version is ${suite.currentVersion}`,
    suite.archivedAt && "archived",
  ];
  const about = suite.description ? `: ${safeLine(suite.description, 1000)}` : "";
  const rows = suite.tasks.map(({ id, version }) => [safeLine(id), safeLine(version)]);
  return [
    colors.bold(pinned(suite)) + about,
    facts.filter(Boolean).join("; "),
    "",
    table(["TASK", "VERSION"], rows),
  ].join("\n");
}

export async function show(word: string, flags: Flags): Promise<void> {
  const reference = word.startsWith(SUITE_PREFIX) ? word.slice(SUITE_PREFIX.length) : word;
  const suite = await suitesWith(reference, flags).get(reference);
  printResult(flags, suite, () => describeSuite(suite));
}

export async function create(
  name: string,
  words: string[],
  flags: Flags & { description?: string },
): Promise<void> {
  const service = openService(flags);
  const plan = await planTasks(service, words).catch((error) => {
    throw relocated(error, ({ message }) => ({ place: "", message }));
  });
  const tasks = await storeTasks(service, plan);
  const suite = await service.client.suites.save({ name, tasks, description: flags.description });
  const size = count(suite.taskCount, "task");
  printResult(flags, suite, () =>
    suite.created
      ? `Created ${pinned(suite)}, of ${size}`
      : `No new version: ${pinned(suite)} has the same ${size}, and is the current one`,
  );
  if (flags.json) return;
  note(`Run it with: ${service.commandFor(`run ${SUITE_PREFIX}${name} --agent KIND`)}`);
}

export async function versions(name: string, flags: Flags): Promise<void> {
  const items: SuiteSummary[] = [];
  for await (const suite of suitesWith(name, flags).versions(name)) items.push(suite);
  const rows = items.map((suite) => [
    pinned(suite) + (suite.version === suite.currentVersion ? " (current)" : ""),
    String(suite.taskCount),
    created(suite),
  ]);
  printResult(flags, { items }, () => table(["VERSION", "TASKS", "CREATED"], rows));
}

export async function archive(name: string, flags: Flags): Promise<void> {
  const suite = await suitesWith(name, flags).archive(name);
  const rest = `Its runs stay, and so do its versions, such as ${SUITE_PREFIX}${pinned(suite)}.`;
  printResult(flags, suite, () => `Archived ${name}. ${rest}`);
}

export async function restore(name: string, flags: Flags): Promise<void> {
  const suite = await suitesWith(name, flags).restore(name);
  printResult(flags, suite, () => `Restored ${pinned(suite)}`);
}
