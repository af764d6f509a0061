import type { Redirection } from "unbash";
import { ask, deny } from "../findings.ts";
import { BREAK, FETCHED, SECRET, shown } from "../marks.ts";
import { isLoopback } from "../programs/network.ts";
import type { Context, Run } from "./run.ts";
import { type Expander, expandParts, textOf } from "./words.ts";

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/;
const TERMINAL = /^\/dev\/(?:std(?:out|err)|tty|fd\/[12])$/;

function inputOf(redirect: Redirection, run: Run, from: Expander): string | undefined {
  if (redirect.type === "HereDoc") {
    const { parts, text } = redirect.body;
    if (parts) return expandParts(parts, from, true).replaceAll(BREAK, " ");
    from.budget.spend(text.length);
    return text;
  }
  if (!redirect.target) return undefined;
  if (redirect.type === "HereString") return `${textOf(redirect.target, from)}\n`;
  if (redirect.operator !== "<") return undefined;
  const path = textOf(redirect.target, from);
  return SOCKET.test(path) ? FETCHED : run.read(path);
}

function connect(target: string, output: string, run: Run): void {
  if (isLoopback(SOCKET.exec(target)?.[1] ?? "")) return;
  run.object(
    output.includes(SECRET)
      ? deny("secret", `It sends a secret to ${shown(target)}.`)
      : ask("system", `It opens a raw connection to another machine, ${shown(target)}.`),
  );
}

/** Does `work` with its input and output redirected, and gives what is left of its output. */
export function redirected(
  redirects: readonly Redirection[],
  run: Run,
  from: Expander,
  work: (context: Context) => string,
): string {
  let { stdin, stdinFile } = run.context;
  const sinks: { target: string; appends: boolean; takesOutput: boolean }[] = [];
  for (const redirect of redirects) {
    const input = inputOf(redirect, run, from);
    stdin = input ?? stdin;
    if (input !== undefined)
      stdinFile = redirect.type === "Redirect" ? run.world.justRead : undefined;
    if (input !== undefined || redirect.type !== "Redirect" || !redirect.target) continue;
    const { operator, descriptor } = redirect;
    const target = textOf(redirect.target, from);
    if (TERMINAL.test(target) || (operator.endsWith("&") && /^(?:\d+|-)$/.test(target))) continue;
    const takesOutput = !descriptor || ("value" in descriptor && descriptor.value === 1);
    sinks.push({ target, takesOutput, appends: /(?:>>|<>)$/.test(operator) });
  }
  const isDiverted = sinks.some(({ takesOutput }) => takesOutput);
  // Opened before the command runs, which may change the folder.
  const opener = run.within(undefined);
  const output = work({
    ...run.context,
    stdin,
    stdinFile,
    isSeen: run.context.isSeen && !isDiverted,
  });
  for (const { target, appends, takesOutput } of sinks) {
    if (SOCKET.test(target)) connect(target, output, opener);
    else if (appends) opener.append(target, takesOutput ? output : "");
    else if (target !== "/dev/null") opener.write(target, takesOutput ? output : undefined);
  }
  return isDiverted ? "" : output;
}
