import { FACTORS, InputError, isRecord } from "@loopyard/contract";
import { nameOfContext, readContext } from "./context-files.ts";
import type { SpecFile } from "./spec-file.ts";

/** Flags win over a file, and one that did so here would leave the factor's levels all alike. */
function checkFlags(matrix: Record<string, unknown>, flags: Record<string, unknown>): void {
  const factor = FACTORS.find((one) => matrix[one] !== undefined && flags[one] !== undefined);
  if (factor) throw new InputError(`--${factor} cannot be given: the file's matrix sets ${factor}`);
  const keys = [matrix.loop].flat().flatMap((level) => (isRecord(level) ? Object.keys(level) : []));
  const key = keys.find((one) => flags[one] !== undefined);
  if (key) throw new InputError(`--${key} cannot be given: the file's matrix.loop sets ${key}`);
}

/** The file's matrix, with its instruction files read. */
export async function readMatrix(file: SpecFile | undefined, flags: object): Promise<unknown> {
  const matrix = file?.content.matrix;
  if (!file || !isRecord(matrix)) return matrix;
  checkFlags(matrix, { ...flags });
  if (!Array.isArray(matrix.context)) return matrix;
  const context = [];
  for (const [index, level] of matrix.context.entries()) {
    const read = await readContext(level, file.dir, `matrix.context[${index}]`, file.locate);
    context.push(isRecord(read) ? { name: nameOfContext(level), ...read } : read);
  }
  return { ...matrix, context };
}
