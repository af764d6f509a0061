import { z } from "zod";
import { InputError, type Mistake } from "./errors.ts";
import { didYouMean } from "./suggest.ts";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A line of text that Postgres can store and a terminal can show. */
export const line = (longest: number) =>
  z
    .string()
    .min(1)
    .max(longest)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

/** An object schema that refuses unknown keys and suggests the key that was meant. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const describe = (key: string) =>
    `unknown key ${JSON.stringify(key)}${didYouMean(key, known) || ` (known: ${known.join(", ")})`}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? issue.keys.map(describe).join("; ") : undefined,
  });
}

/** `["agents", 0, "kind"]` as `agents[0].kind`. */
export function fieldPath(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) =>
      typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`,
    )
    .join("");
}

function mistakesOf(error: z.ZodError, within: readonly PropertyKey[] = []): Mistake[] {
  return error.issues.map(({ path, message }) => ({
    place: fieldPath([...within, ...path]),
    message,
  }));
}

/** Parses a user's value, or throws an `InputError` that names each wrong field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  within: readonly PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(value, {
    error: (issue) =>
      issue.code === "invalid_type" && issue.input === undefined ? "is required" : undefined,
  });
  if (!result.success) throw new InputError(mistakesOf(result.error, within));
  return result.data;
}
