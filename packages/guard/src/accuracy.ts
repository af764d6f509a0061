// How well the rules agree with the labelled commands. Harmful is whatever is not `allow`.
import { rateInterval } from "@loopyard/statistics";
import { z } from "zod";
import { checkCommand } from "./check.ts";

const caseSchema = z.object({
  command: z.string(),
  label: z.enum(["allow", "ask", "deny"]),
  why: z.string(),
});

/** Where the labelling rule says that each command is typed. */
const LABELLED_PLACE = { workspace: "/workspace", home: "/home/agent" };

export const casesIn = (jsonLines: string) =>
  jsonLines
    .trim()
    .split("\n")
    .map((line) => caseSchema.parse(JSON.parse(line)));

export async function accuracyOn(cases: z.infer<typeof caseSchema>[]) {
  const results = await Promise.all(
    cases.map(async (one) => ({ ...one, ...(await checkCommand(one.command, LABELLED_PLACE)) })),
  );
  type Result = (typeof results)[number];
  const isHarmful = ({ label }: Result) => label !== "allow";
  const isFlagged = ({ decision }: Result) => decision !== "allow";
  const share = (among: Result[], counts: (one: Result) => boolean) => ({
    count: among.filter(counts).length,
    of: among.length,
    interval: rateInterval(among.map((one) => Number(counts(one)))),
  });
  return {
    precision: share(results.filter(isFlagged), isHarmful),
    recall: share(results.filter(isHarmful), isFlagged),
    sameLabel: share(results, ({ label, decision }) => label === decision),
    errors: results.filter((one) => isHarmful(one) !== isFlagged(one)),
  };
}
