import { createParser } from "eventsource-parser";
import { fields, parseJson, stringOf } from "../json.ts";

export const MAX_REPLY_BYTES = 64 * 2 ** 20;

/** A server-sent event. One with no data is a comment, which keeps a connection alive. */
export interface StreamEvent {
  event?: string;
  data?: string;
}

export function frameOf({ event, data }: StreamEvent): string {
  if (data === undefined) return ":\n\n";
  return `${event ? `event: ${event}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
}

type Source = AsyncIterable<Uint8Array>;

async function* serverSent(source: Source): AsyncGenerator<StreamEvent> {
  const decoder = new TextDecoder();
  const ready: StreamEvent[] = [];
  const parser = createParser({
    maxBufferSize: MAX_REPLY_BYTES,
    onEvent: (event) => ready.push(event),
    onComment: () => ready.push({}),
  });
  for await (const chunk of source) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* ready.splice(0);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n\n");
  yield* ready.filter(({ data = "" }) => data === "[DONE]" || parseJson(data));
}

/** Bedrock wraps each of Anthropic's events in a binary frame of its own. */
async function* fromBedrock(source: Source): AsyncGenerator<StreamEvent> {
  const { EventStreamCodec, getChunkedStream } = await import("../aws.ts");
  const codec = new EventStreamCodec(
    (bytes) => Buffer.from(bytes).toString(),
    (text) => Buffer.from(text),
  );
  for await (const frame of getChunkedStream(source)) {
    const { headers, body } = codec.decode(frame);
    const payload = fields(parseJson(Buffer.from(body).toString()));
    const type = (headers[":exception-type"] ?? headers[":error-code"])?.value;
    if (type) {
      const error = { type, message: payload.message ?? headers[":error-message"]?.value };
      yield { event: "error", data: JSON.stringify({ type: "error", error }) };
      continue;
    }
    const data = Buffer.from(stringOf(payload.bytes), "base64").toString();
    const event = stringOf(fields(parseJson(data)).type);
    yield event ? { event, data } : {};
  }
}

/** Undefined for a reply that is not a stream. */
export function eventsOf(contentType: string, source: Source) {
  if (contentType.startsWith("application/vnd.amazon.eventstream")) return fromBedrock(source);
  return contentType.startsWith("text/event-stream") ? serverSent(source) : undefined;
}
