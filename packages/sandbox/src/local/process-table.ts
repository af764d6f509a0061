import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { codeOf } from "../tree/access.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** The first letter of the state as `ps` prints it. */
  state: string;
  /** Whether its environment holds the text that was asked for. */
  marked: boolean;
}

const NOT_OURS = new Set(["ENOENT", "ESRCH", "EACCES", "EPERM"]);

function readProc(pid: string, file: string): string {
  try {
    // With any other encoding, Node takes 64 KiB for each file that does not tell its size.
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (NOT_OURS.has(codeOf(error) ?? "")) return "";
    throw error;
  }
}

function tableFromProc(mark: string): ProcessRow[] {
  return readdirSync("/proc").flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readProc(pid, "stat") : "";
    // The name, in brackets, may itself hold brackets and spaces.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state) return [];
    const marked = readProc(pid, "environ").includes(mark);
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), state, marked }];
  });
}

export async function tableFromPs(mark: string): Promise<ProcessRow[]> {
  const withEnvironment = process.platform === "darwin" ? ["-axwwE"] : ["axwwe"];
  const { stdout } = await promisify(execFile)(
    "ps",
    [...withEnvironment, "-o", "pid=,ppid=,pgid=,state=,command="],
    { env: { PATH: "/bin:/usr/bin" }, maxBuffer: 2 ** 28 },
  );
  return stdout.split("\n").flatMap((line) => {
    const [, pid, parent, group, state] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)/.exec(line) ?? [];
    if (!state) return [];
    const marked = line.includes(mark);
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), state, marked }];
  });
}

export async function processTable(mark: string): Promise<ProcessRow[]> {
  return process.platform === "linux" ? tableFromProc(mark) : tableFromPs(mark);
}
