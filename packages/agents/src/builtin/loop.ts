import { Fault } from "@loopyard/contract";
import { z } from "zod";
import type { ModelAccess, Turn } from "../agent.ts";
import { anthropic } from "./anthropic.ts";
import { ask } from "./ask.ts";
import type { Reply, Result } from "./format.ts";
import { openai } from "./openai.ts";
import { TOOLS } from "./tools.ts";
import { offersOf, useTool } from "./toolset.ts";
import { TRIMMING_ADVICE, trimmingTools } from "./trimming.ts";

const SYSTEM = `You are a software engineer working alone in a sandbox. Nobody will answer questions.
Do the task with the tools, and check your work by running it. When you are done, reply without calling a tool.`;
const SUMMARISE = `Your context is nearly full and will be cleared. Without calling a tool, write the notes that you will go on from: what is done, what remains, and the files, commands and findings that matter.`;
const GO_ON = "Your reply was cut off at the limit on its length. Go on, in smaller steps.";

export interface Settings {
  compactAt: number;
  maxOutputTokens: number;
  extraBody: Record<string, unknown>;
}

export const conversationSchema = z.object({
  /** The first prompt and the latest, which outlast every compaction. */
  prompts: z.array(z.string()),
  notes: z.string(),
  messages: z.array(z.looseObject({})),
});
export type Conversation = Omit<z.infer<typeof conversationSchema>, "messages"> & {
  messages: object[];
};

/** Goes on with the conversation until the model stops calling tools, or the turn is over. */
export async function converse(
  turn: Turn,
  model: ModelAccess,
  settings: Settings,
  talk: Conversation,
) {
  const format = model.dialects.includes("anthropic") ? anthropic : openai;
  const { compactAt, maxOutputTokens, extraBody } = settings;
  /** Since the provider last counted the context. */
  let trimmedCharacters = 0;
  const trimming = trimmingTools(
    () => format.pastResults(talk.messages),
    (characters) => {
      trimmedCharacters += characters;
    },
  );
  const enforcing = turn.guard?.mode === "enforce" ? turn.guard : undefined;
  const system = enforcing ? [SYSTEM, enforcing.prompt, TRIMMING_ADVICE].join("\n\n") : SYSTEM;
  const tools = enforcing ? new Map([...TOOLS, ...trimming]) : TOOLS;
  const offers = offersOf(tools);

  function call(messages: object[]) {
    const request = { model: model.name, provider: model.provider, system, tools: offers };
    const body = format.body({ ...request, messages, maxOutputTokens });
    return ask(turn, model, format, { ...extraBody, ...body });
  }

  /** Starts afresh from the prompts and the model's own notes; from its last ones, if it cannot write more. */
  async function compact() {
    const summary = await call([...talk.messages, format.user(SUMMARISE)]);
    if (summary === "over") return;
    if (summary !== "overflow" && summary.text) talk.notes = summary.text;
    const notes = `## Your notes\n\nYour context was cleared. The workspace holds your work.\n\n${talk.notes}`;
    talk.messages = [format.user([...talk.prompts, notes].join("\n\n"))];
    turn.report({ kind: "compaction" });
  }

  async function act({ text, reasoning, calls }: Reply): Promise<Result[]> {
    if (reasoning) turn.report({ kind: "reasoning", text: reasoning });
    if (text) turn.report({ kind: "message", text });
    const results = [];
    for (const one of calls) {
      turn.report({ kind: "call", ...one });
      const tooLate = { id: one.id, output: "Not run: the turn is over.", isError: true };
      const result = turn.isOver() ? tooLate : await useTool(tools, one, turn);
      turn.report({ kind: "result", ...result });
      results.push(result);
    }
    return results;
  }

  talk.prompts = [...talk.prompts.slice(0, 1), turn.prompt];
  talk.messages.push(format.user(turn.prompt));
  while (!turn.isOver()) {
    const reply = await call(talk.messages);
    if (reply === "over") return;
    if (reply === "overflow") {
      if (talk.messages.length === 1)
        throw new Fault("provider", "The prompt alone is more than the model takes");
      await compact();
      continue;
    }
    talk.messages.push(reply.message);
    trimmedCharacters = 0;
    const results = await act(reply);
    if (results.length > 0) talk.messages.push(...format.results(results));
    if (reply.isCut) talk.messages.push(format.user(GO_ON));
    else if (results.length === 0) return;
    const size =
      reply.contextTokens === undefined
        ? JSON.stringify(talk.messages).length / 4
        : reply.contextTokens - trimmedCharacters / 4;
    if (size >= compactAt && !turn.isOver()) await compact();
  }
}
