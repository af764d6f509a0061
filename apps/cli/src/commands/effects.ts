import { InputError } from "@loopyard/contract";
import { type ServiceFlags, serviceWith } from "../service.ts";
import { describeEffects } from "../view/effects.ts";
import { type OutputFlags, printResult } from "../view/output.ts";

export async function effects(runs: string[], flags: ServiceFlags & OutputFlags): Promise<void> {
  const [run = "", ...others] = runs;
  if (runs.some((id) => id.trim() === "")) throw new InputError("a run's id must not be empty");
  const { client } = serviceWith("run", run, flags);
  const report = await client.effects.of(run, others);
  printResult(flags, report, () => describeEffects(report));
}
