import { EXIT } from "../exit-status.ts";
import { ECHO_MS, untilAborted } from "../signals.ts";
import { note } from "../view/output.ts";
import type { Stack } from "./options.ts";

export interface Stopping {
  /** Take no more trials. */
  asked: AbortSignal;
  /** Do not wait for rounds to end. */
  hurried: AbortSignal;
}

/** SIGTERM asks for a drain. Ctrl-C, or a second SIGTERM, hurries it. One more signal exits. */
export function listenForStop(): Stopping {
  const [asked, hurried] = [new AbortController(), new AbortController()];
  let lastAt = -Infinity;
  const onSignal = (name: NodeJS.Signals) => {
    if (performance.now() - lastAt < ECHO_MS) return;
    lastAt = performance.now();
    if (hurried.signal.aborted) process.exit(EXIT.interrupted);
    if (name === "SIGINT" || asked.signal.aborted) hurried.abort();
    asked.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return { asked: asked.signal, hurried: hurried.signal };
}

/** Waits to be asked to stop, and then until the stack's trials have ended or are handed back. */
export async function drainWhenAsked(stack: Stack, stop: Stopping, seconds: number): Promise<void> {
  await untilAborted(stop.asked);
  if (stack.running() > 0 && seconds > 0 && !stop.hurried.aborted) {
    note(`Draining: rounds under way have ${seconds} s to end. Signal again to stop them now.`);
  }
  const cutOff = new AbortController();
  const timer = setTimeout(() => cutOff.abort(), seconds * 1000);
  void untilAborted(stop.hurried).then(() => cutOff.abort());
  await stack.drain(cutOff.signal).finally(() => clearTimeout(timer));
}
