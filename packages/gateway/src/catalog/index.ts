// What can be known of providers without a key or a connection.
export { parseHost } from "./hosts.ts";
export {
  dialectsOfModel,
  providerOf,
  providerVariables,
  splitModel,
} from "./names.ts";
export { costOf, type Price, type Prices, pricesFrom } from "./prices.ts";
