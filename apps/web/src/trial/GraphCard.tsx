import { shortened, type Timeline, type TrialView, UNIT_STATES } from "@loopyard/contract";
import { useMemo } from "react";
import type { Standing } from "../graph/Node.tsx";
import { overlayOf, type PlanOverlay } from "../graph/plan.ts";
import { UnitGraph } from "../graph/UnitGraph.tsx";
import { LOOKS } from "../ui/Badge.tsx";
import { counted, number } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Card } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

interface GraphCardProps {
  trial: TrialView;
  timeline: Timeline;
  standings: Standing[];
  showsPlan: boolean;
  onShowPlan(shows: boolean): void;
  onOpen(place: number): void;
}

export function GraphCard({
  trial,
  timeline,
  standings,
  showsPlan,
  onShowPlan,
  onOpen,
}: GraphCardProps) {
  const { units, plan, planProblem } = timeline;
  const overlay = useMemo(
    () => (showsPlan && plan ? overlayOf(units, plan) : undefined),
    [showsPlan, plan, units],
  );
  const toggle = (
    <label className="check">
      <input
        type="checkbox"
        checked={showsPlan}
        onChange={({ target }) => onShowPlan(target.checked)}
      />
      Agent's plan
    </label>
  );
  const ofUnits = standings.filter((_, place) => units[place]?.layer !== -1);
  return (
    <Card title="Graph" className="graph-card" aside={toggle}>
      <ul className="legend">
        {UNIT_STATES.map((state) => (
          <li key={state}>
            <span className={`swatch ${LOOKS[state].tone}`}>
              <Icon name={LOOKS[state].icon} />
            </span>
            {number(ofUnits.filter((standing) => standing.state === state).length)} {state}
          </li>
        ))}
      </ul>
      {overlay && <PlanLegend overlay={overlay} edgeF1={trial.metrics?.plan?.edgeF1} />}
      {showsPlan && !plan && (
        <p className="legend" role="status">
          No plan to draw: {visible(planProblem ?? "it is read at the end of a round")}.
        </p>
      )}
      <UnitGraph {...{ units, standings, onOpen }} plan={overlay} />
    </Card>
  );
}

function PlanLegend({ overlay, edgeF1 }: { overlay: PlanOverlay; edgeF1: number | undefined }) {
  const { unplanned, strangers } = overlay;
  return (
    <ul className="legend">
      {(["found", "missed", "invented"] as const).map((kind) => (
        <li key={kind}>
          <svg width="22" height="6" aria-hidden="true">
            <path className={`edge ${kind}`} d="M1 3H21" />
          </svg>
          {counted(overlay[kind].length, "edge")} {kind}
        </li>
      ))}
      {edgeF1 !== undefined && <li>F1 {number(edgeF1)}</li>}
      {unplanned.size > 0 && <li>{counted(unplanned.size, "unit")} left out, in italics</li>}
      {strangers.length > 0 && (
        <li>Not in the task: {shortened(visible(strangers.slice(0, 50).join(", ")), 300)}</li>
      )}
    </ul>
  );
}
