// How many cases each two and each three versions fail together, in time that follows the failures.

/** Case numbers that are turned from lists by version into lists by case at once. */
const WINDOW = 2048;
/** Crowded cases wait as bits, this many words to a version, and are then counted together. */
const WORDS = 128;

const pairsOf = (n: number) => (n * (n - 1)) / 2;
export const triplesOf = (n: number) => (n * (n - 1) * (n - 2)) / 6;

function bitsIn(word: number): number {
  const twos = word - ((word >>> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Calls `visit` for each case that two or more versions fail, with those versions in rising order.
 * Cases that none fails cost nothing.
 */
function eachCoincidence(
  sets: readonly Float64Array[],
  visit: (failing: Uint16Array) => void,
): void {
  const width = sets.length;
  const cursors = new Uint32Array(width);
  const [rows, sizes] = [new Uint16Array(WINDOW * width), new Uint16Array(WINDOW)];
  /** Each version's next case. */
  const heads = Float64Array.from(sets, (set) => set[0] ?? Infinity);
  const touched = new Uint16Array(WINDOW);
  for (let start = Math.min(...heads); start !== Infinity; ) {
    let next = Infinity;
    let used = 0;
    for (let version = 0; version < width; version++) {
      let head = heads[version] ?? Infinity;
      while (head < start + WINDOW) {
        const row = (head - start) | 0;
        const size = sizes[row] ?? 0;
        if (size === 0) touched[used++] = row;
        rows[row * width + size] = version;
        sizes[row] = size + 1;
        const cursor = (cursors[version] ?? 0) + 1;
        cursors[version] = cursor;
        head = sets[version]?.[cursor] ?? Infinity;
      }
      heads[version] = head;
      if (head < next) next = head;
    }
    for (let at = 0; at < used; at++) {
      const row = touched[at] ?? 0;
      const size = sizes[row] ?? 0;
      if (size > 1) visit(rows.subarray(row * width, row * width + size));
      sizes[row] = 0;
    }
    start = next;
  }
}

/**
 * A case that few versions fail adds one to each of their triples. A crowded one has too many, so
 * it shares a word with 31 others, and one pass over all triples counts them all. Each case takes
 * the cheaper way: with 48 versions, that is at most 34 steps for each failure.
 */
export class Overlaps {
  /** Cases that two or more versions fail. */
  coincident = 0;
  /** The cases that a pair fails together, summed over all pairs. */
  sharedByPairs = 0;
  readonly #sets: readonly Float64Array[];
  readonly #pairs: Uint32Array;
  readonly #triples: Uint32Array;
  readonly #bits: Int32Array;
  #waiting = 0;

  constructor(sets: readonly Float64Array[]) {
    this.#sets = sets;
    this.#pairs = new Uint32Array(pairsOf(sets.length));
    this.#triples = new Uint32Array(triplesOf(sets.length));
    this.#bits = new Int32Array(sets.length * WORDS);
    eachCoincidence(sets, (failing) => {
      this.coincident += 1;
      this.sharedByPairs += pairsOf(failing.length);
      if (triplesOf(failing.length) * 32 <= this.#triples.length) this.#countOne(failing);
      else this.#setAside(failing);
    });
    this.#countWaiting();
  }

  /** In either order. A version shares all its failures with itself. */
  ofPair(a: number, b: number): number {
    if (a === b) return this.#sets[a]?.length ?? 0;
    return this.#pairs[pairsOf(Math.max(a, b)) + Math.min(a, b)] ?? 0;
  }

  /** For a < b < c. */
  ofTriple(a: number, b: number, c: number): number {
    return this.#triples[triplesOf(c) + pairsOf(b) + a] ?? 0;
  }

  #countOne(failing: Uint16Array): void {
    const [pairs, triples] = [this.#pairs, this.#triples];
    for (let third = 1; third < failing.length; third++) {
      const c = failing[third] ?? 0;
      for (let second = 0; second < third; second++) {
        const b = failing[second] ?? 0;
        const [pair, row] = [pairsOf(c) + b, triplesOf(c) + pairsOf(b)];
        pairs[pair] = (pairs[pair] ?? 0) + 1;
        for (let first = 0; first < second; first++) {
          const triple = row + (failing[first] ?? 0);
          triples[triple] = (triples[triple] ?? 0) + 1;
        }
      }
    }
  }

  #setAside(failing: Uint16Array): void {
    const [bits, word, bit] = [this.#bits, this.#waiting >>> 5, 1 << (this.#waiting & 31)];
    for (const version of failing) {
      bits[version * WORDS + word] = (bits[version * WORDS + word] ?? 0) | bit;
    }
    this.#waiting += 1;
    if (this.#waiting === 32 * WORDS) this.#countWaiting();
  }

  #countWaiting(): void {
    const [bits, pairs, triples] = [this.#bits, this.#pairs, this.#triples];
    const words = Math.ceil(this.#waiting / 32);
    const both = new Int32Array(words);
    for (let c = 1; c < this.#sets.length; c++) {
      for (let b = 0; b < c; b++) {
        let shared = 0;
        for (let word = 0; word < words; word++) {
          both[word] = (bits[c * WORDS + word] ?? 0) & (bits[b * WORDS + word] ?? 0);
          shared += bitsIn(both[word] ?? 0);
        }
        if (shared === 0) continue;
        const [pair, row] = [pairsOf(c) + b, triplesOf(c) + pairsOf(b)];
        pairs[pair] = (pairs[pair] ?? 0) + shared;
        for (let a = 0; a < b; a++) {
          let all = 0;
          for (let word = 0; word < words; word++) {
            all += bitsIn((both[word] ?? 0) & (bits[a * WORDS + word] ?? 0));
          }
          triples[row + a] = (triples[row + a] ?? 0) + all;
        }
      }
    }
    bits.fill(0);
    this.#waiting = 0;
  }
}
