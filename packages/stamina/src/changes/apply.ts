import { type Entity, type Field, named, need, referencesTo, SIZES } from "../schema.ts";
import { checkSchema } from "../soundness.ts";
import { samplesOf } from "../values.ts";
import type { Change, ChangeKind, ChangeOf } from "./change.ts";
import { Draft, type Progress } from "./draft.ts";

/** The guards, effects and filters that are about a field. */
const clausesOn = ({ actions, analytics }: Entity, field: string) =>
  [
    ...actions.flatMap(({ guard, effects }) => [guard, ...effects]),
    ...analytics.flatMap(({ filter }) => filter ?? []),
  ].filter((clause) => clause.field === field);

function set<Part, Key extends keyof Part>(part: Part, key: Key, value: Part[Key]): void {
  need(JSON.stringify(part[key]) !== JSON.stringify(value), "it would change nothing");
  part[key] = value;
}

function giveUpField(draft: Draft, entity: Entity, field: Field): void {
  const [sample = null] = samplesOf(field);
  draft.giveUp({ kind: "field", name: field.name, owner: entity.id, sample });
}

/** Where in its enum the value is that a change takes away. */
function giveUpValue(draft: Draft, field: Field, value: string): number {
  const index = field.values?.indexOf(value) ?? -1;
  need(index >= 0, `${field.name} has no value ${value}`);
  draft.giveUp({ kind: "value", name: value, owner: field.id });
  return index;
}

const EDITS: { [Kind in ChangeKind]: (draft: Draft, change: ChangeOf<Kind>) => void } = {
  "add-entity"(draft, { entity: name, fields }) {
    const entity = { id: draft.newId("e"), name, fields: [], actions: [], analytics: [] };
    draft.schema.entities.push(entity);
    for (const field of fields) draft.addField(entity, field);
  },
  "rename-entity"(draft, { entity: name, to }) {
    const entity = draft.touch(draft.entity(name));
    for (const { field } of referencesTo(draft.schema, entity)) field.target = to;
    set(entity, "name", to);
    draft.giveUp({ kind: "entity", name });
  },
  "remove-entity"(draft, { entity: name }) {
    const { entities } = draft.schema;
    const [user] = referencesTo(draft.schema, draft.remove(entities, name));
    need(!user, `${user?.field.name} of ${user?.entity.name} refers to ${name}`);
    need(entities.length >= SIZES.entities.least, `${SIZES.entities.least} entities must be left`);
    draft.giveUp({ kind: "entity", name });
  },
  "add-field": (draft, { entity, field }) => draft.addField(draft.entity(entity), field),
  "rename-field"(draft, change) {
    const [entity, field] = [draft.entity(change.entity), draft.field(change)];
    giveUpField(draft, entity, field);
    for (const clause of clausesOn(entity, field.name)) clause.field = change.to;
    for (const analytic of entity.analytics) {
      for (const key of ["field", "groupBy"] as const) {
        if (analytic[key] === field.name) analytic[key] = change.to;
      }
    }
    set(field, "name", change.to);
  },
  "remove-field"(draft, { entity: name, field }) {
    const entity = draft.entity(name);
    const isUsed =
      clausesOn(entity, field).length > 0 ||
      entity.analytics.some((one) => one.field === field || one.groupBy === field);
    need(!isUsed, `an action or an analytic uses ${field}`);
    giveUpField(draft, entity, draft.remove(entity.fields, field));
  },
  "add-action"(draft, { entity, action }) {
    const { id, actions } = draft.entity(entity);
    actions.push({ ...action, id: draft.newId(`${id}.a`) });
  },
  "rename-action"(draft, { entity, action, to }) {
    const { id, actions } = draft.entity(entity);
    set(draft.touch(named(actions, action)), "name", to);
    draft.giveUp({ kind: "action", name: action, owner: id });
  },
  "remove-action"(draft, { entity, action }) {
    const { id, actions } = draft.entity(entity);
    draft.remove(actions, action);
    draft.giveUp({ kind: "action", name: action, owner: id });
  },
  "add-analytic"(draft, { entity, analytic }) {
    const { id, analytics } = draft.entity(entity);
    analytics.push({ ...analytic, id: draft.newId(`${id}.s`) });
  },
  "rename-analytic"(draft, { entity, analytic, to }) {
    set(draft.touch(named(draft.entity(entity).analytics, analytic)), "name", to);
    draft.giveUp({ kind: "analytic", name: analytic });
  },
  "remove-analytic"(draft, { entity, analytic }) {
    draft.remove(draft.entity(entity).analytics, analytic);
    draft.giveUp({ kind: "analytic", name: analytic });
  },
  "add-value"(draft, change) {
    const field = draft.field(change);
    need(field.values, `${field.name} is not an enum`);
    field.values.push(change.value);
    field.valueIds.push(draft.newId(`${field.id}.v`));
  },
  "rename-value"(draft, change) {
    const field = draft.field(change);
    field.values?.splice(giveUpValue(draft, field, change.value), 1, change.to);
    if (field.default === change.value) field.default = change.to;
    for (const clause of clausesOn(draft.entity(change.entity), field.name)) {
      if (clause.value === change.value) clause.value = change.to;
    }
  },
  "remove-value"(draft, change) {
    const field = draft.field(change);
    const index = giveUpValue(draft, field, change.value);
    field.values?.splice(index, 1);
    field.valueIds.splice(index, 1);
  },
  "set-bound": (draft, change) => set(draft.field(change), change.side, change.bound ?? undefined),
  "set-presence"(draft, change) {
    const field = draft.field(change);
    const isSame = field.required === change.required && field.default === change.default;
    need(!isSame, "it would change nothing");
    field.required = change.required;
    field.default = change.default;
  },
  "set-nullable": (draft, change) => set(draft.field(change), "nullable", change.nullable),
  "set-unique": (draft, change) => set(draft.field(change), "unique", change.unique),
  "set-delete-policy": (draft, change) => set(draft.field(change), "onDelete", change.onDelete),
  "set-guard"(draft, { entity, action, guard }) {
    set(draft.touch(named(draft.entity(entity).actions, action)), "guard", guard);
  },
};

/** Alters neither argument. Throws a `Refusal` if the change's precondition does not hold. */
export function applyChange(before: Progress, change: Change): Progress {
  const draft = new Draft(before);
  (EDITS[change.kind] as (draft: Draft, change: Change) => void)(draft, structuredClone(change));
  checkSchema(draft.schema);
  return draft;
}
