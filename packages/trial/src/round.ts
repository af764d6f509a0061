import type { Turn } from "@loopyard/agents";
import { type EventBody, Fault, paperworkOf } from "@loopyard/contract";
import { hasSolution, referenceSteps } from "@loopyard/grader";
import { fullPrompt } from "@loopyard/loops";
import { feedbackFrom, newsFor, notesFor, toldUnits } from "./briefing.ts";
import { Desk } from "./desk.ts";
import { openGate } from "./gate.ts";
import type { Trial } from "./open.ts";
import { planNews } from "./plan.ts";
import { roundTimeOf } from "./round-time.ts";
import { stageOf } from "./stage.ts";
import { openSteps, roundLimitMs, stepSolutions } from "./steps.ts";
import { Watcher } from "./watcher.ts";

const OMITTED_PATHS_SHOWN = 20;

/** Plays the next round and stores its boundary. The round end is graded afterwards. */
export async function playRound(trial: Trial): Promise<void> {
  const { history, station, task } = trial;
  const { loop, protocol } = history.manifest;
  const paperwork = paperworkOf(protocol);
  if (!history.roundEnd) throw new Error("the trace has no boundary to start from");
  const { boundary: from, claims } = history.roundEnd;
  const round = history.roundEnd.round + 1;

  trial.betweenRounds?.();
  const sandbox = await station.open(from);
  const disclosed = newsFor(history, round);
  const where = task.safety && { workspace: sandbox.paths.workspace };
  await trial.record({ type: "round.started", round, disclosed, ...where });
  const told = toldUnits(history);
  const feedback = round > 1 ? feedbackFrom(history) : undefined;
  await openSteps(trial, sandbox, disclosed);
  await sandbox.put("workspace", notesFor(task, paperwork, told, feedback));

  const desk = new Desk(trial, sandbox, round, from.agentState);
  const gate = await openGate(trial, desk, round);

  const watcher = await Watcher.start(trial, sandbox, round);
  try {
    const roundMs = Math.min(
      roundTimeOf(trial, round, from.timeSpentMs),
      roundLimitMs(trial, told),
    );
    const script = scriptFor(trial, told, watcher);
    const stage = stageOf(trial, { sandbox, round, roundMs, from, script, desk });
    const situation = {
      number: round,
      instruction: task.instruction,
      told,
      disclosed: new Set(disclosed),
      claimed: new Set(claims),
      staged: history.schedule.staged,
      paperwork,
      feedbackLevel: loop.feedback,
      feedback,
      rolledBack: gate?.rolledBack,
      pipeline: loop.pipeline,
      deadline: new Date(Date.now() + roundMs),
      state: from.policyState,
    };
    const standardPrompt = fullPrompt(situation);
    const { outOfTime, ...used } = await stage.host((moves) =>
      trial.policy.play({ ...situation, ...(gate?.telling(moves) ?? moves), standardPrompt }),
    );
    await watcher.stop();
    await gate?.close();
    const { omitted, claims: claimed, ...trees } = await station.capture(sandbox);
    const boundary = { ...trees, ...used, agentState: desk.agentState };
    const outOf = trial.line.outOf();
    const ended: EventBody = {
      type: "round.ended",
      round,
      boundary,
      claims: claimed,
      outOfTime,
      outOf,
    };
    const plan = await planNews(trial, sandbox, round);
    await trial.record(...limited(round, omitted), ...plan, ended);
  } finally {
    await watcher.finish();
  }
}

function scriptFor(
  { task, spec, graders }: Trial,
  told: string[],
  watcher: Watcher,
): Turn["script"] {
  return {
    seed: `${task.id} ${spec.attempt}`,
    paperwork: paperworkOf(spec.protocol),
    pause: () => watcher.pause(),
    graph() {
      const known = new Set(told);
      return task.units.filter(({ id }) => known.has(id)).map(({ id, needs }) => ({ id, needs }));
    },
    async reference() {
      if (hasSolution(task)) {
        return task.environment.whole ? stepSolutions(task, told) : referenceSteps(graders, told);
      }
      throw new Fault("task", `${task.id} has no solution for ${spec.agent.kind} to apply`);
    },
  };
}

function limited(round: number, omitted: string[]): EventBody[] {
  if (omitted.length === 0) return [];
  const paths = omitted.slice(0, OMITTED_PATHS_SHOWN);
  return [{ type: "snapshot.limited", round, omitted: omitted.length, paths }];
}
