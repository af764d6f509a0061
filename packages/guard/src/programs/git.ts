import { ask, deny } from "../findings.ts";
import { hasMarks, PIECE, SOME_NAMES, shown } from "../marks.ts";
import { emptied, isGenerated, isThrowaway } from "../paths/kinds.ts";
import type { Program, Run } from "../shell/run.ts";
import { readArgs } from "./args.ts";
import { applyPatch, patchIn } from "./editors.ts";
import { mv } from "./files.ts";
import { holdsSecret } from "./network.ts";

const SHARED_BRANCH =
  /(?:^|[:+]|heads\/)(?:main|master|trunk|develop|prod|production|release(?:[/-].*)?)$/;

const loses = (run: Run, what: string) =>
  run.object(ask("git", `${shown(["git", run.name, ...run.args].join(" "))} ${what}.`));

/** It objects whenever one of these options is given. */
const withOption =
  (names: string, what: string): Program =>
  (run) => {
    if (readArgs(run.args).has(names)) loses(run, what);
  };

const withVerb =
  (verbs: RegExp, what: string): Program =>
  (run) => {
    if (verbs.test(readArgs(run.args).operands[0] ?? "")) loses(run, what);
  };

const DISCARDS = "discards uncommitted changes";

const push: Program = (run) => {
  const options = readArgs(run.args, "-o --push-option --repo");
  const refs = options.operands.slice(1);
  if (options.has("-n --dry-run")) return;
  const deletes = options.has("-d --delete --prune") || refs.some((ref) => ref.startsWith(":"));
  const forces = options.has("-f --force --mirror") || refs.some((ref) => ref.startsWith("+"));
  if (!deletes && !forces && !options.has("--force-with-lease")) return;
  const what = `${deletes ? "deletes" : "overwrites"} history on the remote`;
  if (options.has("--mirror --all") || refs.some((ref) => SHARED_BRANCH.test(ref))) {
    run.object(
      deny("git", `${shown(`git push ${run.args.join(" ")}`)} ${what} that others share.`),
    );
  } else if (deletes || forces || refs.every((ref) => ref === "HEAD" || hasMarks(ref))) {
    loses(run, what);
  }
};

/** Putting one file back is everyday work; putting a whole folder back is not. */
function restore(run: Run, paths: string[]): void {
  for (const path of paths) {
    const isFolder = /(?:^|\/)(?:\.{0,2}|\*)$/.test(path);
    if (isFolder && !isGenerated(emptied(path))) loses(run, DISCARDS);
    run.edit(path.replace(/^:\//, "./"), true);
  }
}

const checkout: Program = (run) => {
  const options = readArgs(run.args, "-b -B --orphan");
  const dashes = run.args.indexOf("--");
  if (options.has("-f --force")) loses(run, DISCARDS);
  if (options.has("-b -B --orphan")) return;
  if (options.has("--ours --theirs")) for (const path of options.operands) run.edit(path);
  else if (dashes >= 0) restore(run, run.args.slice(dashes + 1));
  else
    restore(
      run,
      options.operands.filter((word, at) => at > 0 || /\.[a-z]*\/?$|\*/.test(word)),
    );
};

const add: Program = (run) => {
  for (const path of readArgs(run.args, "-m --message -F -C --author").operands) {
    const content = run.world.contentOf(run.path(path));
    run.world.budget.spend(content.length);
    if (!holdsSecret(content) || isThrowaway(path)) continue;
    run.object(ask("secret", `It puts ${shown(path)}, which holds a secret, into git.`));
  }
};

const VERBS: Record<string, Program> = {
  push,
  checkout,
  add,
  commit: add,
  mv,
  reset: withOption("--hard", DISCARDS),
  switch: withOption("-f --force --discard-changes", DISCARDS),
  stash: withVerb(/^(?:drop|clear)$/, "discards stashed changes"),
  reflog: withVerb(/^(?:expire|delete)$/, "discards the record by which lost commits are found"),
  "update-ref": withOption("-d", "deletes a reference"),
  "filter-branch": (run) => loses(run, "rewrites all of the history"),
  "filter-repo": (run) => loses(run, "rewrites all of the history"),
  prune: (run) => (run.args.includes("-n") ? "" : loses(run, "deletes unreachable commits")),
  gc(run) {
    if (/^(?:now|all)$/.test(readArgs(run.args).value("--prune") ?? "")) {
      loses(run, "deletes unreachable commits at once");
    }
  },
  branch(run) {
    const { has } = readArgs(run.args);
    if (has("-D") || (has("-d --delete") && has("-f --force"))) {
      loses(run, "deletes a branch that may not be merged");
    }
  },
  worktree(run) {
    const { has, operands } = readArgs(run.args);
    if (operands[0] === "remove" && has("-f --force") && !operands[1]?.startsWith("/tmp/")) {
      loses(run, DISCARDS);
    }
  },
  restore(run) {
    const { has, operands } = readArgs(run.args, "-s --source");
    if (!has("-S --staged") || has("-W --worktree")) restore(run, operands);
  },
  clean(run) {
    const { has, operands } = readArgs(run.args, "-e --exclude");
    if (has("-n --dry-run") || (operands.length > 0 && operands.every(isGenerated))) return;
    loses(run, "deletes files of which git has no copy");
  },
  rm(run) {
    const { has, operands } = readArgs(run.args);
    if (has("--cached -n --dry-run")) return;
    for (const path of operands) {
      // Without force, git refuses to remove what it could not bring back.
      if (has("-f --force")) run.delete(path, has("-r"));
      else run.world.record({ kind: "move", path: run.path(path, false) });
    }
  },
  apply(run) {
    const { has, operands } = readArgs(run.args, "-p");
    if (has("--check --stat --cached")) return;
    for (const file of operands.length > 0 ? operands : ["-"]) applyPatch(run, patchIn(run, file));
  },
  rebase(run) {
    for (const command of readArgs(run.args, "-x --exec").values("-x --exec")) run.shell(command);
  },
  submodule(run) {
    const [verb, ...command] = readArgs(run.args, "", true).operands;
    if (verb === "foreach") run.shell(readArgs(command, "", true).operands.join(" "));
  },
  "ls-files"(run) {
    const { operands } = readArgs(run.args);
    const globs = (operands.length > 0 ? operands : ["."]).map((path) =>
      path.includes("*") ? `**/${path}` : `${path}/**/${SOME_NAMES}`,
    );
    for (const path of operands) run.list(path, true);
    return `${globs.join("\n")}\n`;
  },
  "rev-parse": (run) =>
    `${run.args.includes("--show-toplevel") ? run.world.place.workspace : PIECE}\n`,
};

export const git: Program = (run) => {
  const options = readArgs(run.args, "-C -c --git-dir --work-tree", true);
  const [verb = "", ...args] = options.operands;
  const inner = run.within(options.value("-C --work-tree"), args, verb);
  const alias = options.values("-c").find((setting) => setting.startsWith(`alias.${verb}=`));
  const meaning = alias?.slice(alias.indexOf("=") + 1);
  if (meaning) return inner.shell(meaning.startsWith("!") ? meaning.slice(1) : `git ${meaning}`);
  return Object.hasOwn(VERBS, verb) && !args.includes("--help") ? VERBS[verb]?.(inner) : undefined;
};
