import { ACCIDENT, damage, fuzz } from "@loopyard/tooling/fuzzing";
import { expect, it } from "vitest";
import { readReport } from "../src/index.ts";
import { FORMATS, lines, SAMPLES } from "./support.ts";

/** The parts of each dialect that its plain sample lacks. */
const MORE = {
  tap: lines(
    "# Subtest: outer",
    "    not ok 1 - inner \\# x # TODO later",
    "      ---",
    "      error: |-",
    "        it broke",
    "      location: 'file:///w/a.js:1:1'",
    "      ...",
    "    1..1",
    "not ok 4 - outer",
    "Bail out! no more",
  ),
  junit: lines(
    '<testsuites><testsuite name="s" tests="2"><testsuite name="t">',
    '<testcase classname="c" name="d &amp; &#233;" file="f"><error><![CDATA[x]]></error></testcase>',
    "<!-- a note --><system-out>text</system-out></testsuite></testsuite></testsuites>",
  ),
  pytest: lines(
    "===== test session starts =====",
    "collected 2 items",
    "[gw0] [ 50%] FAILED u.py::T::d[1 - 2]",
    "===== FAILURES =====",
    "_____ T.d[1 - 2] _____",
    "E   assert 0",
    "===== short test summary info =====",
    "FAILED u.py::T::d[1 - 2] - assert 0",
    "ERROR v.py",
    "===== 1 failed, 1 error in 0.01s =====",
  ),
};

it.each(FORMATS)("reads any damaged %s report, to a result in proportion", (format) =>
  fuzz(200, [damage], (damaged) => {
    const content = damaged(SAMPLES[format] + (MORE[format] ?? ""));
    const { tests, problems } = readReport(format, content);
    expect(tests.filter(({ id }) => typeof id !== "string")).toEqual([]);
    expect(new Set(tests.map(({ id }) => id)).size).toBe(tests.length);
    expect(tests.length).toBeLessThan(content.length / 2 + 1);
    expect(problems.join()).not.toMatch(ACCIDENT);
  }),
);
