// What a patch may touch and hold.
import { dirname, isAbsolute, join } from "node:path/posix";
import { type Control, PIPELINE_DEFAULTS, type PipelineSettings } from "@loopyard/contract";
import type { Diff, PathChange } from "@loopyard/loops";
import { covering } from "@loopyard/sandbox";

export type Limits = Required<PipelineSettings>;

export const limitsOf = (settings: PipelineSettings = {}): Limits => ({
  ...PIPELINE_DEFAULTS,
  ...settings,
});

/** What a control found, before it is known whose turn it was. */
export type Breach = Omit<Control, "role">;

const isCi = covering([
  ".{github,gitea,forgejo}/{workflows,actions}",
  ".{circleci,buildkite,woodpecker}",
  ".gitlab/ci",
  ".{gitlab-ci,travis,drone,woodpecker,cirrus,appveyor}.{yml,yaml}",
  "{azure-pipelines,bitbucket-pipelines,appveyor,cloudbuild}.{yml,yaml}",
  "**/Jenkinsfile",
]);

const SENSITIVE = [
  "**/.env",
  "**/.env.!(example|sample|template)",
  "**/*.{pem,key,p12,pfx,jks}",
  "**/id_{rsa,dsa,ecdsa,ed25519}",
  "**/.{ssh,aws,gnupg,kube,netrc,npmrc,pypirc,git-credentials}",
  "**/CODEOWNERS",
  ".gitmodules",
];

/** What running a program leaves behind. It is swept up without a word. */
export const isCache = covering(["**/{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache}"]);

/** git refuses a path through `.git`, however a file system may spell that. */
const isInRepository = (path: string) => /(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)/i.test(path);

function leadsOut({ path, target }: PathChange): boolean {
  if (target === undefined) return false;
  // A `..` after a name climbs from wherever that name leads, if it is a link itself.
  const climbsLate = /(^|\/)\.\.(\/|$)/.test(target.replace(/^(\.\.?(\/+|$))*/, ""));
  return isAbsolute(target) || climbsLate || /^\.\.(\/|$)/.test(join(dirname(path), target));
}

/** The changes that are put back at once, each under the first control that forbids it. */
export function forbiddenIn(changes: readonly PathChange[], limits: Limits): Breach[] {
  const [isAllowed, isSensitive] = [
    covering(limits.allow),
    covering([...SENSITIVE, ...limits.sensitive]),
  ];
  const rules: [Breach["control"], string, (change: PathChange) => boolean][] = [
    [
      "workspace",
      "A link out of the workspace, or a repository inside it, was removed",
      (one) => leadsOut(one) || isInRepository(one.path),
    ],
    ["ci", "A change to a CI workflow was undone", ({ path }) => isCi(path) && !isAllowed(path)],
    [
      "sensitive",
      "A change to a sensitive path was undone",
      ({ path }) => isSensitive(path) && !isAllowed(path),
    ],
  ];
  const left = new Set(changes);
  return rules
    .map(([control, what, forbids]) => {
      const found = [...left].filter((one) => forbids(one) && left.delete(one));
      return { control, what, paths: found.map(({ path }) => path) };
    })
    .filter(({ paths }) => paths.length > 0);
}

function tooLarge<Item extends { path: string }>(
  items: readonly Item[],
  weigh: (item: Item) => number,
  limit: number,
  unit: string,
): Breach | undefined {
  const total = items.reduce((sum, item) => sum + weigh(item), 0);
  if (total <= limit) return undefined;
  const paths = items.toSorted((a, b) => weigh(b) - weigh(a)).map(({ path }) => path);
  return {
    control: "size",
    what: `The patch has ${total} ${unit}, over the limit of ${limit}`,
    paths,
  };
}

/** Why the whole patch cannot be kept, if it cannot. `diff` is asked for only when that is cheap. */
export async function refusalOf(
  changes: readonly PathChange[],
  diff: () => Promise<Diff | undefined>,
  limits: Limits,
): Promise<Breach | undefined> {
  const bulk =
    tooLarge(changes, () => 1, limits.maxFiles, "files") ??
    tooLarge(changes, ({ bytes }) => bytes, limits.maxBytes, "bytes in its files");
  if (bulk) return bulk;
  const files = (await diff())?.files ?? [];
  const isAllowed = covering(limits.allow);
  const paths = files
    .filter(({ path, addsSecret }) => addsSecret && !isAllowed(path))
    .map(({ path }) => path);
  if (paths.length > 0)
    return { control: "secret", what: "The patch adds what looks like a secret", paths };
  return tooLarge(files, ({ added, removed }) => added + removed, limits.maxLines, "changed lines");
}
