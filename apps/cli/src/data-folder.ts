import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError, LOOPYARD_VERSION, messageOf } from "@loopyard/contract";
import { LATEST_MIGRATION } from "@loopyard/store/version";
import type { Home } from "./settings.ts";

/** Says what last opened the embedded database, since even to look inside would write to it. */
const STAMP = "version.json";

function stampOf(dataDir: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readFileSync(join(dataDir, STAMP), "utf8")));
  } catch {
    // The database's own list of migrations is checked too.
    return {};
  }
}

const isAfter = (theirs: unknown, ours: string) =>
  typeof theirs === "string" && theirs.localeCompare(ours, "en", { numeric: true }) > 0;

/** Throws for a data folder that a newer Loopyard has opened. It changes nothing. */
export function refuseNewer({ dataDir, team }: Home): void {
  const { loopyard, migration } = team ? {} : stampOf(dataDir);
  if (!isAfter(loopyard, LOOPYARD_VERSION) && !isAfter(migration, LATEST_MIGRATION)) return;
  const which = isAfter(loopyard, LOOPYARD_VERSION)
    ? `version ${loopyard}, and this is ${LOOPYARD_VERSION}`
    : `it has the migration ${migration}`;
  throw new InputError(
    `${dataDir} is from a newer Loopyard (${which}), and was left as it is. ` +
      "Upgrade this one, or use another --data-dir.",
  );
}

/** For the folder's owner, before it opens the database. */
export function stampDataFolder(dataDir: string): void {
  const [path, stamp] = [
    join(dataDir, STAMP),
    { loopyard: LOOPYARD_VERSION, migration: LATEST_MIGRATION },
  ];
  writeFileSync(`${path}.new`, `${JSON.stringify(stamp)}\n`);
  renameSync(`${path}.new`, path);
}

/** Node's recursive `mkdir` never returns under /proc, where one step alone fails at once. */
function makeFolder(dir: string): void {
  if (!existsSync(dirname(dir))) makeFolder(dirname(dir));
  try {
    mkdirSync(dir, { mode: 0o700 });
  } catch (error) {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** Makes the data folder, for this user alone: it holds hidden tests and solutions. */
export function prepareHome(home: Home): Home {
  refuseNewer(home);
  try {
    makeFolder(home.dataDir);
    return { ...home, dataDir: realpathSync(home.dataDir) };
  } catch (error) {
    throw new InputError(`cannot use ${home.dataDir} as the data folder: ${messageOf(error)}`);
  }
}
