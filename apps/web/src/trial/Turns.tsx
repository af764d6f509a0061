import { failuresOf, type ScenarioFigures } from "@loopyard/contract";
import { scaleLinear } from "d3-scale";
import { Empty } from "../ui/Async.tsx";
import { Axes } from "../ui/Axes.tsx";
import { share } from "../ui/Bars.tsx";
import { compact, number, percent } from "../ui/format.ts";
import { Card, Columns, Table } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";
import { useWidth } from "../ui/use-width.ts";

const HEIGHT = 220;
const MARGIN = { top: 16, right: 28, bottom: 44, left: 52 };

/** What a stamina scenario adds to its trial's page. */
export const Turns = ({ scenario }: { scenario: ScenarioFigures }) => (
  <div className="halves">
    <Card title="Lines of code per turn">
      <LinesChart played={scenario.played} />
      <details className="turn-list">
        <summary>Turn by turn</summary>
        <Table label="Turns">
          <Columns titles={["Turn", ">Tries", ">Passing", ">Lines of code"]} />
          <tbody>
            {scenario.played.map(({ unit, tries, passFraction, linesOfCode }) => (
              <tr key={unit}>
                <th scope="row">{visible(unit)}</th>
                <td className="number">{tries}</td>
                <td className="number">{percent(passFraction)}</td>
                <td className="number">{number(linesOfCode)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      </details>
    </Card>
    <Card
      title="Failures by category"
      aside={<span className="muted">A test counts once for each turn</span>}
    >
      <Failures failures={failuresOf(scenario)} />
    </Card>
  </div>
);

function Failures({ failures }: { failures: [category: string, count: number][] }) {
  const [[, most] = []] = failures;
  if (!most) return <Empty title="No test failed">Every turn passed at its first try.</Empty>;
  return (
    <Table label="Failures">
      <Columns titles={["Category", "Failing tests"]} />
      <tbody>
        {failures.map(([category, count]) => (
          <tr key={category}>
            <th scope="row">{visible(category)}</th>
            <td>
              <div className="with-whiskers">
                <span className="gap">{number(count)}</span>
                <svg className="whiskers" aria-hidden="true">
                  <rect width={share(count / most)} y="20%" height="60%" rx="2" />
                </svg>
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function LinesChart({ played }: Pick<ScenarioFigures, "played">) {
  const [box, width] = useWidth();
  const points = played.flatMap(({ linesOfCode: lines }, turn) =>
    lines === null ? [] : { turn, lines },
  );
  const most = Math.max(4, ...points.map(({ lines }) => lines));
  const x = scaleLinear([0, Math.max(1, played.length - 1)], [MARGIN.left, width - MARGIN.right]);
  const y = scaleLinear([0, most], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4);
  const end = points.at(-1);
  return (
    <div ref={box} className="chart">
      {!end && (
        <Empty title="Lines were not counted">
          <code>loopyard trials show</code> says why.
        </Empty>
      )}
      {end && width > 0 && (
        <svg
          width={width}
          height={HEIGHT}
          role="img"
          aria-label={`From ${number(points[0]?.lines)} lines to ${number(end.lines)}. The table below has every turn.`}
        >
          <Axes {...{ x, y }} xTitle="Turn, from the first build at 0" yText={compact} />
          <g className="curve look-0">
            <polyline
              className="steps"
              points={points.map(({ turn, lines }) => `${x(turn)},${y(lines)}`).join(" ")}
            />
            <circle className="point" cx={x(end.turn)} cy={y(end.lines)} r={5} />
          </g>
        </svg>
      )}
    </div>
  );
}
