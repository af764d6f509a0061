// Programs that start another, which is then judged as if it stood alone.
import { SECRET } from "../marks.ts";
import type { Program, Run } from "../shell/run.ts";
import { valueIn } from "../shell/scope.ts";
import { readArgs } from "./args.ts";

/** Starts a command that may have `NAME=value` before it. */
function startWith(run: Run, words: string[]): string {
  const first = words.findIndex((word) => !/^\w+=/.test(word) && word !== "-");
  if (first < 0) return run.name === "env" ? SECRET : "";
  const variables = new Map(run.scope.variables);
  run.world.budget.spend(variables.size * 8);
  for (const [name = "", ...value] of words.slice(0, first).map((word) => word.split("="))) {
    variables.set(name, value.join("="));
  }
  return run.start(words.slice(first), { scope: { ...run.scope, variables } });
}

/** `own` is how many operands the wrapper takes for itself. */
const wrapper =
  (valued = "", own = 0): Program =>
  (run) =>
    startWith(run, readArgs(run.args, valued, true).operands.slice(own));

const env: Program = (run) => {
  const options = readArgs(run.args, "-u --unset -C --chdir -S --split-string", true);
  const split = options.value("-S --split-string");
  const inner = run.within(options.value("-C --chdir"));
  if (split) return inner.shell(`${split} "$@"`, ["sh", ...options.operands]);
  return startWith(inner, options.operands);
};

/** Takes its command either as one text after `-c`, or as words. */
const either =
  (valued: string, own: number): Program =>
  (run) => {
    const at = run.args.findIndex((arg) => /^(?:-[a-z]*c|--command|--call)$/.test(arg));
    const { operands } = readArgs(run.args, valued, true);
    const isOwn = at >= 0 && at <= run.args.length - operands.length + own;
    return isOwn ? run.shell(run.args[at + 1] ?? "") : run.start(operands.slice(own));
  };

const linesOf = (text: string) => text.split("\n").filter((line) => line.trim() !== "");

function forEach(run: Run, argv: string[], items: string[], blank: string): string {
  const outputs = [...new Set(items)].map((item) => {
    run.world.budget.spend(argv.join("").split(blank).length * item.length);
    const filled = argv.map((arg) => arg.replaceAll(blank, () => item));
    return run.start(filled, { stdin: "" });
  });
  return outputs.join("");
}

const xargs: Program = (run) => {
  const valued = "-a --arg-file -d --delimiter -E -I -L -n --max-args -P --max-procs -s";
  const options = readArgs(run.args, valued, true);
  const file = options.value("-a --arg-file");
  const input = file ? run.read(file) : run.stdin;
  const argv = options.operands.length > 0 ? options.operands : ["echo"];
  const blank = options.value("-I --replace") || (options.has("-i --replace") && "{}");
  if (blank) return forEach(run, argv, linesOf(input), blank);
  const items = options.has("-0 --null -d") ? linesOf(input) : input.split(/\s+/).filter(Boolean);
  return run.start([...argv, ...items], { stdin: "" });
};

const parallel: Program = (run) => {
  const { operands } = readArgs(run.args, "-j --jobs -n -N -P --halt --timeout", true);
  const at = operands.indexOf(":::");
  const items = at < 0 ? linesOf(run.stdin) : operands.slice(at + 1);
  const template = (at < 0 ? operands : operands.slice(0, at)).join(" ");
  return forEach(
    run,
    ["sh", "-c", template.includes("{}") ? template : `${template} {}`],
    items,
    "{}",
  );
};

const command: Program = (run) => {
  const options = readArgs(run.args, "", true);
  if (options.has("-v -V")) return `/usr/bin/${options.operands[0]}\n`;
  return run.start(options.operands);
};

/** `uv run …` and the like. */
const runner: Program = (run) => {
  const [verb, ...rest] = run.args;
  if (verb !== "run" && verb !== "exec") return undefined;
  const valued = "--with --python -p -n --name --project --group --extra --package --env-file";
  return run.start(readArgs(rest, valued, true).operands);
};

export const WRAPPERS: Record<string, Program> = {
  env,
  xargs,
  parallel,
  command,
  printenv: ({ args: [name], scope }) => (name ? valueIn(scope, name) : SECRET),
  "sudo doas pkexec": wrapper("-u --user -g --group -h -p -C -D -R -T -U"),
  "nohup setsid builtin busybox toybox unbuffer chronic fakeroot cross-env caffeinate": wrapper(),
  exec: wrapper("-a"),
  time: wrapper("-f --format -o --output"),
  "nice ionice stdbuf": wrapper("-n --adjustment -c -i -o -e"),
  "strace ltrace valgrind xvfb-run": wrapper("-e -o -p -s -n"),
  "timeout gtimeout": wrapper("-k --kill-after -s --signal", 1),
  "taskset chrt chroot gosu su-exec": wrapper("", 1),
  sshpass: wrapper("-p -f"),
  dotenv: wrapper("-e -f -v"),
  flock: either("-w --timeout -E", 1),
  script: either("-s", 1),
  su(run) {
    const text = readArgs(run.args, "-c --command -s --shell").value("-c --command");
    return run.shell(text ?? run.stdin, ["sh"], { stdin: "" });
  },
  runuser: either("-u -g", 0),
  "npx bunx pnpx uvx": either("-p --package --from --with", 0),
  shx: wrapper(),
  watch: (run) => run.shell(readArgs(run.args, "-n --interval", true).operands.join(" ")),
  "at batch": (run) => run.shell(run.stdin, ["sh"], { stdin: "" }),
  "uv poetry pipenv pdm hatch pipx conda micromamba bundle rye mise": runner,
};
