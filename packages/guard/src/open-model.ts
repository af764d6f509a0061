// Apart from the index, so that judging by the rules loads no gateway.
import { openModel, providersFrom } from "@loopyard/gateway";

/** With the keys and addresses that `env` gives. */
export const openGuardModel = (name: string, env: NodeJS.ProcessEnv) =>
  openModel(providersFrom(env), name);
