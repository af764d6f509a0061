import { closedObject, Fault } from "@loopyard/contract";
import type { Sandbox } from "@loopyard/sandbox";
import { z } from "zod";
import { defineAgent } from "../agent.ts";
import { type Conversation, conversationSchema, converse } from "./loop.ts";

/** In the home folder, which is stored at each round's end. */
const CONVERSATION_PATH = ".loopyard-builtin.json";
const MAX_CONVERSATION_BYTES = 64 * 1024 * 1024;

const options = closedObject({
  compactAt: z.int().min(1000).default(100_000),
  maxOutputTokens: z.int().min(256).default(16_000),
  extraBody: z.record(z.string(), z.json()).default({}),
});

async function earlier(sandbox: Sandbox): Promise<Conversation | undefined> {
  const bytes = await sandbox.get("home", CONVERSATION_PATH, MAX_CONVERSATION_BYTES);
  if (!(bytes instanceof Uint8Array)) return undefined;
  try {
    return conversationSchema.parse(JSON.parse(Buffer.from(bytes).toString()));
  } catch {
    // Only the agent's own commands can have spoilt it.
    return undefined;
  }
}

/** The fixed harness for comparing models. It runs in the worker; its tools run in the sandbox. */
export const builtinAgent = defineAgent({
  kind: "builtin",
  options,
  guardable: true,
  dialects: ["anthropic", "openai-chat"],
  create: (settings) => ({
    async play(turn) {
      const { model, sandbox } = turn;
      if (!model) throw new Fault("infrastructure", "builtin was started without a model");
      const resumed = turn.resume ? await earlier(sandbox) : undefined;
      const talk = resumed ?? { prompts: [], notes: "", messages: [] };
      await converse(turn, model, settings, talk);
      const content = Buffer.from(JSON.stringify(talk));
      await sandbox.put("home", [{ type: "file", path: CONVERSATION_PATH, mode: 0o600, content }]);
      return { exitCode: 0, output: new Uint8Array(), outputBytes: 0, state: null };
    },
  }),
});
