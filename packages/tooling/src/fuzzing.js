// Seeded damage to sound inputs. `npm test` tries a few; `npm run fuzz` many, on a small heap.
import fc from "fast-check";

const { LOOPYARD_FUZZ_RUNS: campaign, LOOPYARD_FUZZ_SEED: seed = 1 } = process.env;
const MAX_BYTES = 2 ** 18;
/** Only a campaign is timed, and by the processor's clock. Quadratic work on 256 KiB takes longer. */
const MAX_CPU_SECONDS = 5;

/** What parsers tend to trip over. */
const TOKENS = [
  ...`\0\n\r\t "'\\[]{}<>&*!|#:,-=$/.%@?`,
  ..."null true -1 0 1e999 99999999999999999999 __proto__ constructor toString".split(" "),
  ..."[] {} ../ *a &a <<: ${ ]]> <!-- \\u0000 \\ud800 \ufeff é 🙂".split(" "),
];
const WORD = /"[^"\n]{0,80}"|[\w./-]+|\[[^[\]\n]{0,80}\]|\{[^{}\n]{0,80}\}/g;

const spliced = (bytes, from, to, ...added) =>
  Buffer.concat([bytes.subarray(0, from), ...added, bytes.subarray(to)]);

/** Each takes the bytes, two places in them, a token and a number. */
const EDITS = {
  cut: (bytes, from) => bytes.subarray(0, from),
  drop: (bytes, from, to) => spliced(bytes, from, to),
  flip: (bytes, from, _to, _token, n) => spliced(bytes, from, from + 1, Buffer.of(n % 256)),
  insert: (bytes, from, _to, token) => spliced(bytes, from, from, token),
  copy: (bytes, from, to, _token, n) =>
    spliced(bytes, n % (bytes.length + 1), n % (bytes.length + 1), bytes.subarray(from, to)),
  repeat: (bytes, from, to, _token, n) =>
    spliced(
      bytes,
      from,
      from,
      Buffer.alloc(to > from ? (to - from) << (n % 14) : 0, bytes.subarray(from, to + 1)),
    ),
  flood: (bytes, from, _to, token, n) =>
    spliced(bytes, from, from, Buffer.alloc(token.length << (n % 17), token)),
  // Mostly leaves the syntax whole, so that the code behind the syntax is reached too.
  reword(bytes, _from, _to, token, n) {
    const words = [...bytes.toString("latin1").matchAll(WORD)];
    if (words.length === 0) return bytes;
    const [{ index, 0: word }, [other]] = [
      words[n % words.length],
      words[(n >> 12) % words.length],
    ];
    const choices = [token, JSON.stringify(token.toString()), other].map((one) => Buffer.from(one));
    return spliced(bytes, index, index + word.length, choices[(n >> 24) % 3]);
  },
};

const even = fc.noBias(fc.nat());
const edit = fc.tuple(
  fc.constantFrom(...Object.keys(EDITS), ...Array(7).fill("reword")),
  even,
  fc.integer({ min: 1, max: 60 }),
  fc.constantFrom(...TOKENS),
  even,
);

/** Damage, as a function from sound bytes to others. A failure prints the edits, which are short. */
export const damage = fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
  const apply = (sound) =>
    edits.reduce((bytes, [name, place, length, token, n]) => {
      const from = place % (bytes.length + 1);
      const to = Math.min(bytes.length, from + length);
      return EDITS[name](bytes, from, to, Buffer.from(token), n).subarray(0, MAX_BYTES);
    }, Buffer.from(sound));
  return Object.assign(apply, { [fc.toStringMethod]: () => JSON.stringify(edits) });
});

/** Checks `runs` inputs, or as many as a campaign asks for. */
export function fuzz(runs, arbitraries, check) {
  const property = fc.asyncProperty(...arbitraries, async (...inputs) => {
    const before = process.cpuUsage();
    await check(...inputs);
    const seconds = process.cpuUsage(before).user / 1e6;
    if (campaign && seconds > MAX_CPU_SECONDS) throw new Error(`it took ${seconds} seconds`);
  });
  return fc.assert(property, {
    seed: Number(seed),
    numRuns: Number(campaign ?? runs),
    endOnFailure: true,
  });
}

/** Matches the messages of errors that nobody meant to throw. */
export const ACCIDENT =
  /Cannot read prop|is not a function|is not iterable|call stack|Invalid (string|array) length|Cannot convert|\[object /;
