// Draws that are the same on every run.
const MODULUS = 2_147_483_647;

/** Whole numbers below a bound. */
export function dice(seed = 1): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % MODULUS;
    return state % below;
  };
}

/** Numbers between 0 and 1. */
export function fractions(): () => number {
  const roll = dice();
  return () => roll(MODULUS) / MODULUS;
}
