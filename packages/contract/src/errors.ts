import { shortened } from "./text.ts";

/** A mistake may quote the input, which can be of any length. */
const MAX_MISTAKE_CHARACTERS = 4000;

/** One thing wrong with a user's input. `place` is a field path, or a file with its line. */
export interface Mistake {
  place: string;
  message: string;
}

/** Bad input: exit status 2 on the command line, a 4xx over HTTP. */
export class InputError extends Error {
  override name = "InputError";
  readonly mistakes: readonly Mistake[];

  constructor(problem: string | readonly Mistake[]) {
    const mistakes = (typeof problem === "string" ? [] : problem).map(({ place, message }) => ({
      place: shortened(place, MAX_MISTAKE_CHARACTERS),
      message: shortened(message, MAX_MISTAKE_CHARACTERS),
    }));
    const lines = mistakes.map(({ place, message }) => (place ? `${place}: ${message}` : message));
    super(typeof problem === "string" ? problem : lines.join("\n"));
    this.mistakes = mistakes;
  }
}

/** The error with its mistakes moved to other places. Those that come to the same are said once. */
export function relocated(error: unknown, locate: (mistake: Mistake) => Mistake): unknown {
  if (!(error instanceof InputError) || error.mistakes.length === 0) return error;
  const moved = error.mistakes.map(locate);
  return new InputError([
    ...new Map(moved.map((one) => [`${one.place} ${one.message}`, one])).values(),
  ]);
}

export const FAULT_OWNERS = ["provider", "task", "infrastructure"] as const;
export type FaultOwner = (typeof FAULT_OWNERS)[number];

/** A failure that is not the agent's doing, so the trial gets no score. */
export class Fault extends Error {
  override name = "Fault";
  readonly owner: FaultOwner;

  constructor(owner: FaultOwner, message: string, options?: ErrorOptions) {
    super(message, options);
    this.owner = owner;
  }
}

/** The provider refuses the key or the account. No retry helps, so the run pauses. */
export class AccountFault extends Fault {
  override name = "AccountFault";

  constructor(message: string) {
    super("provider", message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whatever nobody has claimed is the infrastructure's: it must never reach a score. */
export function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  return new Fault("infrastructure", messageOf(error), { cause: error });
}
