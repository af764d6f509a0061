export type {
  Act,
  Agent,
  Attempt,
  Guarding,
  Listener,
  ModelAccess,
  SolutionStep,
  Turn,
  TurnResult,
} from "./agent.ts";
export { AGENT_KINDS, createAgent } from "./registry.ts";
