import { closedObject } from "@loopyard/contract";
import { z } from "zod";
import { notFound } from "./problems.ts";

const MAX_INT4 = 2 ** 31 - 1;

/** Text that Postgres accepts as a parameter. */
export const plainText = z.string().regex(/^\P{Cc}*$/u, "must not hold control characters");

export const wholeNumber = (min: number, max: number) => {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

export const numberCursor = wholeNumber(0, MAX_INT4);

export const pageQuery = <Cursor extends z.ZodType>(cursor: Cursor) =>
  closedObject({
    cursor: cursor.optional().describe("The `nextCursor` of the page before"),
    limit: wholeNumber(1, 1000).default(100),
  });

export const idParams = z.object({ id: plainText });

const uuidSchema = z.guid();

export const isUuid = (text: string) => uuidSchema.safeParse(text).success;

/** Text that is no UUID names nothing, and Postgres would choke on it. */
export async function lookUp<Found>(
  kind: "run" | "trial" | "gc" | "vote",
  id: string,
  find: (id: string) => Promise<Found | undefined | false>,
): Promise<Found> {
  return (isUuid(id) && (await find(id))) || notFound(kind, id);
}
