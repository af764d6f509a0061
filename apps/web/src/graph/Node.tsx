import { shortened, type UnitState } from "@loopyard/contract";
import { memo } from "react";
import { LOOKS } from "../ui/Badge.tsx";
import { ICONS } from "../ui/Icon.tsx";
import { visible } from "../ui/text.ts";
import { type GraphUnit, type Layout, LONGEST_LABEL } from "./layout.ts";

export interface Standing {
  state: UnitState;
  passing: number;
  total: number;
}

export function describeUnit(unit: GraphUnit, standing?: Standing): string {
  const tests = standing?.total ? `${standing.passing} of ${standing.total} tests pass` : undefined;
  const facts = [
    standing?.state ?? `layer ${unit.layer}`,
    unit.tested ? standing?.state !== "sealed" && tests : "no tests",
  ];
  return `${visible(unit.id)}: ${facts.filter(Boolean).join(", ")}`;
}

interface NodeProps {
  unit: GraphUnit;
  place: number;
  layout: Layout;
  standing: Standing | undefined;
  /** The one that Tab stops at. Arrow keys lead to the others. */
  isStop: boolean;
  isFaint: boolean;
  isButton: boolean;
}

export const Node = memo(function Node(props: NodeProps) {
  const { unit, place, layout, standing, isStop, isFaint, isButton } = props;
  const { x = 0, y = 0, width = 0, height = 0 } = layout.boxes[place] ?? {};
  const icon = standing ? LOOKS[standing.state].icon : unit.tested ? "circle" : "dash";
  const isPartial = standing?.state === "open" || standing?.state === "regressed";
  const passed = isPartial && !layout.dense ? standing.passing / standing.total : 0;
  return (
    <g
      className={`node ${standing?.state ?? "bare"} ${isFaint ? "faint" : ""}`}
      transform={`translate(${x - width / 2} ${y - height / 2})`}
      role={isButton ? "button" : "img"}
      tabIndex={isStop ? 0 : -1}
      data-place={place}
    >
      <title>{describeUnit(unit, standing)}</title>
      <rect className="box" width={width} height={height} rx={layout.dense ? 4 : 8} />
      {passed > 0 && (
        <rect className="passed" x={8} y={height - 4.5} width={(width - 16) * passed} height={2} />
      )}
      <path d={ICONS[icon]} transform={layout.dense ? undefined : "translate(8 7)"} />
      {!layout.dense && (
        <text x={28} y={19.5}>
          {shortened(visible(unit.id), LONGEST_LABEL)}
        </text>
      )}
    </g>
  );
});
