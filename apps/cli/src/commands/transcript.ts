import type { Trajectory } from "@loopyard/contract";
import { type ServiceFlags, serviceWith } from "../service.ts";
import { colors, type OutputFlags, printResult } from "../view/output.ts";
import { indent, safeLine, safeText } from "../view/text.ts";

const block = (text: string) => indent(safeText(text).trimEnd());

function describeStep(step: Trajectory["steps"][number]): string {
  const { step_id, source, message, tool_calls = [], observation, extra } = step;
  const title = `${step_id}. ${source}, round ${extra.round}${extra.void ? " (void)" : ""}`;
  return [
    colors.bold(safeLine(title)),
    ...(message ? [block(message)] : []),
    ...tool_calls.map((call) => block(`> ${call.function_name} ${JSON.stringify(call.arguments)}`)),
    ...(observation?.results ?? []).map(({ content }) => colors.dim(indent(block(content)))),
  ].join("\n");
}

export async function transcript(id: string, flags: ServiceFlags & OutputFlags): Promise<void> {
  const trajectory = await serviceWith("trial", id, flags).client.trajectory(id);
  printResult(flags, trajectory, () => trajectory.steps.map(describeStep).join("\n\n"));
}
