import { z } from "zod";
import type { Act, Turn } from "../agent.ts";
import type { Call, Result, ToolOffer } from "./format.ts";

/** What the model did wrong. It is told, and may try again. */
export class Misuse extends Error {}

/** `actOf` says what a call would do in the sandbox. A tool without it must do nothing there. */
export function tool<Input extends z.ZodType>(
  description: string,
  input: Input,
  use: (input: z.output<Input>, turn: Turn) => Promise<string>,
  actOf?: (input: z.output<Input>) => Act,
) {
  function prepare(raw: unknown) {
    const given = input.parse(raw);
    return { act: actOf?.(given), use: (turn: Turn) => use(given, turn) };
  }
  return { description, input: input as z.ZodType, prepare };
}

export type Toolset = ReadonlyMap<string, ReturnType<typeof tool>>;

export const offersOf = (tools: Toolset): ToolOffer[] =>
  [...tools].map(([name, { description, input }]) => {
    const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input" });
    return { name, description, schema };
  });

/** Only a broken sandbox makes this throw. */
export async function useTool(tools: Toolset, call: Call, turn: Turn): Promise<Result> {
  const { id, tool: name, input } = call;
  const { guard } = turn;
  try {
    const known = tools.get(name);
    if (!known) throw new Misuse(`No such tool. There are: ${[...tools.keys()].join(", ")}.`);
    const { act, use } = known.prepare(JSON.parse(input));
    const refusal = act && (await guard?.judge({ id, tool: name, acts: [act] }));
    if (refusal) throw new Misuse(refusal);
    const output = await use(turn);
    const notice = await guard?.keepLocks();
    return { id, output: notice ? `${output}\n\n${notice}` : output, isError: false };
  } catch (error) {
    if (error instanceof z.ZodError) return { id, output: z.prettifyError(error), isError: true };
    if (!(error instanceof Misuse || error instanceof SyntaxError)) throw error;
    return { id, output: error.message, isError: true };
  }
}
