import type { Draft, RequirementProblem } from "../change.ts";
import { keyOf } from "../edges/code/language.ts";
import { leaksIn, squeezed, wholeWord } from "./withheld.ts";

export function checkRequirement(text: string, { names, withheld }: Draft): RequirementProblem[] {
  const flat = squeezed(text);
  const lacking = names.filter(({ name, kind, owner }) => {
    if (kind === "text") return !flat.includes(squeezed(name));
    const isConstructor = owner && /^(constructor|__init__)$/.test(name);
    return !wholeWord(isConstructor || kind === "constructor" ? (owner ?? name) : name).test(flat);
  });
  const missing = lacking.map(
    (one): RequirementProblem => ({
      kind: "missing-name",
      message: `lacks ${JSON.stringify(keyOf(one))} (${one.file}), which the tests need`,
    }),
  );
  return [...missing, ...leaksIn(text, withheld)];
}
