// What stands around a sandbox: its networks, its side services and its proxy.
import { once } from "node:events";
import type Docker from "dockerode";
import type { Reach } from "../../sandbox.ts";
import { CUT_SHORT, within } from "../../waiting.ts";
import { proxyVariables } from "../client-config.ts";
import { ENGINE_DEADLINE_MS } from "../container.ts";
import { attach } from "../engine.ts";
import type { Resources } from "../resources.ts";
import { innerNetwork, outerNetwork, placedOn } from "./networks.ts";
import { PROXY, PROXY_PORT } from "./programs.ts";
import { nodeSettings, type Site, startServices } from "./services.ts";

const PROXY_NAME = "loopyard-proxy";

export interface Surroundings extends Pick<Resources, "container"> {
  /** For the container that runs commands. */
  env: Record<string, string>;
  hasNetwork: boolean;
  /** Throws in place of a result that a broken side service may have caused. */
  whileServed<Result>(work: () => Promise<Result>): Promise<Result>;
}

async function join({ engine }: Resources, network: string, id: string, aliases: string[]) {
  const body = { Container: id, EndpointConfig: { Aliases: aliases } };
  await engine.api.getNetwork(network).connect(body);
}

/** Gives the variables that lead through it. */
async function startProxy(site: Site, outer: string, hosts: string[]) {
  const { resources, network, signal } = site;
  const options = await nodeSettings(site, PROXY, hosts);
  const id = await resources.container(
    "proxy",
    placedOn(options, { network: outer, seesOut: true }),
  );
  await join(resources, network, id, [PROXY_NAME]);
  const socket = await attach(resources.engine, id);
  await resources.engine.api.getContainer(id).start();
  if ((await within(once(socket, "data"), ENGINE_DEADLINE_MS, signal)) === CUT_SHORT) {
    throw new Error("The proxy to the task's allowed hosts did not start");
  }
  const url = `http://${PROXY_NAME}:${PROXY_PORT}`;
  return { id, env: { http_proxy: url, https_proxy: url, HTTP_PROXY: url, HTTPS_PROXY: url } };
}

function exempting(proxies: Record<string, string>, { aliases, services }: Reach) {
  if (Object.keys(proxies).length === 0) return proxies;
  const names = services.flatMap((service) => [service.name, ...service.aliases]);
  const exempt = [proxies.no_proxy ?? [], "localhost", "127.0.0.1", aliases, names].flat().join();
  return { ...proxies, no_proxy: exempt, NO_PROXY: exempt };
}

/** All that it makes is among `resources`. Its `container` makes the one that holds the network. */
export async function surround(
  resources: Resources,
  reach: Reach | undefined,
  nodeImage: Site["nodeImage"],
  signal: AbortSignal,
): Promise<Surroundings> {
  const plain: Surroundings = {
    env: reach?.env ?? {},
    hasNetwork: false,
    container: (role, options) => resources.container(role, options),
    whileServed: (work) => work(),
  };
  if (!reach || (!reach.network && reach.services.length === 0)) return plain;
  const { aliases, services } = reach;
  const hosts = Array.isArray(reach.network) ? reach.network : undefined;
  const inner = hosts || services.length > 0 ? await innerNetwork(resources) : undefined;
  const outer = reach.network && (await outerNetwork(resources));
  const site = inner ? { resources, network: inner, nodeImage, signal } : undefined;
  const proxy = site && outer && hosts ? await startProxy(site, outer, hosts) : undefined;
  const whileServed = site ? await startServices(site, services, proxy?.id) : plain.whileServed;
  const seesOut = reach.network === "open";
  const proxies = proxy?.env ?? (seesOut ? await proxyVariables(resources.engine) : {});
  const [network = "none", second] = seesOut ? [outer, inner] : [inner];

  return {
    env: { ...exempting(proxies, reach), ...reach.env },
    hasNetwork: true,
    whileServed,
    async container(role, options: Docker.ContainerCreateOptions) {
      const id = await resources.container(role, placedOn(options, { network, aliases, seesOut }));
      if (second) await join(resources, second, id, aliases);
      return id;
    },
  };
}
