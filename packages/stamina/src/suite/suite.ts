import { type Entity, named, type Schema } from "../schema.ts";
import { samplesOf } from "../values.ts";
import { actionTests } from "./actions.ts";
import { analyticTest } from "./analytics.ts";
import { fieldTests } from "./fields.ts";
import { oldNameTest } from "./old-names.ts";
import { referenceTests } from "./references.ts";
import { rowTests } from "./rows.ts";
import { type Step, scripted, type Test } from "./script.ts";

/** All that a server for this schema must pass. */
function testsOf(schema: Schema): Test[] {
  return [
    ...schema.entities.flatMap((entity) => [
      ...rowTests(schema, entity),
      ...entity.fields.flatMap((field) => [
        ...fieldTests(entity, field),
        ...referenceTests(schema, entity, field),
      ]),
      ...entity.actions.flatMap((action) => actionTests(entity, action)),
      ...entity.analytics.map((analytic) => analyticTest(entity, analytic)),
    ]),
    ...schema.oldNames.map((old) => oldNameTest(schema, old)),
  ];
}

/** What scripts leave open about an entity: its parts' names, and how to fill a row. */
export function glossaryOf({ entities }: Schema, entity: Entity) {
  const { fields, actions, analytics } = entity;
  const names = [
    ...[entity, ...fields, ...actions, ...analytics].map(({ id, name }) => [id, name]),
    ...fields.flatMap(({ valueIds, values }) => valueIds.map((id, at) => [id, values?.[at]])),
  ];
  const required = fields
    .filter((field) => field.required)
    .map((field) => {
      if (field.target) return { field: field.id, rowOf: named(entities, field.target).id };
      const samples = samplesOf(field).slice(0, field.unique ? undefined : 1);
      return { field: field.id, values: samples.map((value) => scripted(field, value)) };
    });
  return { names: Object.fromEntries(names), required };
}

export interface Issued {
  /** Starts with the category, and ends with the turn that brought it in. */
  id: string;
  turn: number;
  /** Its place among the tests of that turn. */
  index: number;
  steps: Step[];
}

/** The tests that are in force. One lives for as long as its script would be derived the same. */
export class Suite {
  private live = new Map<string, { issued: Issued; script: string }>();

  inForce(): Issued[] {
    return [...this.live.values()].map(({ issued }) => issued);
  }

  advance(schema: Schema, turn: number): { added: Issued[]; retired: Issued[] } {
    const before = this.live;
    const added: Issued[] = [];
    this.live = new Map();
    for (const { key, category, title, steps } of testsOf(schema)) {
      const script = JSON.stringify(steps);
      let entry = before.get(key);
      if (entry?.script === script) before.delete(key);
      else {
        const id = `${category}: ${title} (turn ${turn})`;
        entry = { script, issued: { id, turn, index: added.length, steps } };
        added.push(entry.issued);
      }
      this.live.set(key, entry);
    }
    return { added, retired: [...before.values()].map(({ issued }) => issued) };
  }
}
