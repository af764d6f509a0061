import { z } from "zod";
import { fields, list, text } from "../cli/events.ts";
import { type Format, pastResult } from "./format.ts";

const count = z.number().nullish();
const replySchema = z.object({
  content: z.array(
    z.looseObject({
      type: z.string(),
      text: z.string().optional(),
      thinking: z.string().optional(),
      id: z.string().optional(),
      name: z.string().optional(),
      input: z.unknown().optional(),
    }),
  ),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
      output_tokens: count,
    })
    .optional(),
});

/** Marks the end of the conversation, so that the next call reads all of it from the cache. */
function cached(message: object): object {
  const { content } = message as { content: object[] };
  const last = { ...content.at(-1), cache_control: { type: "ephemeral" } };
  return { ...message, content: content.with(-1, last) };
}

export const anthropic: Format = {
  path: "/v1/messages",
  headers: (token) => ({ "x-api-key": token, "anthropic-version": "2023-06-01" }),
  body: ({ model, system, tools, messages, maxOutputTokens }) => ({
    model,
    system,
    max_tokens: maxOutputTokens,
    tools: tools.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema })),
    messages: messages.map((message, at) =>
      at === messages.length - 1 ? cached(message) : message,
    ),
  }),
  read(body) {
    const { content, stop_reason, usage } = replySchema.parse(body);
    // Neither an empty message nor a blank text may be sent back.
    const blocks = content.filter(({ type, text }) => type !== "text" || text?.trim());
    const kept = blocks.length > 0 ? blocks : [{ type: "text", text: "(no reply)" }];
    return {
      message: { role: "assistant", content: kept },
      text: blocks.flatMap(({ text }) => text ?? []).join("\n"),
      reasoning: blocks.flatMap(({ thinking }) => thinking ?? []).join("\n"),
      calls: blocks
        .filter(({ type }) => type === "tool_use")
        .map(({ id = "", name = "", input = {} }) => ({
          id,
          tool: name,
          input: JSON.stringify(input),
        })),
      isCut: stop_reason === "max_tokens",
      contextTokens: usage && Object.values(usage).reduce<number>((sum, n) => sum + (n ?? 0), 0),
    };
  },
  user: (text) => ({ role: "user", content: [{ type: "text", text }] }),
  results: (results) => [
    {
      role: "user",
      content: results.map(({ id, output, isError }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: output,
        is_error: isError,
      })),
    },
  ],
  pastResults(messages) {
    const calls = new Map<unknown, string>();
    const blocks = messages.flatMap((message) => list(fields(message).content));
    return blocks.flatMap((block) => {
      if (block.type === "tool_use") calls.set(block.id, `${block.name} ${text(block.input)}`);
      return block.type === "tool_result" ? pastResult(block, calls.get(block.tool_use_id)) : [];
    });
  },
};
