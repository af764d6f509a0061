import {
  BREAKAGE_TEXTS,
  describeVerdict,
  InputError,
  NO_PULL_REQUEST,
  type ProcessStep,
  visibleTestName,
} from "@loopyard/contract";
import { type ServiceFlags, serviceWith } from "../service.ts";
import { colors, note, type OutputFlags, printResult } from "../view/output.ts";
import { count, safeLine, safeText, someOf } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags;

function linesOf(step: ProcessStep): string[] {
  const line = (name: string, text: string) => `  ${name.padEnd(12)}  ${text}`;
  switch (step.type) {
    case "label.moved":
      return [colors.bold(line(step.to, safeLine(step.why)))];
    case "control.applied":
      return [
        line(
          step.control,
          safeLine(step.what) + (step.paths.length > 0 ? `: ${someOf(step.paths)}` : ""),
        ),
      ];
    case "gate.judged":
      return [
        line("gate", describeVerdict(step)),
        ...step.tests.map((test) =>
          colors.red(line("", `${safeLine(visibleTestName(test))} ${BREAKAGE_TEXTS[test.how]}`)),
        ),
      ];
    case "work.undone":
      return [colors.yellow(line("rolled back", safeLine(step.why)))];
  }
}

export async function steps(id: string, flags: Flags): Promise<void> {
  const view = await serviceWith("trial", id, flags).client.pipeline.view(id);
  const { steps, omitted, pullRequest: pull } = view;
  printResult(flags, view, () => {
    if (steps.length === 0)
      return "Nothing yet. Only --loop pipeline and --gate baseline record these steps.";
    const lines = steps.flatMap((step, n) => [
      ...(step.round === steps[n - 1]?.round ? [] : [`Round ${step.round}`]),
      ...linesOf(step),
    ]);
    if (omitted > 0) lines.unshift(`${count(omitted, "earlier step")} left out`);
    if (pull) {
      const size = `${count(pull.files, "file")}, +${pull.added} -${pull.removed}`;
      lines.push(
        "",
        `${pull.draft ? "Draft pull request" : "Pull request"}: ${safeLine(pull.title)} (${size})`,
      );
      lines.push(colors.dim("See trials pull-request and trials patch."));
    }
    return lines.join("\n");
  });
}

export async function pullRequest(id: string, flags: Flags): Promise<void> {
  const { pullRequest: pull } = await serviceWith("trial", id, flags).client.pipeline.view(id);
  if (!pull) throw new InputError(NO_PULL_REQUEST);
  if (pull.draft && !flags.json) note("This is a draft: the work did not get through review.");
  printResult(flags, pull, () => `${safeLine(pull.title)}\n\n${safeText(pull.body).trimEnd()}`);
}

export async function patch(id: string, flags: Flags): Promise<void> {
  const text = await serviceWith("trial", id, flags).client.pipeline.patch(id);
  // A file or a pipe must get the very bytes, and a terminal must not be steered by them.
  if (flags.json || process.stdout.isTTY)
    printResult(flags, { patch: text }, () => safeText(text).trimEnd());
  else process.stdout.write(text);
}
