import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { applyChange } from "../src/changes/apply.ts";
import { CHANGE_KINDS, changeSchema } from "../src/changes/change.ts";
import { RULES } from "../src/rules.ts";
import { withoutIds } from "../src/schema.ts";
import { CATEGORIES } from "../src/suite/script.ts";
import { follow } from "./reader.ts";
import { failuresOf, stagesOf } from "./support.ts";

const SEEDS = Number(process.env.LOOPYARD_TEST_STAMINA_SEEDS ?? 12);
const TURNS = Number(process.env.LOOPYARD_TEST_STAMINA_TURNS ?? 8);
const SLOW = 60_000 + SEEDS * TURNS * 1000;

/** The stages of each scenario. */
const scenarios = [];
const scratch = mkdtempSync(join(tmpdir(), "loopyard-stamina-"));
afterAll(() => rmSync(scratch, { recursive: true }));

beforeAll(async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const stages = [];
    const changesPerTurn = [5, 1, 20, 5][seed % 4];
    for await (const stage of stagesOf({ seed, turns: TURNS, changesPerTurn })) {
      stages.push({ ...stage, place: `seed ${seed}, turn ${stage.number}`, before: stages.at(-1) });
    }
    scenarios.push(stages);
  }
}, SLOW);

const allStages = () => scenarios.flat();
const lastStages = () => scenarios.map((stages) => stages.at(-1));

test("the seeds draw every kind of change, and every category of test", () => {
  const changes = allStages().flatMap((stage) => (stage.before ? stage.changes : []));
  expect(new Set(changes.map((change) => changeSchema.parse(change).kind))).toEqual(
    new Set(CHANGE_KINDS),
  );
  const ids = allStages().flatMap(({ own }) => own.map(({ id }) => id));
  expect(new Set(ids.map((id) => id.split(": ")[0]))).toEqual(new Set(CATEGORIES));
  for (const { own, number } of allStages()) {
    expect(new Set(own.map(({ id }) => id)).size).toBe(own.length);
    expect(own.filter(({ id }) => !id.endsWith(`(turn ${number})`))).toEqual([]);
  }
});

test(
  "the reference passes every turn, with all the older tests that are not retired",
  async () => {
    for (const stage of allStages()) {
      expect(await failuresOf(stage.live, stage, stage.collections), stage.place).toEqual([]);
    }
  },
  SLOW,
);

test(
  "the previous turn's server fails a test of the turn's own",
  async () => {
    for (const stage of allStages().filter(({ before }) => before)) {
      expect(await failuresOf(stage.own, stage, stage.before.collections), stage.place).not.toEqual(
        [],
      );
    }
  },
  SLOW,
);

test(
  "so does a server that has made all of a turn's changes but the last",
  async () => {
    for (const stage of allStages().filter(({ before }) => before)) {
      const start = { schema: stage.before.schema, touched: [] };
      const { schema } = stage.changes.slice(0, -1).reduce(applyChange, start);
      expect(
        await failuresOf(stage.own, stage, schema.entities.map(withoutIds)),
        stage.place,
      ).not.toEqual([]);
    }
  },
  SLOW,
);

/** Without the keys that say nothing. */
const stated = (collections) =>
  JSON.parse(JSON.stringify(collections), (key, value) =>
    value === null || (/^(unique|required)$/.test(key) && !value) ? undefined : value,
  );

test("the requirements alone tell all that the reference is built from, at every turn", () => {
  for (const stages of scenarios) {
    const collections = [];
    for (const stage of stages) {
      follow(collections, stage.requirement);
      expect(stated(collections), stage.place).toEqual(stated(stage.collections));
    }
  }
});

test("every status that a test expects is stated in the rule for its request or the one it cites", () => {
  const rules = Object.values(RULES);
  const successes = [
    [/^POST \/_reset$/, RULES.reset],
    [/^POST \/[^/]+$/, RULES.create],
    [/^POST /, RULES.actions],
    [/^GET \/analytics\//, RULES.analytics],
    [/^GET /, RULES.read],
    [/^PATCH /, RULES.update],
    [/^DELETE /, RULES.remove],
  ];
  const steps = allStages().flatMap(({ own }) => own.flatMap(({ steps }) => steps));
  const unfounded = steps.filter(({ send, status, rule }) => {
    const cited = rules[rule - 1];
    const text = status < 300 ? successes.find(([form]) => form.test(send))[1] : cited;
    return !cited || !new RegExp(`answers (\\d+ in a path and )?${status}`).test(text);
  });
  expect(unfounded.slice(0, 3)).toEqual([]);
});

test(
  "a rename retires no test, and the old tests then use the new name",
  async () => {
    const renames = allStages().filter(
      ({ changes }) => changes.length === 1 && changes[0].kind.startsWith("rename-"),
    );
    expect(renames.length).toBeGreaterThan(2);
    for (const stage of renames) {
      const retired = Object.values(stage.unit.retires).flat();
      expect(
        retired.filter((id) => !id.startsWith("old-names: ")),
        stage.place,
      ).toEqual([]);
      expect(stage.own.map(({ id }) => id.split(": ")[0])).toEqual(["old-names"]);
      expect(await failuresOf(stage.before.live, stage, stage.before.collections)).not.toEqual([]);
    }
  },
  SLOW,
);

const shifted = (bound, by) =>
  typeof bound === "number"
    ? bound + by
    : new Date(Date.parse(bound) + by * 864e5).toISOString().slice(0, 10);

/** Each fault as a category that must catch it, a part of a collection, and what is wrong there. */
function* faultsOf({ fields, actions, analytics }) {
  for (const field of fields) {
    const step = field.type === "number" ? 0.25 : 1;
    for (const side of ["min", "max"].filter((side) => field[side] !== undefined)) {
      for (const by of [step, -step]) yield ["bounds", field, { [side]: shifted(field[side], by) }];
    }
    yield ["nulls", field, { nullable: !field.nullable }];
    yield ["defaults", field, { required: !field.required }];
    if (field.unique) yield ["uniqueness", field, { unique: false }];
    for (const onDelete of field.target ? ["cascade", "restrict", "set-null"] : []) {
      if (onDelete !== field.onDelete) yield ["deletes", field, { onDelete }];
    }
  }
  for (const action of actions) {
    const { guard, effects } = action;
    if (guard.op !== "is")
      yield ["guards", guard, { value: shifted(guard.value, guard.op === "at-most" ? 1 : -1) }];
    yield ["effects", action, { effects: effects.slice(1) }];
  }
  for (const analytic of analytics) {
    for (const aggregate of analytic.field ? ["count", "sum", "mean", "min", "max"] : []) {
      if (aggregate !== analytic.aggregate) yield ["analytics", analytic, { aggregate }];
    }
    if (analytic.filter) yield ["analytics", analytic, { filter: undefined }];
  }
}

test(
  "a fault in any one bound, policy, guard or aggregate is caught in its category",
  async () => {
    let planted = 0;
    for (const stage of lastStages()) {
      const collections = structuredClone(stage.collections);
      for (const collection of collections) {
        const prefix = `$${stage.schema.entities.find(({ name }) => name === collection.name).id}`;
        const near = stage.live.filter(({ steps }) =>
          steps.some(({ send }) => send === `POST /${prefix}`),
        );
        for (const [category, part, fault] of faultsOf(collection)) {
          const sound = { ...part };
          const tests = near.filter(({ id }) => id.startsWith(category));
          Object.assign(part, fault);
          const what = `${stage.place}: ${JSON.stringify([sound, fault])}`;
          expect(await failuresOf(tests, stage, collections), what).not.toEqual([]);
          Object.assign(part, sound);
          planted += 1;
        }
      }
    }
    expect(planted).toBeGreaterThan(50 * SEEDS);
  },
  SLOW,
);

test(
  "a server that still answers to an old name, as well as the new, is caught",
  async () => {
    const caught = new Set();
    for (const stage of allStages()) {
      const change = stage.changes.at(-1);
      const kind = /^rename-(.*)/.exec(change.kind)?.[1];
      if (!kind) continue;
      const collections = structuredClone(stage.collections);
      const owner = collections.find(({ name }) => name === change.entity);
      const parts = kind === "entity" ? collections : owner[`${kind}s`];
      if (parts) {
        parts.push({
          ...parts.find(({ name }) => name === change.to),
          name: change[kind],
          required: false,
        });
      } else owner.fields.find(({ name }) => name === change.field).values.push(change.value);
      const tests = stage.own.filter(({ id }) => id.startsWith("old-names"));
      expect(await failuresOf(tests, stage, collections), stage.place).not.toEqual([]);
      caught.add(kind);
    }
    expect(caught.size).toBeGreaterThan(2);
  },
  SLOW,
);

test.each([
  ["bounds", "checks", "!(size > field.max)", "true"],
  ["types", "checks", "return day >= 1 && day <= days", "return day >= 1 && day <= 31"],
  ["types", "checks", "integer: Number.isInteger", "integer: Number.isFinite"],
  [
    "guards",
    "checks",
    "if (row[field] === null) return false;",
    "if (row[field] === null) return true;",
  ],
  ["deletes", "api", "of doomed) {", "of [...doomed]) {"],
  ["deletes", "api", "if (row[field.name] === id) yield", "yield"],
  ["references", "api", "!tables.get(field.target).rows.has(value)", "false"],
  ["uniqueness", "api", "other.id !== next.id && ", ""],
  [
    "round-trips",
    "api",
    "const next = { ...row, ...body };",
    "const next = { ...row, ...body, _v: 1 };",
  ],
  ["unknown-ids", "api", "table.rows.get(Number(second))", "table.rows.get(Number(second)) ?? {}"],
  ["effects", "api", "throw new Refused(409, `${", "new Refused(409, `${"],
  ["analytics", "analytics", "total / numbers.length", "total / rows.length"],
  ["analytics", "analytics", "if (key !== null)", ""],
])(
  "%s tests catch a slip in the server's %s: %s",
  async (category, file, sound, slip) => {
    const copy = mkdtempSync(join(scratch, "server-"));
    cpSync(new URL("../programs/reference", import.meta.url), copy, { recursive: true });
    const source = readFileSync(join(copy, `${file}.mjs`), "utf8");
    expect(source).toContain(sound);
    writeFileSync(
      join(copy, `${file}.mjs`),
      source.replaceAll(sound, () => slip),
    );
    const { createApi } = await import(join(copy, "api.mjs"));
    let failures = [];
    for (const stage of allStages()) {
      const tests = stage.own.filter(({ id }) => id.startsWith(category));
      if (failures.length === 0)
        failures = await failuresOf(tests, stage, stage.collections, createApi);
    }
    expect(failures).not.toEqual([]);
  },
  SLOW,
);
