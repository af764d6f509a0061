// The one test behind every interval. Like Wilson's, it weighs a supposed mean by the variance that
// the tasks would have if it were the true one: here, the variance of the likeliest distribution
// with that mean. That distribution may put weight on a bound that no task has reached, so a few
// tasks that agree never pass for certainty.
import { mean } from "./means.ts";
import { Z_95 } from "./normal.ts";

const PRECISION = 1e-13;

/** One value for each task, none of which could have been under `least` or over `most`. */
export class Sample {
  readonly size: number;
  readonly mean: number;
  readonly #least: number;
  readonly #most: number;
  readonly #values: number[];
  readonly #counts: number[];

  constructor(values: readonly number[], least: number, most: number) {
    const counts = new Map<number, number>();
    for (const value of values) {
      if (!(value >= least && value <= most)) {
        throw new RangeError(`${value} is not from ${least} to ${most}`);
      }
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    this.size = values.length;
    this.mean = mean(values);
    this.#least = least;
    this.#most = most;
    this.#values = [...counts.keys()];
    this.#counts = [...counts.values()];
  }

  /**
   * The likeliest distribution weighs a task by 1 / (1 + tilt × its distance from `supposed`), with
   * the tilt at which its mean is right. Its variance then comes to the gap over the tilt.
   */
  varianceAt(supposed: number): number {
    const side = Math.sign(this.mean - supposed);
    const room = side > 0 ? supposed - this.#least : this.#most - supposed;
    const gap = Math.abs(this.mean - supposed);
    let [low, high, tilt] = [0, (1 - PRECISION) / room, 0];
    // No tilt is enough, and the rest of the weight goes to the bound.
    if (this.#tilted(supposed, side, high).excess >= 0) return gap * room;
    // Newton's method, kept within a bracket.
    while (high - low > PRECISION * high) {
      const { excess, step } = this.#tilted(supposed, side, tilt);
      if (tilt > 0 && Math.abs(step) < PRECISION * high) break;
      if (excess > 0) low = tilt;
      else high = tilt;
      tilt = tilt + step > low && tilt + step < high ? tilt + step : (low + high) / 2;
    }
    return gap / tilt;
  }

  #tilted(supposed: number, side: number, tilt: number) {
    let excess = 0;
    let slope = 0;
    for (let at = 0; at < this.#values.length; at++) {
      const distance = side * ((this.#values[at] as number) - supposed);
      const pull = distance / (1 + tilt * distance);
      excess += (this.#counts[at] as number) * pull;
      slope += (this.#counts[at] as number) * pull * pull;
    }
    return { excess, step: excess / slope };
  }

  /** How many standard errors the tasks' sum is from `supposed`, once `slack` is taken off. */
  zAt(supposed: number, slack = 0): number {
    const gap = this.size * Math.abs(this.mean - supposed) - slack;
    return gap > 0 ? gap / Math.sqrt(this.size * this.varianceAt(supposed)) : 0;
  }

  /** The means that the test does not reject. */
  bounds(slack = 0, z = Z_95): { low: number; high: number } {
    const towards = (bound: number) => {
      let [kept, rejected] = [this.mean, bound];
      if (this.size * Math.abs(bound - kept) <= slack) return bound;
      while (Math.abs(rejected - kept) > PRECISION) {
        const middle = (kept + rejected) / 2;
        if (this.zAt(middle, slack) > z) rejected = middle;
        else kept = middle;
      }
      return kept;
    };
    return { low: towards(this.#least), high: towards(this.#most) };
  }
}
