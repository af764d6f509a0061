import type { z } from "zod";
import { type Page, pageOf } from "./api.ts";
import { type ClientOptions, type ClientRequest, Transport } from "./client-transport.ts";

export const GET: ClientRequest = { method: "GET", headers: {} };

/** `chunks` are read from their start at each try. */
export type Archive = Uint8Array | { chunks: AsyncIterable<Uint8Array>; size: number };

export function gzip(archive: Archive): ClientRequest {
  const headers = { "content-type": "application/gzip" };
  if (archive instanceof Uint8Array) return { method: "POST", headers, body: archive };
  return {
    method: "POST",
    headers: { ...headers, "content-length": String(archive.size) },
    body: archive.chunks,
    duplex: "half",
    // Otherwise `fetch` keeps a copy of the whole body, in case it is redirected.
    redirect: "error",
    window: null,
  };
}

export const sending = (method: ClientRequest["method"], body?: unknown): ClientRequest =>
  body === undefined
    ? { method, headers: {} }
    : { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };

/** A path whose variable parts cannot add segments of their own. */
export const route = (parts: TemplateStringsArray, ...values: string[]) =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** A query string, with its `?`, of the values that are set. */
export function query(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

/** Requests whose answers are checked by a schema. All but `once` are repeated if they get none. */
export class Requests {
  readonly transport: Transport;

  constructor(options: ClientOptions) {
    this.transport = new Transport(options);
  }

  async once<Schema extends z.ZodType>(schema: Schema, path: string, request: ClientRequest) {
    const text = await this.transport.send(path, request, (response) => response.text());
    try {
      return schema.parse(JSON.parse(text));
    } catch (cause) {
      const where = this.transport.url + path;
      throw new Error(`${where} is not the API of this version of Loopyard`, { cause });
    }
  }

  json<Schema extends z.ZodType>(schema: Schema, path: string, request = GET) {
    return this.transport.retrying(() => this.once(schema, path, request));
  }

  bytes(path: string): Promise<Uint8Array> {
    const read = async (response: Response) => new Uint8Array(await response.arrayBuffer());
    return this.transport.retrying(() => this.transport.send(path, GET, read));
  }

  page<Item extends z.ZodType>(item: Item, path: string, cursor: string | null) {
    const search =
      cursor === null ? "" : `${path.includes("?") ? "&" : "?"}${route`cursor=${cursor}`}`;
    return this.json(pageOf(item), path + search) as Promise<Page<z.output<Item>>>;
  }

  async *items<Item extends z.ZodType>(item: Item, path: string, cursor: string | null = null) {
    do {
      const page: Page<z.output<Item>> = await this.page(item, path, cursor);
      yield* page.items;
      cursor = page.nextCursor;
    } while (cursor !== null);
  }
}
