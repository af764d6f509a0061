// Fails when a workspace's source imports against the arrows of docs/architecture.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";

/** The workspaces that each one may import, besides `contract`. Each names only earlier ones. */
const ALLOWED = {
  contract: [],
  tooling: [],
  web: [],
  scheduler: [],
  statistics: [],
  reports: [],
  sandbox: [],
  loops: [],
  gateway: [],
  metrics: ["scheduler", "statistics"],
  tasks: ["scheduler"],
  experiments: ["statistics"],
  guard: ["gateway", "statistics"],
  safety: ["statistics", "sandbox", "tasks"],
  store: ["experiments", "metrics", "statistics"],
  agents: ["sandbox", "tasks", "guard"],
  grader: ["scheduler", "reports", "sandbox", "tasks"],
  ensembles: ["metrics", "sandbox", "grader"],
  pipeline: ["reports", "loops", "sandbox", "tasks", "grader"],
  validation: ["safety", "sandbox", "tasks", "grader"],
  mining: ["scheduler", "reports", "sandbox", "gateway", "tasks", "grader", "validation"],
  stamina: ["gateway", "tasks"],
  trial: [
    "safety",
    "experiments",
    "guard",
    "scheduler",
    "metrics",
    "sandbox",
    "loops",
    "agents",
    "grader",
    "pipeline",
    "gateway",
  ],
  api: ["safety", "ensembles", "experiments", "store", "tasks", "metrics"],
  worker: ["store", "tasks", "metrics", "sandbox", "trial"],
  cli: [
    "ensembles",
    "experiments",
    "guard",
    "statistics",
    "api",
    "worker",
    "store",
    "tasks",
    "metrics",
    "reports",
    "sandbox",
    "trial",
    "validation",
    "mining",
    "stamina",
  ],
  bench: [
    "ensembles",
    "guard",
    "tooling",
    "scheduler",
    "metrics",
    "tasks",
    "sandbox",
    "store",
    "trial",
    "api",
    "worker",
    "gateway",
    "validation",
    "mining",
    "stamina",
  ],
};

/** These do no I/O, so they may import none of Node's own modules. */
const PURE = ["contract", "statistics", "scheduler", "metrics", "loops"];

const IMPORT = /(?:^\s*(?:import|export)\s[^;"]*?\bfrom\s*|^\s*import\s*|\bimport\()"([^"]+)"/gm;

function* problemsOf(name, dir) {
  const allowed = ALLOWED[name];
  if (!allowed) return yield `${dir}: add "${name}" to the table in check-imports.js`;
  const order = Object.keys(ALLOWED);
  for (const other of allowed.filter((one) => order.indexOf(one) >= order.indexOf(name))) {
    yield `the table lets ${name} import ${other}, which does not come before it`;
  }
  const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const declared = { ...manifest.dependencies, ...manifest.devDependencies };
  const files = readdirSync(join(dir, "src"), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((path) => /\.tsx?$/.test(path))) {
    const path = join(dir, "src", file);
    for (const [, target] of readFileSync(path, "utf8").matchAll(IMPORT)) {
      const why = objection(name, declared, target, relative(dir, resolve(dirname(path), target)));
      if (why) yield `${path}: imports ${target}, ${why}`;
    }
  }
}

function objection(name, declared, target, pathInWorkspace) {
  if (target.startsWith(".")) return pathInWorkspace.startsWith("..") && "outside its workspace";
  if (isBuiltin(target)) return PURE.includes(name) && `but ${name} does no I/O`;
  const [packageName] = target.match(/^(@[^/]+\/)?[^/]+/);
  const workspace = packageName.match(/^@loopyard\/(.+)/)?.[1];
  if (workspace && !["contract", ...ALLOWED[name]].includes(workspace)) {
    return `which ${name} must not know about`;
  }
  return !(packageName in declared) && "which its package.json does not list";
}

const problems = ["apps", "packages"]
  .filter((parent) => existsSync(parent))
  .flatMap((parent) => readdirSync(parent).map((name) => [name, join(parent, name)]))
  .filter(([, dir]) => existsSync(join(dir, "package.json")))
  .flatMap(([name, dir]) => [...problemsOf(name, dir)]);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
