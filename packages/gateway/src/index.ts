export { ASKING_DIALECTS, type Message, type Metering, openModel, UnusableReply } from "./ask.ts";
export * from "./catalog/index.ts";
export type * from "./interface.ts";
export { type Providers, providersFrom } from "./providers.ts";
export { type Redactor, redactor } from "./redact.ts";
