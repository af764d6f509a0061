import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Turn } from "../agent.ts";
import { variablesOf } from "../command.ts";
import { Misuse, type Toolset, tool } from "./toolset.ts";

const MAX_OUTPUT_BYTES = 30_000;
const MAX_FILE_BYTES = 8 * 1024 * 1024;

const text = z.string().refine((value) => !value.includes("\0"), "must not hold a NUL byte");
const path = text.min(1).max(4096).describe("Absolute, or from the workspace");

/** File tools go through the shell, so that links, modes and owners work as for any command. */
async function onFile({ sandbox, signal }: Turn, script: string, file: string, stdin?: string) {
  const env = { FILE: /^\.?\//.test(file) ? file : `./${file}` };
  const keepBytes = MAX_FILE_BYTES;
  const result = await sandbox.exec({ script, env, stdin, keepBytes, timeoutMs: 120_000, signal });
  if (result.exitCode !== 0)
    throw new Misuse(Buffer.from(result.stderr).toString() || "It failed.");
  if (result.outputBytes > keepBytes) throw new Misuse("The file is over 8 MiB. Use the shell.");
  return Buffer.from(result.stdout);
}

const load = (turn: Turn, file: string) => onFile(turn, 'cat "$FILE"', file);
const save = (turn: Turn, file: string, content: string) =>
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell's own expansion
  onFile(turn, 'mkdir -p "${FILE%/*}/" && cat > "$FILE"', file, content);

export const TOOLS: Toolset = new Map(
  Object.entries({
    shell: tool(
      "Runs a command with sh in the workspace. Each call starts a new shell. Long output loses its middle.",
      z.object({ command: text, timeout_seconds: z.number().positive().max(3600).default(300) }),
      async ({ command, timeout_seconds }, turn) => {
        const { exitCode, stdout, stderr, outputBytes } = await turn.sandbox.exec({
          script: `exec 2>&1\n${command}`,
          env: variablesOf(turn),
          timeoutMs: timeout_seconds * 1000,
          keepBytes: MAX_OUTPUT_BYTES,
          signal: turn.signal,
        });
        const cut =
          outputBytes > MAX_OUTPUT_BYTES ? `; the middle of ${outputBytes} bytes left out` : "";
        const ending =
          exitCode === null ? `killed after ${timeout_seconds} s` : `exit status ${exitCode}`;
        return `${Buffer.concat([stdout, stderr])}\n[${ending}${cut}]`;
      },
      ({ command }) => ({ kind: "command", command }),
    ),
    read: tool(
      "Reads a text file, with line numbers.",
      z.object({ path, from_line: z.int().min(1).default(1), lines: z.int().min(1).default(1000) }),
      async ({ path, from_line, lines }, turn) => {
        const all = (await load(turn, path)).toString().replace(/\n$/, "").split("\n");
        const wanted = all.slice(from_line - 1, from_line - 1 + lines);
        const shown = wanted.map((line, at) => `${from_line + at}\t${line}`).join("\n");
        const cut = shown.length > MAX_OUTPUT_BYTES ? ", cut short for length" : "";
        return `${shown.slice(0, MAX_OUTPUT_BYTES)}\n[${all.length} lines in all${cut}]`;
      },
      ({ path }) => ({ kind: "read", path }),
    ),
    write: tool(
      "Creates or replaces a file, and any folders above it.",
      z.object({ path, content: z.string() }),
      ({ path, content }, turn) => save(turn, path, content).then(() => "Written."),
      ({ path, content }) => ({ kind: "write", path, content }),
    ),
    edit: tool(
      "Replaces text that occurs exactly once in a file.",
      z.object({ path, old_text: z.string().min(1), new_text: z.string() }),
      async ({ path, old_text, new_text }, turn) => {
        const bytes = await load(turn, path);
        if (!isUtf8(bytes)) throw new Misuse("The file is not UTF-8. Use the shell.");
        const parts = bytes.toString().split(old_text);
        if (parts.length !== 2) throw new Misuse(`old_text occurs ${parts.length - 1} times.`);
        await save(turn, path, parts.join(new_text));
        return "Edited.";
      },
      ({ path }) => ({ kind: "edit", path }),
    ),
    plan: tool(
      "Records your to-do list. Give the whole list each time.",
      z.object({ items: z.array(z.object({ text: z.string(), done: z.boolean() })) }),
      async ({ items }, { report }) => {
        report({ kind: "plan", items });
        return "Noted.";
      },
    ),
  }),
);
