import { basename } from "node:path/posix";
import { isDeepStrictEqual } from "node:util";
import { plainFile } from "@loopyard/contract";
import type { Sandbox } from "@loopyard/sandbox";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";

const MAX_BYTES = 16 * 2 ** 20;

type Table = Record<string, unknown>;

/** The agent's text with the task's runner settings in it; undefined if it has them already. */
type Mend = (agents: string, tasks: string) => string | undefined;

const tableOf = (value: unknown) => (typeof value === "object" && value ? (value as Table) : {});

/** `into`, with the keys that match as `from` has them. */
function taking(into: unknown, from: unknown, keys: RegExp): Table {
  const kept = Object.entries(tableOf(into)).filter(([key]) => !keys.test(key));
  const taken = Object.entries(tableOf(from)).filter(([key]) => keys.test(key));
  return Object.fromEntries([...kept, ...taken]);
}

/** `into`, with the matching keys of one of its tables as `from` has them. */
function takingWithin(into: Table, from: Table, name: string, keys: RegExp): Table {
  return name in into || name in from
    ? { ...into, [name]: taking(into[name], from[name], keys) }
    : into;
}

const PYTEST_SECTION = /^\[tool:pytest\](?:(?!\n\[)[\s\S])*/gm;
const withoutMark = (text: string) => text.replace(/^\uFEFF/, "");

const MENDS = new Map<string, Mend>([
  [
    "package.json",
    (agents, tasks) => {
      const [own, wanted] = [agents, tasks].map((text) => tableOf(JSON.parse(text || "{}")));
      const settings = taking(own, wanted, /^(jest|mocha|ava|tap)$/);
      const mended = takingWithin(settings, tableOf(wanted), "scripts", /^(pre|post)?test(:|$)/);
      return isDeepStrictEqual(mended, own) ? undefined : `${JSON.stringify(mended, null, 2)}\n`;
    },
  ],
  [
    "pyproject.toml",
    (agents, tasks) => {
      const [own, wanted] = [parseToml(agents), parseToml(tasks)];
      if (isDeepStrictEqual(tableOf(own.tool).pytest, tableOf(wanted.tool).pytest))
        return undefined;
      return stringifyToml(takingWithin(own, wanted, "tool", /^pytest$/));
    },
  ],
  [
    "setup.cfg",
    (agents, tasks) => {
      const [own, wanted] = [agents, tasks].map(
        (text) => text.match(PYTEST_SECTION)?.join("\n") ?? "",
      );
      return own === wanted ? undefined : `${agents.replace(PYTEST_SECTION, "")}\n${wanted}\n`;
    },
  ],
]);

async function textAt(sandbox: Sandbox, path: string): Promise<string | undefined> {
  const content = await sandbox.get("workspace", path, MAX_BYTES);
  return content instanceof Uint8Array ? withoutMark(Buffer.from(content).toString()) : undefined;
}

/**
 * Makes a change to a grader's workspace, and then puts back the test runner's settings in the
 * project files that it touched. The rest of those files is the agent's to edit.
 */
export async function keepingRunnerSettings(
  sandbox: Sandbox,
  changed: readonly { type: string; path: string }[],
  change: () => Promise<void>,
): Promise<void> {
  const files = [];
  for (const { type, path } of changed) {
    const mend = MENDS.get(basename(path));
    if (!mend || type === "delete" || type === "dir" || path.includes("node_modules/")) continue;
    files.push({ path, mend, tasks: await textAt(sandbox, path) });
  }
  await change();
  for (const { path, mend, tasks } of files) {
    const agents = await textAt(sandbox, path);
    // What cannot be read, such as a link, cannot be checked, so the task's own file stands.
    const text = agents === undefined ? (tasks ?? "") : attempt(mend, agents, tasks ?? "");
    if (text === undefined) continue;
    await sandbox.put("workspace", [plainFile(path, text)]);
  }
}

/** A file that does not parse is left for the runner to refuse. */
function attempt(mend: Mend, agents: string, tasks: string): string | undefined {
  try {
    return mend(agents, tasks);
  } catch {
    return undefined;
  }
}
