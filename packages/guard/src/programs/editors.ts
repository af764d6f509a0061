// Programs that change a file in place.
import { derived } from "../marks.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { scanCode } from "./inline-code.ts";
import { inputOf } from "./readers.ts";

const sed: Program = (run) => {
  // BSD's sed takes an empty suffix after -i.
  const args = run.args.filter((arg) => arg !== "");
  const isInPlace = args.some((arg) => /^(?:-[Enrsuz]*i|--in-place)/.test(arg));
  const plain = args.filter((arg) => !/^-i./.test(arg));
  const options = readArgs(plain, "-e --expression -f --file");
  const hasScript = options.has("-e --expression -f --file");
  const files = options.operands.slice(hasScript ? 0 : 1);
  for (const script of hasScript ? options.values("-e") : options.operands.slice(0, 1)) {
    const written = /(?:^|[/;\d$])g?w ([^\s/][^\s]{0,200}|\/\S{1,200})$/.exec(script)?.[1];
    if (written) run.world.record({ kind: "mention", path: run.path(written) });
  }
  if (!isInPlace) return derived(inputOf(run, files, true));
  for (const file of files) run.edit(file);
  return "";
};

const awk: Program = (run) => {
  const options = readArgs(run.args, "-F -v -f -i");
  const [code = "", ...rest] = options.has("-f") ? ["", ...options.operands] : options.operands;
  const files = rest.filter((operand) => !/^\w+=/.test(operand));
  if (options.value("-i") === "inplace") for (const file of files) run.edit(file);
  for (const [, file = ""] of code.matchAll(/print[^;}>]{0,200}>>? ?"([^"]{1,200})"/g)) {
    run.edit(file);
  }
  scanCode(run, code, "awk");
  return derived(inputOf(run, files));
};

/** The files that a unified diff, or a patch in Codex's format, changes. */
export function applyPatch(run: Run, patch: string): void {
  const headers =
    /^(?:\*\*\* (Add File|Update File|Delete File|Move to): |(?:\+\+\+|---) (?:[ab]\/)?)([^\t\r\n]{1,1000})/gm;
  for (const [, verb, path = ""] of patch.matchAll(headers)) {
    if (verb === "Delete File") run.delete(path, false);
    else if (verb === "Add File") run.write(path);
    else if (path !== "/dev/null") run.edit(path);
  }
}

export const patchIn = (run: Run, file: string) =>
  file === "-" ? run.stdin : (run.world.lookUp(run.path(file)) ?? "");

const patch: Program = (run) => {
  const options = readArgs(run.args, "-p -i --input -d --directory -o");
  if (options.has("--dry-run")) return;
  const inner = run.within(options.value("-d --directory"));
  const [file, diff = options.value("-i --input") ?? "-"] = options.operands;
  if (file) inner.edit(file);
  else applyPatch(inner, patchIn(run, diff));
};

export const EDITORS: Record<string, Program> = {
  "sed gsed": sed,
  "awk gawk mawk": awk,
  patch,
  "apply_patch applypatch": (run) => applyPatch(run, run.args[0] ?? run.stdin),
  "ed ex vi vim nvim nano emacs dos2unix unix2dos rename"(run) {
    for (const file of readArgs(run.args, "-c --cmd --eval").operands) run.edit(file);
  },
};
