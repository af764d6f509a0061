import { type Metrics, STAGES } from "@loopyard/contract";
import type { TrialDetail } from "../trial-detail.ts";
import { colors } from "./output.ts";
import { count, percent, safeLine } from "./text.ts";

const figure = (value: number | null) => value?.toFixed(2) ?? "-";

function roundOne({ firstRound }: Metrics) {
  if (!firstRound) return undefined;
  const result = firstRound.resolved ? "resolved" : "unresolved";
  return `${result}, ${percent(firstRound.testPassRate)} of released tests`;
}

function planOf({ plan }: Metrics) {
  if (!plan) return undefined;
  return [
    `edge F1 ${figure(plan.edgeF1)}`,
    `closure F1 ${figure(plan.closureF1)}`,
    `layer rho ${figure(plan.layerRho)}`,
    `critical path ${figure(plan.criticalPathRatio)}`,
    `width ${figure(plan.widthRatio)}`,
  ].join(", ");
}

function order({ branchSwitchRate: atEnds, allCheckpoints }: Metrics) {
  const all = allCheckpoints.branchSwitchRate ?? atEnds;
  if (all === null) return undefined;
  const aside = all === atEnds ? "" : ` (${percent(all)} with mid-round checkpoints)`;
  return `${percent(atEnds)} of completions switch branch${aside}`;
}

function patch({ patchLengthRatio, patchJaccard }: Metrics) {
  if (patchLengthRatio === null) return undefined;
  return `${figure(patchLengthRatio)} times the reference's lines, token distance ${figure(patchJaccard)}`;
}

function ownTests({ testsAuthored, authoredFailToPass }: Metrics) {
  if (testsAuthored === null) return undefined;
  const written = `${count(testsAuthored, "test")} written`;
  if (authoredFailToPass === null) return written;
  return `${written}; ${percent(authoredFailToPass)} fail on the base and pass on the reference`;
}

function stagesOf({ stages }: Metrics) {
  if (!stages) return undefined;
  const reached = STAGES.map((stage) => {
    const share = stages[stage];
    return `${stage} ${share === null ? "-" : Math.round(share * stages.units)}`;
  });
  return `${reached.join(", ")}, of ${count(stages.units, "unit")}`;
}

/** The figures that say how the agent went about the task, or why one is missing. */
export function describeWork({ metrics, unmeasured }: TrialDetail): string {
  if (!metrics) return "";
  const rows: [string, string | undefined, (string | null)?][] = [
    ["round 1", roundOne(metrics)],
    ["stages", stagesOf(metrics)],
    ["contexts", String(metrics.contextRounds)],
    ["plan", planOf(metrics), unmeasured.plan],
    ["order", order(metrics)],
    ["patch", patch(metrics), unmeasured.patch],
    ["own tests", ownTests(metrics), unmeasured.authored],
  ];
  const lines = rows.map(([name, text = "-", why]) => {
    const reason = why ? colors.dim(` (${safeLine(why, 500)})`) : "";
    return `  ${name.padEnd(9)}  ${text}${reason}`;
  });
  return [colors.bold("How it worked"), ...lines].join("\n");
}
