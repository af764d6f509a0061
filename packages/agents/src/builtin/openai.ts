import { randomUUID } from "node:crypto";
import { z } from "zod";
import { fields, list } from "../cli/events.ts";
import { type Format, pastResult } from "./format.ts";

const text = z.string().nullish();
// Local servers leave out ids, and some send arguments as an object.
const callSchema = z.looseObject({
  id: text.transform((id) => id || `call_${randomUUID().slice(0, 8)}`),
  type: z.string().default("function"),
  function: z.object({
    name: z.string(),
    arguments: z
      .unknown()
      .optional()
      .transform((input) =>
        typeof input === "string" ? input || "{}" : JSON.stringify(input ?? {}),
      ),
  }),
});
const choiceSchema = z.object({
  message: z.looseObject({
    content: text,
    reasoning_content: text,
    reasoning: text,
    tool_calls: z.array(callSchema).nullish(),
  }),
  finish_reason: text,
});
const replySchema = z.object({
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
});

/** Some servers parse the calls in a conversation, and refuse it for one that the model garbled. */
function sendable(call: z.infer<typeof callSchema>) {
  try {
    z.looseObject({}).parse(JSON.parse(call.function.arguments));
    return call;
  } catch {
    return { ...call, function: { ...call.function, arguments: "{}" } };
  }
}

/** OpenAI's reasoning models refuse `max_tokens`, and many other servers know nothing else. */
const limitKey = (provider: string) =>
  ["openai", "azure"].includes(provider) ? "max_completion_tokens" : "max_tokens";

export const openai: Format = {
  path: "/v1/chat/completions",
  headers: (token) => ({ authorization: `Bearer ${token}` }),
  body: ({ model, provider, system, tools, messages, maxOutputTokens }) => ({
    model,
    [limitKey(provider)]: maxOutputTokens,
    tools: tools.map(({ schema, ...tool }) => ({
      type: "function",
      function: { ...tool, parameters: schema },
    })),
    messages: [{ role: "system", content: system }, ...messages],
  }),
  read(body) {
    const { choices, usage } = replySchema.parse(body);
    const [{ message, finish_reason }] = choices;
    const calls = message.tool_calls ?? [];
    const content = message.content ?? "";
    return {
      message: {
        ...message,
        role: "assistant",
        content,
        tool_calls: calls[0] && calls.map(sendable),
      },
      text: content,
      reasoning: message.reasoning_content ?? message.reasoning ?? "",
      calls: calls.map((call) => ({
        id: call.id,
        tool: call.function.name,
        input: call.function.arguments,
      })),
      isCut: finish_reason === "length",
      contextTokens: usage ? usage.prompt_tokens + usage.completion_tokens : undefined,
    };
  },
  user: (content) => ({ role: "user", content }),
  results: (results) =>
    results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
  pastResults(messages) {
    const calls = new Map<unknown, string>();
    return list(messages).flatMap((message) => {
      for (const { id, function: called } of list(message.tool_calls)) {
        calls.set(id, `${fields(called).name} ${fields(called).arguments}`);
      }
      return message.role === "tool" ? pastResult(message, calls.get(message.tool_call_id)) : [];
    });
  },
};
