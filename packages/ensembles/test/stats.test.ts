import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readFailureSets, statsOf } from "../src/index.ts";

const read = (text) => readFailureSets(text, "sets.json");
const stats = (cases, failures) => statsOf(read(JSON.stringify({ cases, failures })));
const range = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const named = (sets) => Object.fromEntries(sets.map((set, at) => [`v${at}`, set]));
const sum = (values) => values.reduce((total, value) => total + value, 0);

function expectOnlyFiniteNumbers(value) {
  JSON.stringify(value, (key, one) => {
    if (typeof one === "number") expect(Number.isFinite(one), key).toBe(true);
    return one;
  });
}

describe("the data of the N-version study", () => {
  const [A, B, C] = [range(0, 419), range(1000, 550), range(2000, 10_050)];
  const [D, E] = [range(20_000, 435), range(30_000, 10)];
  const sets = [...Array(27).fill([]), ...Array(16).fill(A), E, E, [...A, ...B], [...A, ...C], D];
  const found = stats(1_000_000, named(sets));

  it("gives every published figure", () => {
    expect(found).toMatchObject({
      ...{ coincident: 429, triples: 17_296, cleanTriples: 11_844, meanSingle: 387.4375 },
      ...{ betterThanBest: 37, worseThanBest: 4464, verdict: "together", zIsSound: true },
    });
    expect(found.expected).toBeCloseTo(115.3594, 4);
    expect(found.z).toBeCloseTo(29.2032, 4);
    expect(found.meanTriple).toBeCloseTo(130.9883, 4);
  });

  it("has two clusters", () => {
    expect(found.clusters).toEqual([
      {
        members: [...range(27, 16), 45].map((at) => `v${at}`),
        ...{ identical: false, shared: 419, examples: [0, 1, 2, 3, 4] },
      },
      { members: ["v43", "v44"], identical: true, shared: 10, examples: E.slice(0, 5) },
    ]);
  });
});

/** Straight from the definitions, case by case and triple by triple. */
function naive(cases, sets) {
  const rows = range(0, cases).map((number) => sets.map((set) => Number(set.includes(number))));
  const rates = sets.map((set) => set.length / cases);
  const product = (skip) =>
    rates.reduce((all, rate, at) => (at === skip ? all : all * (1 - rate)), 1);
  const many = 1 - product() - sum(rates.map((rate, at) => rate * product(at)));
  const ids = [...sets.keys()];
  const triples = ids.flatMap((a) =>
    ids.slice(a + 1).flatMap((b) =>
      ids.slice(b + 1).map((c) => ({
        members: [a, b, c].map((at) => `v${at}`).join(),
        failures: rows.filter((row) => row[a] + row[b] + row[c] >= 2).length,
        best: Math.min(sets[a].length, sets[b].length, sets[c].length),
        independent:
          cases *
          (rates[a] * rates[b] +
            rates[a] * rates[c] +
            rates[b] * rates[c] -
            2 * rates[a] * rates[b] * rates[c]),
      })),
    ),
  );
  const covariance = (a, b) => sum(rows.map((row) => (row[a] - rates[a]) * (row[b] - rates[b])));
  const pearson = (a, b) => covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
  const coincident = rows.filter((row) => sum(row) >= 2).length;
  const choose = (n, k) => range(1, k).reduce((ways, at) => (ways * (n - k + at)) / at, 1);
  const chanceOf = (k) => choose(cases, k) * many ** k * (1 - many) ** (cases - k);
  const tail = sum(range(coincident, cases - coincident + 1).map(chanceOf));
  return { coincident, many, tail, triples, pearson };
}

describe("the statistics", () => {
  it("agree with the definitions on random failure sets", () => {
    const worlds = fc.integer({ min: 1, max: 70 }).chain((cases) =>
      fc.tuple(
        fc.constant(cases),
        fc.array(fc.shuffledSubarray(range(0, cases)), {
          minLength: 2,
          maxLength: 14,
          size: "max",
        }),
      ),
    );
    const agrees = ([cases, sets]) => {
      const [found, truth] = [stats(cases, named(sets)), naive(cases, sets)];
      expectOnlyFiniteNumbers(found);
      expect(found.coincident).toBe(truth.coincident);
      expect(found.expected).toBeCloseTo(cases * truth.many, 9);
      const variance = cases * truth.many * (1 - truth.many);
      if (variance > 1e-4) {
        expect(found.z).toBeCloseTo(
          (truth.coincident - cases * truth.many) / Math.sqrt(variance),
          5,
        );
        expect(found.pValue).toBeCloseTo(truth.tail, 8);
      }
      const wrong = found.correlation.flatMap((row, a) =>
        row.filter((value, b) =>
          value === null
            ? !Number.isNaN(truth.pearson(a, b))
            : !(Math.abs(value - truth.pearson(a, b)) < 1e-9),
        ),
      );
      expect(wrong).toEqual([]);
      for (const { members, shared } of found.clusters) {
        const ids = members.map((name) => Number(name.slice(1)));
        expect(ids.flatMap((a) => ids.filter((b) => truth.pearson(a, b) < 0.5 - 1e-9))).toEqual([]);
        expect(shared).toBe(
          sets[ids[0]].filter((one) => ids.every((at) => sets[at].includes(one))).length,
        );
      }

      const { triples } = truth;
      if (triples.length === 0) return;
      const mean = (key) => sum(triples.map((triple) => triple[key])) / triples.length;
      const where = (test) => triples.filter(test).length;
      expect(found).toMatchObject({
        meanTriple: mean("failures"),
        meanBestMember: mean("best"),
        meanTripleIndependent: expect.closeTo(mean("independent"), 9),
        cleanTriples: where(({ failures }) => failures === 0),
        betterThanBest: where(({ failures, best }) => failures < best),
        sameAsBest: where(({ failures, best }) => failures === best),
        worseThanBest: where(({ failures, best }) => failures > best),
      });
      if (!found.diverseTriple) return;
      const picked = triples.find(({ members }) => members === found.diverseTriple.members.join());
      expect(found.diverseTriple.failures).toBe(picked.failures);
      expect(where(({ failures }) => failures < picked.failures)).toBe(0);
    };
    fc.assert(fc.property(worlds, agrees), { seed: 9, numRuns: 150 });
  });

  it("count right past a window and a block of bits, with sparse and crowded cases mixed", () => {
    let seed = 1;
    const draw = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    const rows = range(0, 12_000).map((at) =>
      range(0, 12).map(() => draw() < (at % 2 ? 0.7 : 0.15)),
    );
    const sets = range(0, 12).map((v) => rows.flatMap((row, at) => (row[v] ? at * 3 : [])));
    // Of the triples, those with two or three of a case's k failing versions fail it.
    const failing = (k) => ((k * (k - 1)) / 2) * (12 - k) + (k * (k - 1) * (k - 2)) / 6;
    const sizes = rows.map((row) => row.filter(Boolean).length);
    expect(stats(36_000, named(sets))).toMatchObject({
      coincident: sizes.filter((k) => k >= 2).length,
      meanTriple: sum(sizes.map(failing)) / 220,
    });
  });

  it("keep their digits at tiny rates, and take no memory for cases that pass", () => {
    const found = stats(1e12, { a: [1e12], b: [1e12], c: [5] });
    expect(found.expected / 3e-12).toBeCloseTo(1, 9);
    expect(found.pValue / 3e-12).toBeCloseTo(1, 9);
    expect(found.correlation[0][2] / -1e-12).toBeCloseTo(1, 9);
    expect(found).toMatchObject({ zIsSound: false, verdict: "together" });
  });

  it("do not take a large z on few cases for proof", () => {
    const found = stats(20, { a: [1], b: [1] });
    expect(found.z).toBeGreaterThan(4);
    expect(found.pValue).toBeCloseTo(1 - (1 - 1 / 400) ** 20, 12);
    expect(found).toMatchObject({ zIsSound: false, verdict: "cannot tell" });
  });

  it("tell the direction by pairs, since copies that often fail have few coincident cases", () => {
    const copies = stats(200, named(Array(10).fill(range(0, 100))));
    expect(copies.z).toBeLessThan(0);
    expect(copies.verdict).toBe("together");
    expect(stats(200, { a: range(0, 100), b: range(100, 100) }).verdict).toBe("apart");
  });

  it("suggest versions that cover for each other, and not bad ones that differ", () => {
    const bad = { x: range(0, 40), y: range(30, 40), z: range(60, 40) };
    const found = stats(100, { ...bad, a: [0, 35], twin: [0, 35], b: [1, 65], c: [2, 66, 99] });
    expect(found.diverseTriple).toMatchObject({
      members: ["a", "b", "c"],
      failures: 0,
      bestMember: 2,
    });
  });

  it.each([
    [{ a: [], b: [], c: [] }, /No version fails/, { diverseTriple: null, cleanTriples: 1 }],
    [{ a: [1], b: [], c: [] }, /Only one version/, { expected: 0 }],
    [
      { a: [1, 2], b: [1, 2], c: [1] },
      /Every case is failed by a, b/,
      { clusters: [{ shared: 2 }] },
    ],
  ])("cannot tell from %j", (failures, why, more) => {
    const found = stats(2, failures);
    expectOnlyFiniteNumbers(found);
    expect(found).toMatchObject({ z: null, pValue: null, verdict: "cannot tell", ...more });
    expect(found.correlation[0][1]).toBeNull();
    expect(found.notes.join()).toMatch(why);
  });

  it("say nothing of voting with two versions", () => {
    const none = { meanTriple: null, cleanTriples: null, diverseTriple: null };
    expect(stats(9, { a: [1], b: [2] })).toMatchObject({ triples: 0, meanSingle: 1, ...none });
  });
});

describe("a file of failure sets", () => {
  it("may count from 0 or from 1, in any order, and repeat a case", () => {
    const fromZero = stats(3, { a: [0, 2], b: [2] });
    const fromOne = stats(3, { a: [3, 1, 3], b: [3] });
    expect(fromOne).toMatchObject({ z: fromZero.z, meanSingle: 1.5, coincident: 1 });
    expect(fromOne.notes[0]).toContain("Repeats dropped: 1");
  });

  it("may give versions any names, and keeps their order", () => {
    const text = String.raw`{"about": {"a": "}"}, "failures": {"__proto__": [1], "2": [1], "1": [],
      "constructor": [], "a\": {": [2]}, "cases": 5}`;
    expect(statsOf(read(text)).versions.map(({ name, failures }) => [name, failures])).toEqual([
      ...[
        ["__proto__", 1],
        ["2", 1],
        ["1", 0],
        ["constructor", 0],
        ['a": {', 1],
      ],
    ]);
  });

  const within = (failures) => `{"cases": 5, "failures": ${failures}}`;
  it.each([
    ["", "is empty"],
    ["{", "is not JSON"],
    ["[]", "expected {"],
    ['{"failures": {}}', '"cases" must be a whole number from 1 to 10^12, not nothing'],
    ['{"cases": 0}', "not 0"],
    ['{"cases": 1e999}', "not Infinity"],
    [within("[[1], [2]]"), '"failures" must map'],
    [within('{"a": [1]}'), "at least two versions"],
    [within('{"a": [1], "b": [], "a": [2]}'), 'two versions are named "a"'],
    [within('{"a": [], "b": []}, "failures": {}'), 'the key "failures" is there twice'],
    [within('{"a": 3, "b": []}'), 'failures["a"] must be a list'],
    [within('{"a": [1, 6], "b": []}'), 'failures["a"][1] is 6'],
    [within('{"a": [-1], "b": []}'), "is -1"],
    [within('{"a": [1.5], "b": []}'), "is 1.5"],
    [within('{"a": ["1"], "b": []}'), 'is "1"'],
    [within('{"a": [0], "b": [5]}'), "count them from 0 or from 1"],
    [within(JSON.stringify(named(Array(501).fill([])))), "over the limit of 500"],
  ])("is refused, with the cause: %#", (text, message) => {
    expect(() => read(text)).toThrow(message);
    expect(() => read(text)).toThrow(expect.objectContaining({ name: "InputError" }));
  });
});
