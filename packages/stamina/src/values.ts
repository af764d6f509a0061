// The values that a field takes. Lengths, numbers and dates are all measured on one scale.
import { type Condition, type FieldSpec, need, type Value } from "./schema.ts";

const DAY_MS = 86_400_000;
const dayOf = (date: string) => Date.parse(date) / DAY_MS;
const dateOf = (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10);

export type Side = "min" | "max";

interface Scale {
  /** Quarters are exact in binary, so no language rounds them. */
  step: number;
  /** Where a bound may lie. */
  bounds: [number, number];
  /** Beyond every bound there can be. */
  extremes: [number, number];
  /** Where samples start when there is no bound. */
  home: number;
}

const NUMERIC: Omit<Scale, "step"> = { bounds: [-1e5, 1e5], extremes: [-1e6, 1e6], home: 0 };

const SCALES: Partial<Record<FieldSpec["type"], Scale>> = {
  string: { step: 1, bounds: [1, 200], extremes: [0, 300], home: 6 },
  integer: { step: 1, ...NUMERIC },
  number: { step: 0.25, ...NUMERIC },
  date: {
    step: 1,
    bounds: [dayOf("1980-01-01"), dayOf("2080-12-31")],
    extremes: [dayOf("1975-01-01"), dayOf("2099-12-31")],
    home: dayOf("2024-02-20"),
  },
};

/** Between a number's or a date's bounds, so that there are enough samples. */
export const LEAST_RANGE = 20;
const SAMPLES = 12;

export const scaleOf = (field: FieldSpec) => SCALES[field.type];
export const isNumeric = ({ type }: FieldSpec) => type === "integer" || type === "number";
export const isChoice = ({ type }: FieldSpec) => type === "enum" || type === "boolean";

const isDate = (value: Value) =>
  typeof value === "string" &&
  /^\d{4}-\d\d-\d\d$/.test(value) &&
  !Number.isNaN(dayOf(value)) &&
  dateOf(dayOf(value)) === value;

/** A bound's place on the field's scale. NaN if it has the wrong form. */
export function placeOf(field: FieldSpec, bound: Value): number {
  if (field.type === "date") return isDate(bound) ? dayOf(String(bound)) : Number.NaN;
  return typeof bound === "number" && bound % (scaleOf(field)?.step ?? 1) === 0
    ? bound
    : Number.NaN;
}

export const boundAt = (field: FieldSpec, place: number) =>
  field.type === "date" ? dateOf(place) : place;

/** The value at a place on the scale. Strings of one length differ by `variant`. */
export function valueAt(field: FieldSpec, place: number, variant = 0): Value {
  if (field.type !== "string") return boundAt(field, place);
  return Array.from({ length: place }, (_, at) =>
    String.fromCharCode(97 + ((variant + at) % 26)),
  ).join("");
}

export function rangeOf(field: FieldSpec): [number, number] {
  const [low, high] = scaleOf(field)?.extremes ?? [0, 0];
  const { min, max } = field;
  return [
    min === undefined ? low : placeOf(field, min),
    max === undefined ? high : placeOf(field, max),
  ];
}

export function accepts(field: FieldSpec, value: Value): boolean {
  if (field.type === "reference") return false;
  if (isChoice(field)) return samplesOf(field).includes(value);
  const isText = typeof value === "string" && /^[\w-]*$/.test(value);
  const place =
    field.type !== "string" ? placeOf(field, value) : isText ? value.length : Number.NaN;
  const [low, high] = rangeOf(field);
  return place >= low && place <= high;
}

/** Distinct values that the field accepts, none of them at a bound of a number or a date. */
export function samplesOf(field: FieldSpec): Value[] {
  if (field.type === "boolean") return [true, false];
  const scale = scaleOf(field);
  if (!scale) return field.values ?? [];
  const [low, high] = rangeOf(field);
  const room = field.type === "string" ? 0 : LEAST_RANGE;
  const start = Math.min(Math.max(scale.home, low), high - room);
  return Array.from({ length: SAMPLES }, (_, index) => {
    if (field.type === "string") return valueAt(field, start, index);
    return valueAt(field, start + 1 + index + (field.type === "number" ? 0.25 : 0));
  });
}

/** The sample at an index, going round. */
export function sampleOf(field: FieldSpec, index = 0): Value {
  const samples = samplesOf(field);
  const sample = samples[index % samples.length];
  need(sample !== undefined, `${field.name} has no values of its own`);
  return sample;
}

export interface Case {
  value: Value | null;
  holds: boolean;
}

/** Values on each side of a condition. The first one meets it. */
export function casesOf(field: FieldSpec, { op, value }: Condition): [Case, ...Case[]] {
  const cases: [Case, ...Case[]] = [{ value, holds: true }];
  if (op === "is") {
    for (const other of samplesOf(field))
      if (other !== value) cases.push({ value: other, holds: false });
  } else {
    const inward = (op === "at-least" ? 1 : -1) * (scaleOf(field)?.step ?? 1);
    const place = placeOf(field, value);
    cases.push({ value: valueAt(field, place - inward), holds: false });
    cases.push({ value: valueAt(field, place + inward), holds: true });
  }
  if (field.nullable) cases.push({ value: null, holds: false });
  return cases;
}
