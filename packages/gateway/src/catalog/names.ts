import { resolve } from "node:path";
import { DIALECTS, type Dialect } from "@loopyard/contract";

export type Env = Record<string, string | undefined>;

const OPENAI: Dialect[] = ["openai-responses", "openai-chat"];

export const BUILT_IN = new Map<string, readonly Dialect[]>([
  ["anthropic", ["anthropic"]],
  ["openai", OPENAI],
  ["gemini", ["gemini"]],
  ["azure", OPENAI],
  ["bedrock", ["anthropic"]],
  ["vertex", ["gemini", "anthropic"]],
]);

export const canonical = (provider: string) => (provider === "google" ? "gemini" : provider);

/** The name may hold further slashes. Without a slash, the provider is empty. */
export function splitModel(model: string): { provider: string; name: string } {
  const slash = model.indexOf("/");
  return { provider: model.slice(0, Math.max(slash, 0)), name: model.slice(slash + 1) };
}

/** One spelling for each provider, as `Providers.available` has it. */
export const providerOf = (model: string) =>
  canonical(splitModel(model).provider).replaceAll("-", "_");

/** Only a worker knows what a named address speaks, so for one of those this is every dialect. */
export function dialectsOfModel(model: string): readonly Dialect[] {
  const { provider, name } = splitModel(model);
  if (provider !== "vertex") return BUILT_IN.get(canonical(provider)) ?? DIALECTS;
  return [name.startsWith("claude") ? "anthropic" : "gemini"];
}

export const variableOf = (provider: string, what: "URL" | "KEY" | "DIALECTS" | "CONCURRENCY") =>
  `LOOPYARD_PROVIDER_${provider.toUpperCase().replaceAll("-", "_")}_${what}`;

const KEYS = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "OPENAI_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "AZURE_OPENAI_API_KEY",
  "AWS_BEARER_TOKEN_BEDROCK",
  "AWS_ACCESS_KEY_ID",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
];
const FILES = ["LOOPYARD_PRICES", "GOOGLE_APPLICATION_CREDENTIALS"];
const SETTINGS = [
  "ANTHROPIC_BASE_URL",
  "OPENAI_BASE_URL",
  "OPENAI_ORG_ID",
  "OPENAI_PROJECT_ID",
  "GOOGLE_GEMINI_BASE_URL",
  "AZURE_OPENAI_ENDPOINT",
  "AWS_REGION",
  "AWS_DEFAULT_REGION",
  "ANTHROPIC_BEDROCK_BASE_URL",
  "GOOGLE_CLOUD_PROJECT",
  "GOOGLE_CLOUD_LOCATION",
  "GOOGLE_VERTEX_BASE_URL",
  "LOOPYARD_RETRY_SECONDS",
];

export const isKeyVariable = (name: string) =>
  KEYS.includes(name) || /^LOOPYARD_PROVIDER_.+_KEY$/.test(name);

const isRead = (name: string) =>
  [KEYS, FILES, SETTINGS].some((names) => names.includes(name)) ||
  name.startsWith("LOOPYARD_PROVIDER_") ||
  /^(https?|no)_proxy$/i.test(name);

/** What `providersFrom` reads: trimmed, none empty, and with paths that hold from any folder. */
export function providerVariables(env: Env): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [name, raw] of Object.entries(env)) {
    const value = raw?.trim();
    if (value && isRead(name)) variables[name] = FILES.includes(name) ? resolve(value) : value;
  }
  return variables;
}
