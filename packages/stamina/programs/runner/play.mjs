// Plays one test: a script of requests, each with the answer that it expects.

const SHOWN = 140;
/** Added to the highest id that the test has seen, it gives one that no row has. */
const FAR = 1_000_000;

/** The server has done something that a test forbids. */
class Mismatch extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const clip = (text) => (text.length > SHOWN ? `${text.slice(0, SHOWN)}…` : text);
const show = (value) => clip(JSON.stringify(value) ?? "absent");

/** The first way in which `actual` is not `expected`, in words. */
function difference(actual, expected, place, mayHaveMore = false) {
  const wrong = () => `${place} is ${show(actual)}, not ${show(expected)}`;
  if (typeof expected === "number") {
    return typeof actual === "number" && Math.abs(actual - expected) <= 1e-6 ? undefined : wrong();
  }
  if (typeof expected !== "object" || expected === null)
    return actual === expected ? undefined : wrong();
  const isList = Array.isArray(expected);
  if (isList ? !Array.isArray(actual) || actual.length !== expected.length : !isObject(actual))
    return wrong();
  const extra = Object.keys(actual).find((key) => !Object.hasOwn(expected, key));
  if (extra !== undefined && !mayHaveMore)
    return `${place} has the key ${show(extra)}, which it must not`;
  return Object.keys(expected)
    .map((key) =>
      difference(actual[key], expected[key], isList ? `${place}[${key}]` : `${place}.${key}`),
    )
    .find(Boolean);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

class Play {
  rows = new Map();
  /** By field: how many of its filler values have been used. */
  used = new Map();
  highestId = 0;

  constructor(send, glossary) {
    this.send = send;
    this.glossary = glossary;
  }

  /** Puts current names in the place of `$id`, and the ids of rows in that of `#row`. */
  resolve(value) {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if (isObject(value)) return Object.fromEntries(this.resolve(Object.entries(value)));
    if (typeof value !== "string") return value;
    if (value === "#none") return this.highestId + FAR;
    if (value.startsWith("#")) return this.rows.get(value);
    if (!value.startsWith("$")) return value;
    return this.glossary(value.slice(1).split(".")[0]).names[value.slice(1)];
  }

  /** The one row of an entity that filler references lead to. */
  async fillerRow(entity, rule) {
    const save = `#filler ${entity}`;
    if (!this.rows.has(save)) {
      await this.step({
        send: `POST /$${entity}`,
        fill: entity,
        body: {},
        status: 201,
        rule,
        save,
      });
    }
    return save;
  }

  async bodyOf({ body, fill, omit }) {
    if (!fill) return this.resolve(body);
    const filled = {};
    for (const { field, rowOf, values } of this.glossary(fill).required) {
      if (field === omit || Object.hasOwn(body, `$${field}`)) continue;
      const used = this.used.get(field) ?? 0;
      this.used.set(field, used + 1);
      filled[`$${field}`] = rowOf ? await this.fillerRow(rowOf, 2) : values[used % values.length];
    }
    return this.resolve({ ...filled, ...body });
  }

  problemWith(answer, { save, has, equals, lacks }) {
    if (answer === undefined) return "the answer is not JSON";
    if (save) {
      if (!Number.isSafeInteger(answer?.id) || answer.id < 1)
        return "the answer has no positive integer id";
      this.rows.set(save, answer.id);
      this.highestId = Math.max(this.highestId, answer.id);
    }
    if (lacks && lacks in answer) return `the answer still has the key ${show(lacks)}`;
    return difference(answer, this.resolve(equals ?? has ?? {}), "answer", !equals);
  }

  async step(step) {
    const [method, template] = step.send.split(" ");
    const body = await this.bodyOf(step);
    const path = this.resolve(template.split("/")).join("/");
    const fail = (problem) => {
      const sent = body ? ` with ${JSON.stringify(body)}` : "";
      throw new Mismatch(
        `${method} ${path}: ${problem} (rule ${step.rule}).${sent && ` Sent${sent}`}`,
      );
    };
    const { status, text, problem } = await this.send(method, path, body);
    if (problem) throw new Mismatch(`${method} ${path}: ${problem}`);
    if (status !== step.status) fail(`expected ${step.status}, got ${status} ${clip(text)}`.trim());
    const wrong = (step.save || step.has || step.equals) && this.problemWith(parsed(text), step);
    if (wrong) fail(wrong);
  }
}

/**
 * Gives why the test fails, or undefined. `send(method, path, body)` gives `{status, text}` or
 * `{problem}`, and `glossary(entity)` the names and the filler values of the current turn.
 */
export async function play(steps, send, glossary) {
  const test = new Play(send, glossary);
  try {
    for (const step of [{ send: "POST /_reset", status: 204, rule: 1 }, ...steps])
      await test.step(step);
    return undefined;
  } catch (error) {
    if (error instanceof Mismatch) return error.message;
    throw error;
  }
}
