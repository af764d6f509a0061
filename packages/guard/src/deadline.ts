import { createContext, Script } from "node:vm";
import { OverLimit } from "./limits.ts";

const context = createContext({ work: undefined });
const script = new Script("work()");

/**
 * Stops synchronous work that runs too long, even inside the parser, which counts no steps and is
 * slow on thousands of unclosed brackets. `vm` serves as a clock here, and isolates nothing.
 */
export function withinTime<Result>(seconds: number, work: () => Result): Result {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: seconds * 1000, displayErrors: false });
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isLate ? new OverLimit(`it takes over ${seconds} seconds to follow`) : error;
  } finally {
    context.work = undefined;
  }
}
