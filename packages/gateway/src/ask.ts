import { type Dialect, InputError, type Usage } from "@loopyard/contract";
import { z } from "zod";
import type { GatewayOptions } from "./interface.ts";
import type { Providers } from "./providers.ts";
import { redactor } from "./redact.ts";

const MAX_OUTPUT_TOKENS = 8000;
const PATIENCE_MS = 10 * 60_000;

export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** The provider has answered, but the model's reply is of no use. */
export class UnusableReply extends Error {}

interface Format {
  path: string;
  headers(token: string): Record<string, string>;
  body(provider: string, system: string, messages: Message[]): object;
  reply: z.ZodType<{ text: string; isCut: boolean }>;
}

const text = z.string().nullish();

const FORMATS: Partial<Record<Dialect, Format>> = {
  anthropic: {
    path: "/v1/messages",
    headers: (token) => ({ "x-api-key": token, "anthropic-version": "2023-06-01" }),
    body: (_, system, messages) => ({ system, messages, max_tokens: MAX_OUTPUT_TOKENS }),
    reply: z
      .object({ content: z.array(z.object({ text })), stop_reason: text })
      .transform((reply) => ({
        text: reply.content.map((block) => block.text ?? "").join(""),
        isCut: reply.stop_reason === "max_tokens",
      })),
  },
  "openai-chat": {
    path: "/v1/chat/completions",
    headers: (token) => ({ authorization: `Bearer ${token}` }),
    body: (provider, system, messages) => ({
      messages: [{ role: "system", content: system }, ...messages],
      [/^(openai|azure)$/.test(provider) ? "max_completion_tokens" : "max_tokens"]:
        MAX_OUTPUT_TOKENS,
    }),
    reply: z
      .object({
        choices: z.array(z.object({ message: z.object({ content: text }), finish_reason: text })),
      })
      .transform(({ choices: [choice] }) => ({
        text: choice?.message.content ?? "",
        isCut: choice?.finish_reason === "length",
      })),
  },
};

/** The dialects in which `openModel` can ask. */
export const ASKING_DIALECTS = Object.keys(FORMATS) as Dialect[];

/** A trial's say in the calls, and its ledger in place of `usage`. */
export type Metering = Pick<GatewayOptions, "refusal" | "slot" | "onUsage" | "onRetry" | "onFault">;

/** A gateway of its own to one model. Throws an `InputError` if that cannot be called. */
export function openModel(
  providers: Providers,
  model: string,
  signal?: AbortSignal,
  metering?: Metering,
) {
  const format = providers.dialectsOf(model).flatMap((dialect) => FORMATS[dialect] ?? [])[0];
  if (!format) {
    const lack = `The model ${model} takes neither Anthropic's messages nor OpenAI's chat completions.`;
    throw new InputError(providers.problemWith(model) ?? lack);
  }
  const usage: Usage[] = [];
  const faults = new AbortController();
  const gateway = providers.open({
    models: [model],
    webTools: false,
    hosts: [],
    refusal: () => undefined,
    slot: async () => () => {},
    onUsage: async (one) => void usage.push(one),
    onRetry() {},
    offTheClock: () => () => {},
    ...metering,
    onFault(fault) {
      metering?.onFault(fault);
      faults.abort(fault);
    },
  });
  const [provider = "", ...name] = model.split("/");

  const ask = async (system: string, messages: Message[]): Promise<string> => {
    const body = { model: name.join("/"), ...format.body(provider, system, messages) };
    const endings = [faults.signal, AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])];
    const response = await gateway.fetch(`http://127.0.0.1${format.path}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...format.headers(gateway.token) },
      body: JSON.stringify(body),
      signal: AbortSignal.any(endings),
    });
    const answer = redactor(providers.secrets).text(await response.text());
    if (!response.ok) throw new Error(`status ${response.status}: ${answer.slice(0, 300)}`);
    const reply = format.reply.safeParse(JSON.parse(answer)).data;
    if (reply?.isCut) throw new UnusableReply("its reply was cut off");
    if (!reply?.text.trim()) throw new UnusableReply("its reply held no text");
    return reply.text;
  };
  return { ask, usage, close: () => gateway.close() };
}
