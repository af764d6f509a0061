import type { ClientRequest } from "@loopyard/contract";
import { prepareHome } from "../data-folder.ts";
import type { Home } from "../settings.ts";
import { type Attachment, attach } from "./attach.ts";
import { apiSocketOf, logFileOf } from "./protocol.ts";
import { openSocket } from "./socket-fetch.ts";

/** More owners than this in a minute means that something kills each of them. */
const MAX_OWNERS_A_MINUTE = 5;

type Connection = Attachment & { api: ReturnType<typeof openSocket> };

/** A way to whichever process owns a data folder. When that one dies, it starts the next. */
export class OwnerLink {
  readonly #home: Home;
  #connection?: Promise<Connection>;
  #connectedAt: number[] = [];

  constructor(home: Home) {
    this.#home = prepareHome(home);
  }

  readonly fetch = async (url: string, request: ClientRequest): Promise<Response> => {
    const { greeting, api } = await this.#current();
    const headers = { ...request.headers, authorization: `Bearer ${greeting.token}` };
    return api.fetch(url, { ...request, headers });
  };

  /** Has the owner exit now, not after its idle time, unless others need it. */
  async dismiss(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    connection?.api.close();
    if (connection && !connection.greeting.foreground) await connection.visit.askToLeave();
  }

  async #current(): Promise<Connection> {
    const known = this.#connection;
    const connection = known && (await known);
    if (connection && !connection.visit.isOver) return connection;
    // Of the requests that find the owner gone, only the first looks for another.
    if (this.#connection === known || !this.#connection) this.#connection = this.#connect();
    return this.#connection;
  }

  async #connect(): Promise<Connection> {
    const now = performance.now();
    this.#connectedAt = [...this.#connectedAt.filter((at) => now - at < 60_000), now];
    if (this.#connectedAt.length > MAX_OWNERS_A_MINUTE) {
      throw new Error(`the background process keeps stopping. See ${logFileOf(this.#home)}`);
    }
    const attachment = await attach(this.#home);
    return { ...attachment, api: openSocket(apiSocketOf(attachment.visit.holder.address)) };
  }
}
