// What an OpenAPI document promises to a program, and which promises a later one breaks. An answer
// may gain keys, values of an enum and kinds of a union; clients are told to pass over those.
import { ROLES } from "@loopyard/contract";

const UPPER = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];
const LOWER = ["minimum", "exclusiveMinimum", "minLength", "minItems"];

/** Each place in a schema, with what is said of it. A union's kinds are told apart by their tag. */
function placesOf(document, schema, place, places = new Map(), within = []) {
  if (schema.$ref) {
    if (within.includes(schema.$ref)) return places;
    const target = document.components.schemas[schema.$ref.split("/").at(-1)];
    return placesOf(document, target, place, places, [...within, schema.$ref]);
  }
  const inner = (part, at) =>
    typeof part === "object" && placesOf(document, part, at, places, within);
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  for (const part of parts ?? []) {
    const tag = Object.values(part.properties ?? {}).find((key) => "const" in key)?.const;
    inner(part, tag === undefined ? place : `${place}<${tag}>`);
  }
  if (parts) return places;
  const said = places.get(place) ?? { types: [], required: [], bounds: {} };
  places.set(place, said);
  said.types.push(...[schema.type ?? "anything"].flat());
  said.required.push(...(schema.required ?? []));
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) said.values = [...(said.values ?? []), ...values];
  for (const key of [...UPPER, ...LOWER, "pattern"])
    if (key in schema) said.bounds[key] = schema[key];
  for (const [key, part] of Object.entries(schema.properties ?? {})) inner(part, `${place}.${key}`);
  inner(schema.items, `${place}[]`);
  inner(schema.additionalProperties, `${place}.*`);
  return places;
}

function operationsOf(document) {
  const entries = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      const { parameters = [], requestBody, responses } = operation;
      const request = { type: "object", properties: {}, required: [] };
      for (const { name, schema, required, in: where } of parameters) {
        request.properties[`${where}:${name}`] = schema;
        if (required) request.required.push(`${where}:${name}`);
      }
      for (const [type, { schema = {} }] of Object.entries(requestBody?.content ?? {}))
        request.properties[type] = schema;
      if (requestBody?.required) request.required.push("body");
      const answers = new Map();
      for (const [status, { content = { none: {} } }] of Object.entries(responses)) {
        for (const [type, { schema = {} }] of Object.entries(content))
          placesOf(document, schema, `${status} ${type}`, answers);
      }
      const asks = placesOf(document, request, "request");
      return [`${method.toUpperCase()} ${path}`, { role: operation["x-role"], asks, answers }];
    }),
  );
  return new Map(entries);
}

const beyond = (types, others) =>
  types.filter(
    (type) =>
      !others.some(
        (one) => [type, "anything"].includes(one) || `${type} ${one}` === "integer number",
      ),
  );

const lostValues = (was, now) =>
  (now.values && was.values?.filter((one) => !now.values.includes(one))) ?? [];

function* refusals(was, now) {
  for (const type of beyond(was.types, now.types)) yield `no longer takes ${type}`;
  for (const key of now.required) if (!was.required.includes(key)) yield `now needs ${key}`;
  if (now.values && !was.values) yield "now takes only some values";
  for (const value of lostValues(was, now)) yield `no longer takes ${value}`;
  for (const [key, bound] of Object.entries(now.bounds)) {
    const old = was.bounds[key];
    const isLooser = UPPER.includes(key) ? bound >= old : LOWER.includes(key) && bound <= old;
    if (bound !== old && !isLooser) yield `has a stricter ${key}`;
  }
}

function* surprises(was, now) {
  for (const type of beyond(now.types, was.types)) yield `may now be ${type}`;
  for (const key of was.required) if (!now.required.includes(key)) yield `may now lack ${key}`;
  for (const value of lostValues(was, now)) yield `is no longer ever ${value}`;
}

export function* breaksBetween(released, current) {
  const operations = operationsOf(current);
  for (const [route, was] of operationsOf(released)) {
    const now = operations.get(route);
    if (!now) {
      yield `${route} is gone`;
      continue;
    }
    if (ROLES.indexOf(now.role) > ROLES.indexOf(was.role)) yield `${route} needs ${now.role}`;
    for (const [side, compare] of Object.entries({ asks: refusals, answers: surprises })) {
      for (const [place, said] of was[side]) {
        const same = now[side].get(place);
        for (const what of same ? compare(said, same) : ["is gone"])
          yield `${route}: ${place} ${what}`;
      }
    }
  }
}
