import { InputError, isRecord, messageOf } from "@loopyard/contract";

export const MAX_FILE_BYTES = 256 * 2 ** 20;
const MAX_VERSIONS = 500;
const MAX_CASES = 1e12;

export interface FailureSets {
  cases: number;
  /** Each one's `failures` are case numbers, rising, with none twice. */
  versions: { name: string; failures: Float64Array }[];
  /** What a reader should know of where the sets came from. */
  notes?: string[];
}

const SHAPE = '{"cases": N, "failures": {"VERSION": [case numbers]}}';

type Refuse = (message: string) => never;

const shown = (value: unknown) =>
  (typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "nothing")).slice(0, 60);

/** In the file's order. `JSON.parse` would keep the last of two alike, and sort numeric names. */
function versionNames(json: string, refuse: Refuse): string[] {
  const [keys, names] = [new Set<string>(), new Set<string>()];
  let [depth, section] = [0, ""];
  for (const [token, quoted, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (quoted === undefined) depth += token === "{" ? 1 : -1;
    if (quoted === undefined || !colon) continue;
    const key: string = JSON.parse(quoted);
    if (depth === 1) {
      if (keys.has(key)) refuse(`the key ${shown(key)} is there twice`);
      keys.add(key);
      section = key;
    } else if (depth === 2 && section === "failures") {
      if (names.has(key)) refuse(`two versions are named ${shown(key)}`);
      names.add(key);
    }
  }
  return [...names];
}

function setOf(name: string, list: unknown, cases: number, refuse: Refuse): Float64Array {
  const place = `failures[${shown(name)}]`;
  if (!Array.isArray(list)) refuse(`${place} must be a list of case numbers, not ${shown(list)}`);
  const wrong = list.findIndex((one) => !Number.isInteger(one) || one < 0 || one > cases);
  if (wrong !== -1) {
    const range = `whole numbers from 0 to ${cases - 1}, or from 1 to ${cases}`;
    refuse(`${place}[${wrong}] is ${shown(list[wrong])}, but cases are ${range}`);
  }
  const numbers = new Float64Array(list);
  if (numbers.every((one, index) => index === 0 || one > (numbers[index - 1] ?? 0))) return numbers;
  return numbers.sort().filter((one, index) => one !== numbers[index - 1]);
}

/** Reads the file of `ensemble stats`. `place` names it in messages. */
export function readFailureSets(json: string, place: string): FailureSets {
  const refuse: Refuse = (message) => {
    throw new InputError([{ place, message }]);
  };
  let file: unknown;
  try {
    file = JSON.parse(json);
  } catch (error) {
    const why = json.trim() === "" ? "is empty" : `is not JSON (${messageOf(error)})`;
    refuse(`${why}; expected ${SHAPE}`);
  }
  if (!isRecord(file)) refuse(`expected ${SHAPE}`);
  const { cases, failures } = file;
  if (typeof cases !== "number" || !Number.isInteger(cases) || cases < 1 || cases > MAX_CASES) {
    refuse(`"cases" must be a whole number from 1 to 10^12, not ${shown(cases)}`);
  }
  if (!isRecord(failures)) refuse(`"failures" must map each version to its cases, as in ${SHAPE}`);
  const names = versionNames(json, refuse);
  if (names.length < 2) {
    refuse(`an ensemble needs at least two versions, and "failures" has ${names.length}`);
  }
  if (names.length > MAX_VERSIONS) {
    refuse(`"failures" has ${names.length} versions, over the limit of ${MAX_VERSIONS}`);
  }

  let repeats = 0;
  const versions = names.map((name) => {
    const set = setOf(name, failures[name], cases, refuse);
    repeats += (failures[name] as unknown[]).length - set.length;
    return { name, failures: set };
  });
  const fromZero = versions.find((version) => version.failures[0] === 0);
  const fromOne = versions.find((version) => version.failures.at(-1) === cases);
  if (fromZero && fromOne) {
    refuse(
      `${shown(fromZero.name)} fails case 0 and ${shown(fromOne.name)} case ${cases}, but there ` +
        `are only ${cases} cases: count them from 0 or from 1`,
    );
  }
  const notes = [`A case that a version lists again counts once. Repeats dropped: ${repeats}.`];
  return { cases, versions, notes: repeats > 0 ? notes : [] };
}
