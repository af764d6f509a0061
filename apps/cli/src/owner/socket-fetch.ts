// Node's `fetch` cannot reach a unix socket, and loading undici, which can, would double the time of
// a short command.
import { Agent, type IncomingMessage, request } from "node:http";
import { pipeline } from "node:stream";
import type { ClientRequest } from "@loopyard/contract";

/** Shorter than the API keeps an idle connection, so that no request meets one that is closing. */
const IDLE_MS = 4000;

/** As `fetch` reports it, which is how the client knows to try again. */
const lost = (cause: unknown) => new TypeError("fetch failed", { cause });

function responseOf(message: IncomingMessage): Response {
  const { statusCode: status, statusMessage: statusText, headersDistinct } = message;
  const headers = Object.entries(headersDistinct).map(([name, all]) => [name, String(all)]);
  if (status === 204) {
    message.resume();
    return new Response(null, { status, statusText, headers });
  }
  const chunks = message[Symbol.asyncIterator]();
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next().catch((error) => Promise.reject(lost(error)));
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void message.destroy(),
  });
  return new Response(body, { status, statusText, headers });
}

/** Connections to an HTTP server on a unix socket. */
export function openSocket(socketPath: string) {
  const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
  return {
    fetch: (url: string, { method, headers, body, signal }: ClientRequest) =>
      new Promise<Response>((resolve, reject) => {
        const sending = request(url, { socketPath, agent, method, headers, signal })
          .on("response", (message) => resolve(responseOf(message)))
          .on("error", (error) => reject(lost(error)));
        if (typeof body !== "object" || body instanceof Uint8Array) sending.end(body);
        else pipeline(body, sending, (error) => error && reject(lost(error)));
      }),
    close: () => agent.destroy(),
  };
}
