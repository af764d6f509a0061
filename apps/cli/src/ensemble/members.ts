import { type EnsembleQuery, InputError } from "@loopyard/contract";
import type { Service } from "../service.ts";

export const namesTrials = ({ run, task, trials }: EnsembleQuery) =>
  (run ?? task ?? trials) !== undefined;

export function fetchEnsemble({ client }: Service, { run, task, trials }: EnsembleQuery) {
  if ((run ?? trials) === undefined) {
    throw new InputError("say which trials: --run RUN [--task TASK], or --trials ID…");
  }
  return client.ensembles.of({ run, task, trials });
}
