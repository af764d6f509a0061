export const ALPHA = 0.05;
/** A standard normal value is further than this from 0 with chance `ALPHA`. */
export const Z_95 = 1.959963984540054;
/** It is below this four times in five. */
export const Z_POWER = 0.8416212335729143;

/** The chance that a standard normal value is further than `z` from 0. */
export function twoSidedTail(z: number): number {
  const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < 3) {
    // The area from 0 to z is the density times z + z³/3 + z⁵/(3·5) + …
    let area = 0;
    for (let odd = 1, term = z; term > 1e-17; odd += 2, term *= (z * z) / odd) area += term;
    return 1 - 2 * density * area;
  }
  // That subtraction would lose a small tail, which Laplace's continued fraction keeps.
  let fraction = z;
  for (let depth = 60; depth > 0; depth--) fraction = z + depth / fraction;
  return (2 * density) / fraction;
}

/** The `z` whose two-sided tail is `chance`, which must be at most `ALPHA`. */
export function zOfTail(chance: number): number {
  if (chance === ALPHA) return Z_95;
  let [low, high] = [Z_95, 40];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (twoSidedTail(middle) > chance) low = middle;
    else high = middle;
  }
  return low;
}
