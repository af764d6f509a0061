import type { ClientRequest } from "@loopyard/contract";
import { Agent, fetch } from "undici";
import { prepareHome } from "../data-folder.ts";
import type { Home } from "../settings.ts";
import { type Attachment, attach } from "./attach.ts";
import { apiSocketOf, logFileOf } from "./protocol.ts";

/** More owners than this in a minute means that something kills each of them. */
const MAX_OWNERS_A_MINUTE = 5;

type Connection = Attachment & { dispatcher: Agent };

/** A way to whichever process owns a data folder. When that one dies, it starts the next. */
export class OwnerLink {
  readonly #home: Home;
  #connection?: Promise<Connection>;
  #connectedAt: number[] = [];

  constructor(home: Home) {
    this.#home = prepareHome(home);
  }

  readonly fetch = async (url: string, request: ClientRequest): Promise<Response> => {
    const { greeting, dispatcher } = await this.#current();
    const headers = { ...request.headers, authorization: `Bearer ${greeting.token}` };
    return (await fetch(url, { ...request, headers, dispatcher })) as unknown as Response;
  };

  /** Has the owner exit now, not after its idle time, unless others need it. */
  async dismiss(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    await connection?.dispatcher.destroy();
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
    const socketPath = apiSocketOf(attachment.visit.holder.address);
    return { ...attachment, dispatcher: new Agent({ connect: { socketPath } }) };
  }
}
