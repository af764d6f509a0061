import { InputError } from "@loopyard/contract";
import { openService, type ServiceFlags } from "../service.ts";
import { describeEffects } from "../view/effects.ts";
import { type OutputFlags, printResult } from "../view/output.ts";

export async function effects(runs: string[], flags: ServiceFlags & OutputFlags): Promise<void> {
  const [run = "", ...others] = runs;
  if (runs.some((id) => id.trim() === "")) throw new InputError("a run's id must not be empty");
  const { client, isBlank } = openService(flags);
  if (isBlank) throw new InputError(`there is no run ${JSON.stringify(run)}`);
  const report = await client.effects.of(run, others);
  printResult(flags, report, () => describeEffects(report));
}
