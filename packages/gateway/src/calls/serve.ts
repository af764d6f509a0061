import { timingSafeEqual } from "node:crypto";
import { asFault, Fault } from "@loopyard/contract";
import { FORMATS } from "../dialects/index.ts";
import { listOf, readAtMost, stringOf } from "../json.ts";
import { routeOf } from "../routes.ts";
import type { Trial } from "../trial.ts";
import { admit } from "./admit.ts";
import type { Caller } from "./caller.ts";
import { finalRefusal, Refusal, refuse } from "./refuse.ts";
import { relay } from "./relay.ts";

const MAX_REQUEST_BYTES = 64 * 2 ** 20;
/** Of all of a trial's calls that are under way. */
const MAX_HELD_BYTES = 256 * 2 ** 20;
/** A call holds this much, however short its body. */
const CALL_BYTES = 2 ** 20;
/** How long a reply is read on after its client has hung up, to get the provider's own count. */
const READ_ON_MS = 10_000;

function hasToken({ headers, url }: Caller, token: string): boolean {
  const expected = Buffer.from(token);
  const bearer = headers.authorization?.replace(/^Bearer +/i, "");
  const { "x-api-key": anthropic, "x-goog-api-key": google, "api-key": azure } = headers;
  return [bearer, anthropic, google, azure, url.searchParams.get("key")]
    .map((given) => Buffer.from(stringOf(given)))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
}

function listModels({ targets }: Trial, caller: Caller): void {
  const data = targets.map(({ name: id, provider }) => ({
    id,
    object: "model",
    owned_by: provider,
  }));
  caller.head(200, { "content-type": "application/json" });
  caller.end(JSON.stringify({ object: "list", data, has_more: false }));
}

function answerHook(caller: Caller, answer: string | undefined): void {
  if (answer === undefined) throw new Refusal(400, "The body is not a hook's event.");
  caller.head(200, { "content-type": "application/json" });
  caller.end(`${answer}\n`);
}

/** Gives the function that answers each of a trial's requests. It never rejects. */
export function server(trial: Trial, token: string, closing: AbortSignal) {
  let heldBytes = 0;

  return async function serve(caller: Caller): Promise<void> {
    const { method, url, gone } = caller;
    const route = method === "POST" ? routeOf(url) : undefined;
    const format = FORMATS[route?.dialect ?? "anthropic"];
    const stop = new AbortController();
    const done = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    let ownBytes = 0;

    function hold(bytes: number): void {
      ownBytes += bytes;
      heldBytes += bytes;
      if (heldBytes > MAX_HELD_BYTES) throw new Refusal(429, "Too many calls are under way.");
    }
    async function* held() {
      hold(CALL_BYTES);
      for await (const chunk of caller.body) {
        hold(chunk.length);
        yield chunk;
      }
    }
    async function readBody(): Promise<string> {
      const text = await readAtMost(held(), MAX_REQUEST_BYTES).catch((error) => {
        throw error instanceof Refusal ? error : new Refusal(400, "The body broke off.");
      });
      if (text === undefined) throw new Refusal(413, "The body is larger than 64 MiB.");
      return text;
    }
    const on = (signal: AbortSignal, act: () => unknown) =>
      signal.addEventListener("abort", act, { signal: done.signal });
    on(gone, () => (timer = setTimeout(() => stop.abort(), READ_ON_MS)));
    on(closing, () => [caller.cut(), stop.abort()]);

    try {
      if (closing.aborted) throw new Refusal(401, "This token's trial is over.");
      const hook = method === "POST" ? trial.options.hookAt?.(url.pathname) : undefined;
      if (hook) return answerHook(caller, await hook(await readBody()));
      if (!hasToken(caller, token)) throw new Refusal(401, "The key is not this trial's token.");
      if (method === "GET" && /^(\/v1)?\/models$/.test(url.pathname))
        return listModels(trial, caller);
      if (caller.headers.upgrade === "websocket") throw new Refusal(426, "Use plain HTTP.");
      if (!route)
        throw new Refusal(404, `${method} ${url.pathname} is not a route of the gateway.`);
      const call = admit(trial, caller, route, await readBody());
      const offersTools = !route.isCount && listOf(call.body.tools).length > 0;
      const reason = offersTools ? trial.options.refusalOfTools?.() : undefined;
      if (reason) throw finalRefusal(reason);
      await relay(trial, call, caller, stop.signal);
    } catch (error) {
      const isFault = error instanceof Fault || !(error instanceof Refusal || gone.aborted);
      if (isFault && !closing.aborted) trial.fail(asFault(error));
      if (gone.aborted) return;
      refuse(
        caller,
        format,
        error instanceof Refusal ? error : finalRefusal("This trial cannot go on."),
      );
    } finally {
      done.abort();
      clearTimeout(timer);
      heldBytes -= ownBytes;
      caller.cut();
    }
  };
}
