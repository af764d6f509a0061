import type { ScaleLinear } from "d3-scale";

type Scale = ScaleLinear<number, number>;

interface AxesProps {
  x: Scale;
  y: Scale;
  xTitle: string;
  yText(tick: number): string;
}

/** Rules across a chart, and whole numbers along its foot. */
export function Axes({ x, y, xTitle, yText }: AxesProps) {
  const [[left = 0, right = 0], [foot = 0]] = [x.range(), y.range()];
  const ticks = x.ticks(Math.max(3, (right - left) / 80)).filter(Number.isInteger);
  return (
    <>
      {y.ticks(4).map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line className="rule" x1={left} x2={right} />
          <text x={left - 8} y={4} textAnchor="end">
            {yText(tick)}
          </text>
        </g>
      ))}
      {ticks.map((tick) => (
        <text key={tick} x={x(tick)} y={foot + 18} textAnchor="middle">
          {tick}
        </text>
      ))}
      <text x={(left + right) / 2} y={foot + 36} textAnchor="middle">
        {xTitle}
      </text>
    </>
  );
}
