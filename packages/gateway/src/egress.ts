import type { Dispatcher } from "undici";
import type { Env } from "./catalog/names.ts";

/** How long a provider may be silent. A reply that is not streamed is silent until it is whole. */
const SILENCE_MS = 15 * 60_000;

/** The worker's own proxy for an address, if it has one. Loopback never has. */
export function proxyFor(env: Env, { protocol, hostname, port }: URL): URL | undefined {
  const name = protocol === "https:" ? "https_proxy" : "http_proxy";
  const proxy = env[name] ?? env[name.toUpperCase()];
  if (!proxy || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return undefined;
  const place = `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  const isExempt = (entry: string) => {
    const suffix = `.${entry.toLowerCase().replace(/^\*?\./, "")}`;
    return entry === "*" || `.${hostname}`.endsWith(suffix) || `.${place}`.endsWith(suffix);
  };
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
  if (exempt.some(isExempt)) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (/^https?:/.test(address) && URL.canParse(address)) return new URL(address);
  throw new Error(`${name.toUpperCase()} must be an http or https address.`);
}

export interface Outgoing {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Egress {
  /** Follows no redirect, which could take the key elsewhere. */
  post(outgoing: Outgoing, signal: AbortSignal): Promise<Dispatcher.ResponseData>;
  close(): Promise<void>;
}

/** One trial's connections to providers. */
export function openEgress(env: Env): Egress {
  const dispatchers = new Map<string | undefined, Dispatcher>();
  return {
    async post({ url, headers, body }, signal) {
      // It is slow to load, and most processes call no model.
      const { Agent, ProxyAgent, request } = (await import("undici")).default;
      const uri = proxyFor(env, new URL(url))?.href;
      const dispatcher =
        dispatchers.get(uri) ?? (uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent());
      dispatchers.set(uri, dispatcher);
      return request(url, {
        method: "POST",
        headers,
        body,
        signal,
        dispatcher,
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
      });
    },
    async close() {
      await Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
    },
  };
}
