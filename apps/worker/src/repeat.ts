import type { Logger } from "pino";

const QUIET_MS = 60_000;

export interface Repeater {
  /** Runs the step now or, if it is under way, again as soon as it ends. */
  wake(): void;
  /** Resolves once the last step has ended. */
  stop(): Promise<void>;
}

/** An `onError` that logs a lasting outage once a minute. */
export function warnOnce(logger: Logger, message: string): (err: unknown) => void {
  let warnedAt = -Infinity;
  return (err) => {
    if (performance.now() - warnedAt < QUIET_MS) return;
    warnedAt = performance.now();
    logger.warn({ err }, message);
  };
}

/** Runs `step` at once and then after each pause of `everyMs`, never twice at the same time. */
export function repeat(
  everyMs: number | (() => number),
  step: () => Promise<unknown>,
  onError: (error: unknown) => void,
): Repeater {
  let stopped = false;
  let woken = false;
  let endPause = () => {};

  const pause = () =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, typeof everyMs === "number" ? everyMs : everyMs());
      endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });

  const done = (async () => {
    while (!stopped) {
      woken = false;
      await step().catch(onError);
      if (!woken) await pause();
    }
  })();

  const wake = () => {
    woken = true;
    endPause();
  };
  return {
    wake,
    stop() {
      stopped = true;
      wake();
      return done;
    },
  };
}
