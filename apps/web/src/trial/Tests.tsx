import type { UnitTests } from "@loopyard/contract";
import { Notice } from "../ui/Async.tsx";
import { Badge } from "../ui/Badge.tsx";
import { counted, number } from "../ui/format.ts";
import { readable, visible } from "../ui/text.ts";

/** Many tests often fail for one cause, and the diff below them must stay near. */
const SHOWN_AT_FIRST = 3;

export function Tests({ results: { tests, total, log, withheld } }: { results: UnitTests }) {
  const failing = tests.filter(({ status }) => status !== "passed");
  const [first, more] = [failing.slice(0, SHOWN_AT_FIRST), failing.slice(SHOWN_AT_FIRST)];
  const passing = tests.filter(({ status }) => status === "passed");
  return (
    <>
      {withheld && failing.length > 0 && (
        <Notice tone="info">Tests' messages are for the task's author and admins only.</Notice>
      )}
      <div className="card tests">
        {first.map((test, nth) => (
          <Test key={test.test} result={test} isOpen={nth === 0} />
        ))}
        {more.length > 0 && (
          <details>
            <summary>{number(more.length)} more not passing</summary>
            {more.map((test) => (
              <Test key={test.test} result={test} />
            ))}
          </details>
        )}
        {passing.length > 0 && (
          <details open={failing.length === 0}>
            <summary>{counted(passing.length, "passing test")}</summary>
            {passing.map((test) => (
              <Test key={test.test} result={test} />
            ))}
          </details>
        )}
        {log && (
          <details open={failing.length > 0 && !first[0]?.message}>
            <summary>The end of the test command's output</summary>
            <Output text={log} />
          </details>
        )}
        {tests.length === 0 && <p className="test muted">No test has reported yet.</p>}
        {tests.length > 0 && total > tests.length && (
          <p className="test muted">
            {number(total - tests.length)} more are in the trace: <code>loopyard trials show</code>.
          </p>
        )}
      </div>
    </>
  );
}

const Output = ({ text }: { text: string }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus.
  <pre tabIndex={0}>{readable(text)}</pre>
);

function Test({ result, isOpen }: { result: UnitTests["tests"][number]; isOpen?: boolean }) {
  const { test, status, message, regressed, lastPassed } = result;
  const line = (
    <>
      <Badge status={regressed ? "regressed" : status} /> <bdi>{visible(test)}</bdi>
      {regressed && status !== "failed" && (
        <small> ({status === "missing" ? "did not report" : status})</small>
      )}
      {status !== "passed" && !regressed && (
        <small> {lastPassed === null ? "never passed" : `last passed at ${lastPassed}`}</small>
      )}
    </>
  );
  if (!message) return <p className="test">{line}</p>;
  return (
    <details open={isOpen}>
      <summary>{line}</summary>
      <Output text={message} />
    </details>
  );
}
