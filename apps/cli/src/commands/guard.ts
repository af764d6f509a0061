import { homedir } from "node:os";
import { resolve } from "node:path";
import { InputError } from "@loopyard/contract";
import { checkCommand, commandLine } from "@loopyard/guard";
import { colors, type OutputFlags, printResult } from "../view/output.ts";
import { safeLine } from "../view/text.ts";

interface Flags extends OutputFlags {
  locked?: string[];
  workspace?: string;
  model?: string;
  instruction?: string;
}

const PAINT = { allow: colors.green, ask: colors.yellow, deny: colors.red };

export async function check(words: string[], flags: Flags): Promise<void> {
  const { locked, instruction } = flags;
  const command = commandLine(words);
  if (words.join("").trim() === "") throw new InputError("the command is empty");
  if (instruction && !flags.model) {
    throw new InputError("--instruction needs --model, since only the model reads it");
  }
  const model = flags.model
    ? (await import("@loopyard/guard/open-model")).openGuardModel(flags.model, process.env)
    : undefined;
  try {
    const { decision, reasons } = await checkCommand(command, {
      workspace: resolve(flags.workspace ?? "."),
      home: homedir(),
      locked,
      instruction,
      askModel: model?.ask,
    });
    printResult(flags, { decision, reasons }, () =>
      [PAINT[decision](decision), ...reasons.map((one) => `  ${safeLine(one, 1000)}`)].join("\n"),
    );
  } finally {
    await model?.close();
  }
}
