import type { SandboxKind } from "@loopyard/contract";
import { type Finding, skipped } from "../doctor/finding.ts";
import { checkHost } from "../doctor/host.ts";
import { redactor } from "../doctor/secrets.ts";
import { checkServer } from "../doctor/server.ts";
import { EXIT, type ExitStatus } from "../exit-status.ts";
import type { ServiceFlags } from "../service.ts";
import { colors, type OutputFlags, printResult } from "../view/output.ts";
import { count, safeLine } from "../view/text.ts";

type Flags = ServiceFlags & OutputFlags & { sandbox?: SandboxKind };

const MAX_DETAIL = 600;
const PAINTS = { ok: "green", warning: "yellow", broken: "red", skipped: "dim" } as const;

/** A server's workers have their own sandboxes and storage, so this machine's do not matter. */
async function examine({ server, dataDir, sandbox }: Flags): Promise<Finding[]> {
  if (server) return (await Promise.all([checkHost(), checkServer(server)])).flat();
  const unneeded = { name: "docker", ...skipped("the local sandbox needs none") };
  // These load the store's code and the sandboxes', which a question to a server does not need.
  const { checkHome } = await import("../doctor/home.ts");
  const docker =
    sandbox === "local" ? unneeded : (await import("../doctor/docker.ts")).checkDocker();
  return (await Promise.all([checkHost(), docker, checkHome(dataDir)])).flat();
}

function describe(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const lines = findings.flatMap(({ name, status, detail, remedy }) => [
    `${colors[PAINTS[status]](status.padEnd(7))}  ${name.padEnd(width)}  ${safeLine(detail, MAX_DETAIL)}`,
    ...(remedy ? [" ".repeat(width + 11) + colors.bold(safeLine(remedy, MAX_DETAIL))] : []),
  ]);
  const tally = (status: Finding["status"]) =>
    findings.filter((each) => each.status === status).length;
  const verdict = tally("broken") > 0 ? `${count(tally("broken"), "thing")} to mend` : "Ready";
  const warnings = tally("warning") > 0 ? `, with ${count(tally("warning"), "warning")}` : "";
  return [...lines, "", `${verdict}${warnings}.`].join("\n");
}

export async function doctor(flags: Flags): Promise<ExitStatus> {
  const redact = redactor(process.env);
  const found = await examine(flags);
  const findings = found.map((finding) => ({ ...finding, detail: redact(finding.detail) }));
  const ok = findings.every(({ status }) => status !== "broken");
  printResult(flags, { ok, findings }, () => describe(findings));
  return ok ? EXIT.done : EXIT.fault;
}
