import { existsSync } from "node:fs";
import { Client, InputError } from "@loopyard/contract";
import { ownCommand, shellWord } from "./invocation.ts";
import type { OwnerLink } from "./owner/owner-link.ts";
import { fetchFrom, serverUrl, tokenFor } from "./remote.ts";
import { homeOf } from "./settings.ts";

export interface ServiceFlags {
  dataDir?: string;
  server?: string;
}

/** The API that a command speaks to. Nothing is started or made before the first request. */
export interface Service {
  client: Client;
  /** The server that was named, as opposed to the owner of a data folder. */
  server?: string;
  /** Known to hold nothing, so that a question need not create a database to find that out. */
  isBlank: boolean;
  /** For a hint: the whole line that runs these words against the same service. */
  commandFor(words: string): string;
  /** Leaves no background process behind, unless other commands or runs need it. */
  dismiss(): Promise<void>;
}

const commandWith = (flag: string) => (words: string) => `${ownCommand()} ${words}${flag}`;

function remoteService(server: string): Service {
  const url = serverUrl(server);
  const client = new Client({ url, token: tokenFor(url), fetch: fetchFrom(url) });
  const commandFor = commandWith(` --server ${shellWord(server)}`);
  return { client, server, isBlank: false, commandFor, dismiss: async () => {} };
}

function ownedService(dataDir: string | undefined): Service {
  const home = homeOf(dataDir);
  let link: Promise<OwnerLink> | undefined;
  const client = new Client({
    // Only ever seen in messages: requests go over the owner's socket.
    url: "http://owner.localhost",
    async fetch(url, request) {
      link ??= import("./owner/owner-link.ts").then(({ OwnerLink }) => new OwnerLink(home));
      return (await link).fetch(url, request);
    },
  });
  return {
    client,
    isBlank: !home.team && !existsSync(home.dataDir),
    commandFor: commandWith(dataDir === undefined ? "" : ` --data-dir ${shellWord(dataDir)}`),
    dismiss: async () => (await link)?.dismiss(),
  };
}

export function openService({ server, dataDir }: ServiceFlags): Service {
  return server ? remoteService(server) : ownedService(dataDir);
}

/** A service that may have the thing that is asked for. A question creates no database. */
export function serviceWith(kind: string, name: string, flags: ServiceFlags): Service {
  const service = openService(flags);
  if (service.isBlank) throw new InputError(`there is no ${kind} ${JSON.stringify(name)}`);
  return service;
}
