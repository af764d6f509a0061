import { type Stages as Figures, STAGE_TITLES, STAGES, type Stage } from "@loopyard/contract";
import { counted, NONE } from "../ui/format.ts";
import { Card, type Fact, Facts } from "../ui/Page.tsx";

const WHY_UNKNOWN: Partial<Record<Stage, string>> = {
  found: "not measured against a reference",
  verified: "the agent reports no tool call",
};

export function Stages({ stages }: { stages: Figures }) {
  const facts = STAGES.map((stage): Fact => {
    const [title, share] = [STAGE_TITLES[stage], stages[stage]];
    if (share === null) return [title, NONE, WHY_UNKNOWN[stage]];
    return [title, `${Math.round(share * stages.units)} of ${stages.units}`];
  });
  return (
    <Card
      title="Stages"
      aside={<span className="muted">of {counted(stages.units, "unit")} to do</span>}
    >
      <Facts facts={facts} />
    </Card>
  );
}
