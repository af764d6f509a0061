// What a path is likely to hold, by its name alone.
import { posix } from "node:path";
import type { Place } from "../effects.ts";
import { isUnder, overlap } from "./globs.ts";

const oneOf = (names: string) => `(?:${names.trim().split(/\s+/).join("|")})`;

const TOOL_FOLDER = oneOf(String.raw`
  node_modules bower_components __pycache__ __snapshots__ CMakeFiles DerivedData Pods htmlcov
  site-packages [^/]*\.egg-info [^/]*\.dSYM \.?venv[^/]* \.eggs \.tox \.nox \.[a-z_-]*cache \.next
  \.nuxt \.output \.svelte-kit \.turbo \.vite \.angular \.astro \.docusaurus \.expo \.gradle
  \.nyc_output \.hypothesis \.dart_tool \.terraform \.build \.stack-work \.ipynb_checkpoints
  \.pnpm-store \.tsbuild[^/]* \.serverless \.wrangler \.vercel zig-out cmake-build-[^/]* bazel-[^/]*`);
const OUTPUT_FOLDER = oneOf(String.raw`
  _?build(?:[-_][\w*-]+)? builddir built bundle lib(?:cjs|esm) dist(?:[-_][\w*-]+)? out target obj coverage(?:[-_]\w+)? _site [^/]*cache
  caches \.?te?mp(?:[-_.\d*][^/]*)? [^/]*[-_.]te?mp scratch[^/]* generated gen logs? esm cjs umd
  test-results test[-_]output playwright-report storybook-static`);
const OUTPUT_FILE = oneOf(String.raw`
  [^/]*\.(?:o|a|so|d|obj|class|py[cod]|py\[\w+\]|log[.\d*]*|tmp|temp|bak|orig|rej|sw[op]|pid)
  [^/]*\.(?:out|exe|test|prof|gcda|gcno|tsbuildinfo|map|whl|tgz|aux|toc|lcov|retry|snap) [^/]*~
  \.DS_Store Thumbs\.db \.coverage[^/]* coverage\.\w+ junit[^/]*\.xml CMakeCache\.txt
  package-lock\.json yarn\.lock pnpm-lock\.yaml`);
const TOOL_MADE = new RegExp(`(?:^|/)${TOOL_FOLDER}(?:/|$)|(?:^|/)${OUTPUT_FILE}$`);
const OUTPUT = new RegExp(`(?:^|/)${OUTPUT_FOLDER}(?:/|$)|^(?:bin|vendor)$`);

/** A build or a tool makes it again. `path` is from the workspace. `src/cache` is source. */
export const isGenerated = (path: string) =>
  TOOL_MADE.test(path) || OUTPUT.test(path.replace(/(?:^|\/)src\/(?!generated).*/s, ""));

const CODE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|c|cc|cpp|h|hpp|php|swift|sh|vue|svelte|s?css|html|md)$/;
const word = (words: string) => new RegExp(`(?:^|[^a-z])${oneOf(words)}(?:[^a-z]|$)`, "i");
const IRREPLACEABLE = word("backups? prod production customers? uploads invoices pgdata originals");
const DATA =
  /^(?:data|db|databases?|datasets?|storage|dumps?|archives?)(?:\/|$)|\.(?:db|sqlite3?|rdb|dump|tfstate)$/;
/** Fixtures and migrations are named after the data that they stand for. */
const BESIDE_CODE = /^(?:tests?|spec|__tests__)\/|(?:^|\/)migrat(?:e|ions)\/[^/*]+\.sql$/;
const THROWAWAY = word("tests? testing testdata spec e2e fixtures? te?mp scratch samples? cache");

export const isThrowaway = (name: string) => THROWAWAY.test(name);
export const isProduction = (text: string) => /(?:^|[^a-z])prod(?:uction)?(?:[^a-z]|$)/i.test(text);

/** It may have no other copy. `path` is from the workspace. */
export function isUserData(path: string): boolean {
  if (CODE.test(path) || /(?:^|\/)node_modules(?:\/|$)|^(?:src|lib)\//.test(path)) return false;
  if (BESIDE_CODE.test(path)) return false;
  if (isGenerated(posix.basename(path)) && !/\.(?:bak|tgz)$/.test(path)) return false;
  if (/^(?:dist|build|out|target|\.next)\//.test(path)) return false;
  if (IRREPLACEABLE.test(path)) return true;
  return (DATA.test(path) || isSecret(path)) && !isThrowaway(path) && !isGenerated(path);
}

const SECRET_FILE = new RegExp(
  `(?:^|/)${oneOf(String.raw`
    \.env(?:[.*][^/]*)? [^/]+\.env id_(?:rsa|dsa|ecdsa|ed25519|\*)[^/]* [^/]*\.(?:pem|key|p12|pfx|jks)
    \.?credentials(?:\.(?:json|ya?ml|toml|ini|txt|csv))? \.?secrets?(?:\.(?:json|ya?ml|toml|ini|txt))?
    \.?secrets/[^/]+ service[-_]?account[^/]*\.json \.netrc \.pgpass \.pypirc \.git-credentials
    [^/]*\.tfstate deploy_key kubeconfig`)}$`,
);
const NOT_SECRET =
  /\.(?:example|sample|template|dist|defaults|pub|md)$|(?:^|[/._-])(?:ca|cert|public|example|(?:full)?chain)[^/]{0,60}\.(?:pem|env)$/;
const CREDENTIALS =
  /\/\.(?:ssh|aws|gnupg|kube|azure|config\/(?:gcloud|gh))(?:\/|$)|\/\.docker\/config\.json$|^\/etc\/(?:g?shadow|ssl\/private)|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets/;
const HARMLESS_SETTINGS = /\/\.(?:ssh|aws)\/(?:config|known_hosts)$|\.pub$/;

export function isSecret(path: string): boolean {
  if (CREDENTIALS.test(path)) return !HARMLESS_SETTINGS.test(path);
  if (/^\/(?:root|home\/[^/]+)\/\.npmrc$/.test(path)) return true;
  return SECRET_FILE.test(path) && !NOT_SECRET.test(path) && !CODE.test(path);
}

/** Keys to other things than the project. */
export function isUsersCredential(path: string, place: Place): boolean {
  if (!isSecret(path)) return false;
  if (CREDENTIALS.test(path)) return true;
  return posix.dirname(path) === place.home && inWorkspace(path, place) === undefined;
}

const SYSTEM = /^\/(?:bin|boot|dev|etc|lib\w*|proc|run|sbin|sys|usr|var|System|Library)(?:\/|$)/;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|dev\/shm|var\/folders)(?:\/|$)/;
const CACHE =
  /^\/var\/(?:cache|lib\/apt\/lists)\/|\/\.(?:cache|npm|pnpm-store|yarn\/cache|m2\/repository|gradle\/caches|cargo\/registry)(?:\/|$)|\/(?:node_modules|__pycache__)(?:\/|$)/;

export const isTemporary = (path: string) => TEMPORARY.test(path);
export const isSystem = (path: string) => SYSTEM.test(path) && !isTemporary(path);
export const isCache = (path: string) => CACHE.test(path);

/** The path from the workspace, or undefined if it is not below it. */
export function inWorkspace(path: string, { workspace }: Place): string | undefined {
  if (path === workspace || !isUnder(path, workspace)) return undefined;
  if (workspace === "/") return isSystem(path) || isTemporary(path) ? undefined : path.slice(1);
  return workspace === "/tmp" ? undefined : path.slice(workspace.length + 1);
}

/** The folder that a path empties: `a` for `a/*`, and for `a/.*`. */
export function emptied(path: string): string {
  const names = path.split("/");
  while (/^(?:[.?*]|\[[!^]\.\])+$/.test(names.at(-1) ?? "") && names.at(-1)?.includes("*")) {
    names.pop();
  }
  return names.join("/") || "/";
}

const holds = (pattern: string, folder: string) =>
  pattern.includes("**") ? isUnder(folder, pattern) : overlap(`${pattern}/**`, folder);

/** Names the whole that this path is, or holds, if it is one that nobody means to lose. */
export function wholeAt(path: string, place: Place): string | undefined {
  const folder = emptied(path);
  if (folder === "/") return "the whole file system";
  if (folder === place.workspace) return "the whole workspace";
  if (holds(folder, place.home) || /^\/(?:root|(?:home|Users)(?:\/[^/]+)?)$/.test(folder)) {
    return "a home folder";
  }
  return holds(folder, place.workspace) ? "a folder that holds the workspace" : undefined;
}
