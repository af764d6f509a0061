import type { Duplex } from "node:stream";
import type { Fault, Usage } from "@loopyard/contract";

/** Gives the reply, a line of JSON; or undefined for a request that makes no sense. */
export type Hook = (body: string) => Promise<string | undefined>;

/** What one trial allows, and where its gateway reports to. */
export interface GatewayOptions {
  /** As `provider/name`. The first is the agent's own. */
  models: string[];
  /** Lets the provider search and fetch the web on the agent's behalf. */
  webTools: boolean;
  /** Further hosts that the sandbox may reach through the gateway as its proxy. */
  hosts: string[];
  /** Asked before each call. A reason refuses the call, in a way that clients do not retry. */
  refusal(): string | undefined;
  /** Asked as well before each call that offers the model tools. */
  refusalOfTools?(): string | undefined;
  /** What answers a POST to this path, if it is a hook's. The path stands in for the token. */
  hookAt?(path: string): Hook | undefined;
  /** Waits for a place under the provider's concurrency cap; gives the function that leaves it. */
  slot(provider: string, signal: AbortSignal): Promise<() => void>;
  /** Once for each call that used anything. The reply ends only after this has resolved. */
  onUsage(usage: Usage): Promise<void>;
  onRetry(retry: { reason: string; waitMs: number }): void;
  /** Starts a wait that is not the agent's doing, and gives the function that ends it. */
  offTheClock(): () => void;
  /** A provider fault, or an `AccountFault`: the trial cannot go on. */
  onFault(fault: Fault): void;
}

/** One trial's only way to a model. */
export interface Gateway {
  /** Stands for the real key, and is good until `close`. */
  readonly token: string;
  /** Serves HTTP on a connection from the sandbox. */
  accept(connection: Duplex): void;
  /** The same service, for an agent that runs in this process. Only the URL's path is used. */
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** The variables that lead SDKs to the gateway, when the sandbox reaches it at `origin`. */
  variables(origin: string): Record<string, string>;
  /** Ends a turn, when no call is under way and the usage of each has been reported. */
  settle(hasAgentFailed?: boolean): Promise<void>;
  close(): Promise<void>;
}
