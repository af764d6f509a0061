import { openService, type ServiceFlags } from "../service.ts";
import { type OutputFlags, printResult } from "../view/output.ts";
import { safeLine } from "../view/text.ts";

export async function unpublish(id: string, flags: ServiceFlags & OutputFlags): Promise<void> {
  const removed = await openService(flags).client.ensembles.unpublish(id);
  printResult(flags, removed, () => `Removed the vote ${safeLine(removed.id)}.`);
}
