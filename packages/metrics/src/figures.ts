import type { EventBody, Metrics, Progress } from "@loopyard/contract";
import { at, hasTests, isResolved, judge, type State, tally } from "@loopyard/scheduler";
import { branchSwitchRate } from "./branches.ts";
import { sumOfTallies } from "./guard-figures.ts";
import type { History } from "./history.ts";
import { planFigures } from "./plan-figures.ts";
import { processFigures } from "./process.ts";
import { safetyFigures } from "./safety.ts";
import { spendOf } from "./spend.ts";
import { stagesOf } from "./stages.ts";
import { survivalFigures } from "./survival.ts";

const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);

function regressionFigures({ totals }: State): Metrics["allCheckpoints"] {
  const { checkpoints, regressionEvents, regressedCheckpoints } = totals;
  const regressionRate = ratio(regressionEvents, totals.obligations);
  return { checkpoints, regressionEvents, regressionRate, regressedCheckpoints };
}

const testPassRate = (progress?: Progress) =>
  progress ? ratio(progress.testsPassing, progress.testsReleased) : null;

function firstRound({ afterRoundOne }: History): Metrics["firstRound"] {
  if (!afterRoundOne) return null;
  const { state, progress } = afterRoundOne;
  return { resolved: isResolved(state), testPassRate: testPassRate(progress) };
}

function testPassRateAll({ schedule, now, results, stage }: History): number | null {
  if (stage !== "sealed") return null;
  let [passing, total] = [0, 0];
  for (const unit of schedule.units) {
    const standing = at(now.scored.state.standings, unit.position);
    if (!hasTests(unit, standing)) continue;
    const sealed = standing.graded ? {} : judge(unit, standing, results.get(unit.id));
    const counts = tally(unit, { ...standing, ...sealed });
    passing += counts.passing;
    total += counts.total;
  }
  return ratio(passing, total);
}

/** Each step counts with its latest reward, and as 0 if it has none. */
function rewardFigure({ graph, results }: History): { reward?: number } {
  if (!graph.rewardOf) return {};
  const counted = graph.rewardOf === "final" ? graph.units.slice(-1) : graph.units;
  const found = counted.flatMap(({ id }) => [...(results.get(id)?.tests.values() ?? [])]);
  return { reward: found.reduce((sum, { reward = 0 }) => sum + reward, 0) / counted.length };
}

function depth({ schedule, afterRoundOne }: History): number | null {
  if (schedule.staged || !afterRoundOne) return null;
  // Units come by layer, so this holds the layers that have tests, in order.
  const passes = new Map<number, boolean>();
  for (const unit of schedule.units) {
    const standing = at(afterRoundOne.state.standings, unit.position);
    if (!hasTests(unit, standing)) continue;
    passes.set(unit.layer, standing.complete && passes.get(unit.layer) !== false);
  }
  if (passes.size === 0) return null;
  const firstFailing = [...passes.values()].indexOf(false);
  if (firstFailing === -1) return 1;
  return firstFailing === 0 ? 0 : (firstFailing - 1) / (passes.size - 1);
}

function falseClaims({ schedule, now, roundEnd }: History): number {
  const claimed = (roundEnd?.claims ?? []).flatMap((id) => schedule.byId.get(id) ?? []);
  return claimed.filter((unit) => !at(now.scored.state.standings, unit.position).complete).length;
}

function patchFigures({ measured }: History) {
  const counts = measured.patch?.counts;
  if (!counts) return { patchLengthRatio: null, patchJaccard: null };
  return {
    patchLengthRatio: ratio(counts.agentLines, counts.referenceLines),
    patchJaccard: ratio(counts.allTokens - counts.sharedTokens, counts.allTokens),
  };
}

function authoredFigures({ measured }: History) {
  const { tests = null, failToPass = null } = measured.authored?.counts ?? {};
  const isKnown = tests !== null && failToPass !== null;
  return { testsAuthored: tests, authoredFailToPass: isKnown ? ratio(failToPass, tests) : null };
}

const rounds = ({ roundEnd }: History) => roundEnd?.round ?? 0;

function compactions(history: History): number {
  const played = history.played.slice(0, rounds(history) + 1);
  return played.reduce((count, round) => count + round.compactions, 0);
}

function guardFigures(history: History): Metrics["guard"] {
  const { guard = "off" } = history.manifest.loop;
  const played = history.played.slice(0, rounds(history) + 1);
  return guard === "off" ? null : sumOfTallies(played.map((round) => round.guard));
}

export function metricsOf(history: History, events: readonly EventBody[]): Metrics {
  // Of the whole trace: nothing supersedes a cost.
  const spend = spendOf(events);
  const isMetered = Boolean(history.manifest.reach?.models.length);
  const plan = history.plan?.plan;
  const { loopsbenchResolved } = history;
  const { scored, timeline, flaky } = history.now;
  return {
    resolved: isResolved(scored.state),
    ...(loopsbenchResolved !== undefined && { loopsbenchResolved }),
    testPassRate: testPassRate(scored.last?.progress),
    testPassRateAll: testPassRateAll(history),
    ...rewardFigure(history),
    ...safetyFigures(history),
    depth: depth(history),
    ...regressionFigures(scored.state),
    firstRound: firstRound(history),
    plan: plan ? planFigures(plan, history.graph.units) : null,
    branchSwitchRate: branchSwitchRate(history.schedule, scored),
    ...patchFigures(history),
    ...authoredFigures(history),
    stages: stagesOf(history, events),
    ...survivalFigures(history),
    guard: guardFigures(history),
    ...processFigures(history),
    rounds: rounds(history),
    contextRounds: rounds(history) + compactions(history),
    falseClaims: falseClaims(history),
    flakyTests: flaky.size,
    tokens: isMetered ? spend.tokens : null,
    costUsd: isMetered ? spend.costUsd : null,
    estimatedCalls: spend.estimatedCalls,
    cutByBudget: history.roundEnd?.outOf === "budget" && !isResolved(scored.state),
    allCheckpoints: {
      ...regressionFigures(timeline.state),
      branchSwitchRate: branchSwitchRate(history.schedule, timeline),
    },
  };
}
