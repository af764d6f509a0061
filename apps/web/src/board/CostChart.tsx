import { type BoardRow, shortened } from "@loopyard/contract";
import { scaleLinear, scaleLog } from "d3-scale";
import { Empty } from "../ui/Async.tsx";
import { counted, money, percent, range } from "../ui/format.ts";
import { visible } from "../ui/text.ts";
import { useWidth } from "../ui/use-width.ts";
import { entryText, nameAmong } from "./words.ts";

const HEIGHT = 320;
const MARGIN = { top: 16, right: 28, bottom: 44, left: 48 };
const LABEL = { height: 14, perCharacter: 6.6 };

/** Cost against resolve rate. A line joins the ranked rows that no cheaper one beats. */
export function CostChart({ rows }: { rows: BoardRow[] }) {
  const [box, width] = useWidth();
  const dots = rows
    .flatMap((row) => {
      const [cost, rate] = [row.means.costUsd ?? null, row.resolveRate];
      return cost !== null && rate ? [{ row, cost, rate }] : [];
    })
    .sort((a, b) => a.cost - b.cost || b.rate.value - a.rate.value);
  const [least = 0, most = 0] = [dots[0]?.cost, dots.at(-1)?.cost];
  const isLog = least > 0 && most / least > 20;
  const across = [MARGIN.left, width - MARGIN.right];
  const x = isLog
    ? scaleLog([least / 1.5, most * 1.5], across)
    : scaleLinear([0, most * 1.1 || 1], across);
  const y = scaleLinear([0, 1], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const isRound = (tick: number) => !isLog || /^[13]/.test(tick.toExponential());
  const ticks = x.ticks(isLog ? 10 : Math.max(2, width / 120)).filter(isRound);

  const ranked = dots.filter(({ row }) => row.rank !== null);
  const best = ranked.filter(({ rate }, nth) =>
    ranked.slice(0, nth).every((cheaper) => cheaper.rate.value < rate.value),
  );
  const taken: { left: number; right: number; top: number }[] = [];
  /** A label that would cover another is left to the dot's tooltip. */
  function labelOf({ row, cost, rate }: (typeof dots)[number]) {
    const text = shortened(nameAmong(rows, row), 40);
    const [length, top] = [text.length * LABEL.perCharacter, y(rate.value)];
    const left = [x(cost) + 10, x(cost) - 10 - length].find(
      (at) =>
        at > MARGIN.left &&
        at + length < width &&
        taken.every(
          (one) =>
            Math.abs(one.top - top) > LABEL.height || one.left > at + length || one.right < at,
        ),
    );
    if (left === undefined) return null;
    taken.push({ left, right: left + length, top });
    const isRight = left > x(cost);
    return (
      <text
        className="name"
        x={isRight ? left : left + length}
        y={top + 4}
        textAnchor={isRight ? "start" : "end"}
      >
        {text}
      </text>
    );
  }

  return (
    <div ref={box} className="chart">
      {dots.length === 0 && (
        <Empty title="No costs yet">
          An entry appears here once it has run with a model whose price is known.
        </Empty>
      )}
      {dots.length > 0 && width > 0 && (
        <svg
          width={width}
          height={HEIGHT}
          role="img"
          aria-label={`Cost against resolve rate for ${counted(dots.length, "entry", "entries")}. The table has the figures.`}
        >
          {y.ticks(4).map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line className="rule" x1={MARGIN.left} x2={width - MARGIN.right} />
              <text x={MARGIN.left - 8} y={4} textAnchor="end">
                {Math.round(tick * 100)}%
              </text>
            </g>
          ))}
          {ticks.map((tick) => (
            <text key={tick} x={x(tick)} y={HEIGHT - MARGIN.bottom + 18} textAnchor="middle">
              {money(tick)}
            </text>
          ))}
          <text x={width / 2} y={HEIGHT - 8} textAnchor="middle">
            Mean cost per trial{isLog && ", on a log scale"}
          </text>
          <polyline
            className="frontier"
            points={best.map(({ cost, rate }) => `${x(cost)},${y(rate.value)}`).join(" ")}
          />
          {dots.map((dot) => (
            <g key={dot.row.key} className={dot.row.rank === null ? "dot unranked" : "dot"}>
              <title>
                {`${visible(dot.row.agent)} (${entryText(dot.row)}): ${percent(dot.rate.value)} (${range(dot.rate)}) at ${money(dot.cost)}`}
              </title>
              <line x1={x(dot.cost)} x2={x(dot.cost)} y1={y(dot.rate.low)} y2={y(dot.rate.high)} />
              <circle cx={x(dot.cost)} cy={y(dot.rate.value)} r={5.5} />
              {labelOf(dot)}
            </g>
          ))}
        </svg>
      )}
    </div>
  );
}
