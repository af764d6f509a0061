export * from "./audit.ts";
export * from "./hidden.ts";
export * from "./manage-tokens.ts";
export * from "./sessions.ts";
export * from "./tokens.ts";
