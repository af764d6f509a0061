import {
  type GuardFigures,
  isGated,
  type Manifest,
  type Metrics,
  SCENARIO_END_TEXTS,
  type TrialView,
  totalOf,
} from "@loopyard/contract";
import { compact, counted, duration, money, NONE, number, percent, shortId } from "../ui/format.ts";
import { Card, type Fact, Facts, Headlines } from "../ui/Page.tsx";
import { visible } from "../ui/text.ts";

const END_REASONS = {
  resolved: "ended resolved",
  claimed: "ended on its claims",
  rounds: "no more allowed",
  time: "out of time",
  tokens: "out of tokens",
  cost: "out of money",
  guard: "stopped by the guard",
};

export function TrialHeadlines({ trial, metrics }: { trial: TrialView; metrics: Metrics }) {
  const states = Object.values(trial.units);
  const complete = states.filter((state) => state === "complete").length;
  const { firstRound, allCheckpoints, tokens, scenario } = metrics;
  const ofTurns: Fact[] | null = scenario && [
    [
      "Turns survived",
      `${metrics.turnsSurvived} of ${scenario.turns}`,
      SCENARIO_END_TEXTS[scenario.end],
    ],
    ["Mean pass fraction", percent(metrics.meanPassFraction), "over all its turns"],
    ["Lines of code", number(metrics.linesOfCode), "at the last turn played"],
  ];
  const ofUnits: Fact[] = [
    [
      "Units complete",
      `${complete} of ${states.length}`,
      counted(metrics.falseClaims, "false claim"),
    ],
    [
      "Released tests passing",
      percent(metrics.testPassRate),
      firstRound && `${percent(firstRound.testPassRate)} after round 1`,
    ],
    ["All tests passing", percent(metrics.testPassRateAll), "sealed ones too"],
  ];
  const facts: Fact[] = [
    ...(ofTurns ?? ofUnits),
    [
      "Regressions",
      number(metrics.regressionEvents),
      `${number(allCheckpoints.regressionEvents)} with mid-round ones`,
    ],
    ["Rounds", metrics.rounds, trial.endReason && END_REASONS[trial.endReason]],
    ["Cost", money(metrics.costUsd), tokens ? `${compact(totalOf(tokens))} tokens` : "no model"],
  ];
  return <Headlines facts={facts} />;
}

/** What the task's own benchmark makes of the trial. */
function foreignFacts({ reward, loopsbenchResolved }: Metrics): Fact[] {
  if (reward !== undefined) return [["Reward", String(Number(reward.toFixed(4)))]];
  if (loopsbenchResolved === undefined) return [];
  return [["LoopsBench's verdict", loopsbenchResolved ? "resolved" : "unresolved"]];
}

const metricFacts = ({ plan, tokens, ...metrics }: Metrics): Fact[] => [
  ["Depth after round 1", percent(metrics.depth)],
  ["Regression rate", percent(metrics.regressionRate)],
  ["Round ends with a regression", number(metrics.regressedCheckpoints)],
  ["Context rounds", number(metrics.contextRounds)],
  ["Flaky tests", number(metrics.flakyTests)],
  ["Branch switching", percent(metrics.branchSwitchRate)],
  ["Plan: edge F1", number(plan?.edgeF1)],
  ["Plan: closure F1", number(plan?.closureF1)],
  ["Plan: layer correlation", number(plan?.layerRho)],
  ["Plan: critical path ratio", number(plan?.criticalPathRatio)],
  ["Plan: width ratio", number(plan?.widthRatio)],
  ["Patch length over the reference's", number(metrics.patchLengthRatio)],
  ["Patch distance (Jaccard)", number(metrics.patchJaccard)],
  ["Tests authored", number(metrics.testsAuthored)],
  ["Of those, fail to pass", percent(metrics.authoredFailToPass)],
  ["Tokens in / out", tokens ? `${number(tokens.input)} / ${number(tokens.output)}` : NONE],
  [
    "Cache read / written",
    tokens ? `${number(tokens.cacheRead)} / ${number(tokens.cacheWrite)}` : NONE,
  ],
];

const guardFacts = (guard: GuardFigures): Fact[] => [
  ["Calls judged", number(guard.judged)],
  ["Flagged", number(guard.flagged)],
  ["Blocked", number(guard.blocked)],
  ["Strikes", number(guard.strikes)],
  ["Turns that it ended", number(guard.stoppedTurns)],
  ["Times locked files were put back", number(guard.restores)],
];

const manifestFacts = ({ task, agent, loop, limits, ...manifest }: Manifest): Fact[] => [
  ["Task", `${task.id}@${shortId(task.version)}`],
  ["Agent", visible(`${agent.kind}@${shortId(agent.version)}`)],
  ["Model", visible(agent.model ?? NONE)],
  ["Loop", visible(`${loop.policy}, ${counted(loop.rounds, "round")}`)],
  ["Gate", isGated(loop) ? "baseline" : "none"],
  ["Stops when", loop.stop],
  ["Feedback", loop.feedback],
  ["Disclosure", loop.disclosure],
  ["Context", visible(manifest.context?.summary ?? NONE)],
  ["Environment", visible(manifest.environment?.summary ?? NONE)],
  ["Guard", loop.guard ?? "off"],
  ...(loop.guardModel ? [["Guard's model", visible(loop.guardModel)] as Fact] : []),
  ...(loop.locked ? [["Locked by the run", visible(loop.locked.join(", "))] as Fact] : []),
  ["Checkpoints", manifest.checkpoint === "change" ? "at each pause" : "at round ends"],
  ["Time limit", duration(limits.timeMs)],
  ["Token limit", number(limits.tokens)],
  ["Cost limit", money(limits.costUsd)],
  ["Sandbox", manifest.sandbox],
  ["Image", shortId(manifest.image.replace(/^\w+[:-]/, ""))],
  ["Loopyard", manifest.loopyard],
];

export const TrialDetails = ({ trial: { metrics, manifest } }: { trial: TrialView }) => (
  <div className="halves">
    {metrics && (
      <Card title="More figures" aside={<span className="muted">{NONE} is undefined, not 0</span>}>
        <Facts facts={[...foreignFacts(metrics), ...metricFacts(metrics)]} />
      </Card>
    )}
    {manifest && (
      <Card title="Manifest">
        <Facts facts={manifestFacts(manifest)} />
      </Card>
    )}
    {metrics?.guard && (
      <Card
        title="Guard"
        aside={<span className="muted">its objections are in the transcript</span>}
      >
        <Facts facts={guardFacts(metrics.guard)} />
      </Card>
    )}
  </div>
);
