// An agent that has only the requirements. It shares no code with the generator, and it throws at
// any sentence that it does not understand.

const NAME = "`(\\w+)`";
const VALUE = "`([^`]+)`";

/** Runs the handler of the first pattern that matches all of the text. */
function understand(text, handlers) {
  for (const [pattern, handle] of Object.entries(handlers)) {
    const source = pattern.replaceAll("NAME", NAME).replaceAll("VALUE", VALUE);
    const match = new RegExp(`^${source}$`, "s").exec(text);
    if (match) return handle(...match.slice(1));
  }
  throw new Error(`not understood: ${text}`);
}

const items = (list) => list.split(/, and |, | and /);
const by = (parts, name) => parts.find((part) => part.name === name);
const drop = (parts, name) => parts.splice(parts.indexOf(by(parts, name)), 1);

function constrain(field, clauses) {
  const set = (more) => Object.assign(field, more);
  for (const clause of items(clauses)) {
    understand(clause, {
      "is (not )?required": (not) => set({ required: !not }),
      "has no default": () => set({ default: undefined }),
      "defaults to VALUE": (value) => set({ default: JSON.parse(value) }),
      "may (not )?be null": (not) => set({ nullable: !not }),
      "(is|need not be) unique": (is) => set({ unique: is === "is" }),
      "must (?:be|have) (?:at least|on or after) VALUE(?: characters?)?": (min) =>
        set({ min: JSON.parse(min) }),
      "must (?:be|have) (?:at most|on or before) VALUE(?: characters?)?": (max) =>
        set({ max: JSON.parse(max) }),
      "has no lower bound": () => set({ min: undefined }),
      "has no upper bound": () => set({ max: undefined }),
      "has the delete policy (.+)": (onDelete) => set({ onDelete: onDelete.replace(" ", "-") }),
    });
  }
  return field;
}

const fieldOf = (text) =>
  understand(text, {
    "NAME is an? (.+?)\\. It (.+)\\.": (name, kind, clauses) => {
      const type = understand(kind, {
        "enum of (.+)": (list) => ({
          type: "enum",
          values: items(list).map((one) => one.slice(2, -2)),
        }),
        "reference to NAME": (target) => ({ type: "reference", target }),
        "(\\w+)": (type) => ({ type }),
      });
      return constrain({ name, ...type }, clauses);
    },
  });

const clause = (op) => (field, value) => ({ field, op, value: JSON.parse(value) });

const conditionOf = (text) =>
  understand(text, {
    "NAME is VALUE": clause("is"),
    "NAME is (?:at least|on or after) VALUE": clause("at-least"),
    "NAME is (?:at most|on or before) VALUE": clause("at-most"),
  });

const effectOf = (text) =>
  understand(text, {
    "sets NAME to VALUE": clause("set"),
    "adds VALUE to NAME": (value, field) => clause("add")(field, value),
    "subtracts VALUE from NAME": (value, field) => clause("add")(field, `-${value}`),
  });

function* objectsIn(value) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const inner of Object.values(value)) yield* objectsIn(inner);
}

function replace(within, keys, old, name, applies = () => true) {
  for (const object of objectsIn(within)) {
    for (const key of keys) if (object[key] === old && applies(object)) object[key] = name;
  }
}

/** Changes `collections` as the requirement says. */
export function follow(collections, requirement) {
  const of = (name) => by(collections, name);
  const enumOf = (field, entity) => by(of(entity).fields, field);
  for (const item of requirement
    .trim()
    .split(/^\d+\. /m)
    .slice(1)) {
    understand(item.trim(), {
      "Add the collection NAME, with these fields:(.+)": (name, list) => {
        const fields = list
          .split(/\n +- /)
          .slice(1)
          .map(fieldOf);
        collections.push({ name, fields, actions: [], analytics: [] });
      },
      "Rename the collection NAME to NAME\\.": (old, name) => {
        of(old).name = name;
        replace(collections, ["target"], old, name);
      },
      "Remove the collection NAME, with its actions and analytics\\.": (name) =>
        drop(collections, name),
      "Add a field to NAME: (.+)": (entity, text) => of(entity).fields.push(fieldOf(text)),
      "Rename the (field|action|analytic) NAME of NAME to NAME\\.": (kind, old, entity, name) => {
        by(of(entity)[`${kind}s`], old).name = name;
        if (kind === "field") replace(of(entity), ["field", "groupBy"], old, name);
      },
      "Remove the (field|action|analytic) NAME of NAME\\.": (kind, name, entity) =>
        drop(of(entity)[`${kind}s`], name),
      "Add the action NAME to NAME\\. Its guard is that (.+?)\\. It (.+)\\.": (
        name,
        entity,
        guard,
        effects,
      ) =>
        of(entity).actions.push({
          name,
          guard: conditionOf(guard),
          effects: items(effects).map(effectOf),
        }),
      "Add the analytic NAME\\. It is the (count|sum|mean|min|max)\\w* of (?:NAME over )?(?:all|the) rows of NAME(?: whose (.+?))?(?:, grouped by NAME)?\\.":
        (name, aggregate, field, entity, filter, groupBy) =>
          of(entity).analytics.push({
            name,
            aggregate,
            field,
            groupBy,
            filter: filter && conditionOf(filter),
          }),
      'Add the value `"(\\w+)"` to the enum NAME of NAME\\.': (value, field, entity) =>
        enumOf(field, entity).values.push(value),
      'Remove the value `"(\\w+)"` from the enum NAME of NAME\\.': (value, field, entity) => {
        const { values } = enumOf(field, entity);
        values.splice(values.indexOf(value), 1);
      },
      'Rename the value `"(\\w+)"` of the enum NAME of NAME to `"(\\w+)"`\\.': (
        old,
        field,
        entity,
        name,
      ) => {
        const { values } = enumOf(field, entity);
        values[values.indexOf(old)] = name;
        replace(
          of(entity),
          ["default", "value"],
          old,
          name,
          (one) => (one.field ?? one.name) === field,
        );
      },
      "Change the field NAME of NAME: from now on it (.+)\\.": (field, entity, clauses) =>
        constrain(enumOf(field, entity), clauses),
      "Change the action NAME of NAME: from now on its guard is only that (.+)\\.": (
        action,
        entity,
        guard,
      ) => {
        by(of(entity).actions, action).guard = conditionOf(guard);
      },
    });
  }
}
