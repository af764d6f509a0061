export type { Api } from "./api.ts";
export { buildApi } from "./app.ts";
export { startWebhooks } from "./webhooks/deliver.ts";
