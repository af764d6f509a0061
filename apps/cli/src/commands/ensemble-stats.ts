import { type EnsembleQuery, InputError } from "@loopyard/contract";
import { MAX_FILE_BYTES, readFailureSets, statsOf } from "@loopyard/ensembles";
import { decodeText } from "@loopyard/tasks";
import { fetchEnsemble, namesTrials } from "../ensemble/members.ts";
import { readInput } from "../read-input.ts";
import { openService, type ServiceFlags } from "../service.ts";
import { describeEnsemble, describeStats } from "../view/ensemble.ts";
import { type OutputFlags, printResult } from "../view/output.ts";

type Flags = ServiceFlags & OutputFlags & EnsembleQuery;

export async function stats(file: string | undefined, flags: Flags): Promise<void> {
  if (namesTrials(flags) === (file !== undefined)) {
    throw new InputError("give one of: a file of failure sets, --run RUN, or --trials ID…");
  }
  if (file === undefined) {
    const ensemble = await fetchEnsemble(openService(flags), flags);
    return printResult(flags, ensemble, () => describeEnsemble(ensemble));
  }
  const text = decodeText(await readInput(file, MAX_FILE_BYTES), file);
  const found = statsOf(readFailureSets(text, file));
  printResult(flags, found, () => describeStats(found));
}
