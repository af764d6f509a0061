import { SOME_NAMES } from "../marks.ts";
import type { Program } from "../shell/run.ts";

const NARROWS =
  /^-(?:[amc](?:time|min)|newer\w*|size|user|group|perm|i?regex|x?type|links|inum|lname)$/;

/** One alternative of the expression, between two `-o`. */
interface Choice {
  name?: string;
  isNarrowed?: boolean;
  isPruned?: boolean;
  /** It finds only what is empty, and so nothing that could be lost. */
  isEmpty?: boolean;
  acts?: boolean;
  /** A name that is given after `-delete` spares nothing. */
  hasDeleted?: boolean;
}

/** The paths that are found become globs, which `-delete`, `-exec` and the output then carry. */
export const find: Program = (run) => {
  const args = run.args.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  const given = end < 0 ? args : args.slice(0, end);
  const roots = given.length > 0 ? given : ["."];
  const choices: Choice[] = [{}];
  const commands: string[][] = [];
  let [deletes, isShallow] = [false, false];
  for (let at = given.length; at < args.length; at++) {
    const [arg = "", next = ""] = [args[at], args[at + 1]];
    const choice = choices.at(-1) as Choice;
    const isNegated = args[at - 1] === "!" || args[at - 1] === "-not";
    if (arg === "-o" || arg === "-or") choices.push({});
    else if (/^-i?(?:name|path|wholename)$/.test(arg)) {
      if (!isNegated && !choice.hasDeleted) choice.name ??= next.replace(/^[.*]\//, "");
      at++;
    } else if (NARROWS.test(arg)) choice.isNarrowed ||= arg !== "-type" || next === "l";
    else if (arg === "-empty") choice.isEmpty = !isNegated;
    else if (arg === "-prune") choice.isPruned = true;
    else if (arg === "-maxdepth") isShallow = Number(next) <= 1;
    else if (/^-f(?:print0?|printf|ls)$/.test(arg)) run.write(next);
    else if (arg === "-delete") deletes = choice.acts = choice.hasDeleted = true;
    else if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) {
      const start = at + 1;
      while (at < args.length && args[at] !== ";" && args[at] !== "+") at++;
      commands.push(args.slice(start, at));
      choice.acts = true;
    }
  }
  const kept = choices.filter(
    ({ isPruned, isEmpty, acts }, at) =>
      !isEmpty && (!isPruned || acts || at === choices.length - 1),
  );
  run.world.budget.step(roots.length * kept.length);
  const found = roots.flatMap((root) =>
    kept.map(({ name = "*", isNarrowed }) => {
      const last = name === "*" && isNarrowed ? SOME_NAMES : name;
      return `${root}/${isShallow ? "" : "**/"}${last}`;
    }),
  );
  if (!deletes && commands.length === 0) {
    for (const path of found) run.list(path, false);
    return found.map((path) => `${path}\n`).join("");
  }
  const outputs = found.flatMap((path) => {
    if (deletes) run.delete(path, true);
    return commands.map((argv) => {
      run.world.budget.spend(argv.join("").split("{}").length * path.length);
      return run.start(argv.map((arg) => arg.replaceAll("{}", () => path)));
    });
  });
  return outputs.join("");
};
