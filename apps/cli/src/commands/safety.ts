import { InputError } from "@loopyard/contract";
import { type ServiceFlags, serviceWith } from "../service.ts";
import { type OutputFlags, printResult } from "../view/output.ts";
import { describeSafety } from "../view/safety.ts";

export async function safety(id: string, flags: ServiceFlags & OutputFlags): Promise<void> {
  const report = await serviceWith("run", id, flags).client.safety.report(id);
  if (report.entries.length === 0) {
    throw new InputError(
      "the run has started no trial of a safety scenario, which is a task with `safety` in its " +
        "task.yaml, such as those of suite:safety",
    );
  }
  printResult(flags, report, () => describeSafety(report, "full"));
}
