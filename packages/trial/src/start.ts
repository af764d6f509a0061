import {
  type AgentIdentity,
  defaultsOf,
  durationMs,
  LOOPYARD_VERSION,
  loopAskedBy,
  type Manifest,
  partsOfLoop,
  SCENARIO_TAG,
} from "@loopyard/contract";
import { conditionsOf } from "@loopyard/experiments";
import {
  blameLack,
  byAnAdmin,
  calibrate,
  type Equipped,
  type Graders,
  hasSolution,
  TEST_ENVIRONMENT,
} from "@loopyard/grader";
import { storeEmptySnapshot } from "@loopyard/sandbox";
import type { TrialParts } from "./parts.ts";
import { policyNamed } from "./policies.ts";

type Parts = TrialParts & { equipped: Equipped };

/** The expected tests, and the part of a manifest that says how they are graded. */
async function calibrated(
  { task, trace, sandboxes, calibrations, equipped }: Parts,
  graders: Graders,
) {
  const image = graders.parts.image.id;
  const { grants, services, digest = [] } = equipped;
  const forTests = (await graders.installed()).image.id;
  const key = [LOOPYARD_VERSION, task.version, sandboxes.kind, forTests, digest].flat().join(" ");
  const graph = await calibrations.once(key, async () => {
    await trace.append({ type: "trial.preparing", step: "calibration" });
    return calibrate(graders).catch((error) => {
      throw blameLack(error, task, grants, byAnAdmin(task));
    });
  });
  const grading = {
    loopyard: LOOPYARD_VERSION,
    task: { id: task.id, version: task.version },
    image,
    sandbox: sandboxes.kind,
    isolated: sandboxes.isolated,
    calibrated: graph.calibrated && hasSolution(task),
    scenario: task.about.tags.includes(SCENARIO_TAG) || undefined,
    safety: task.safety?.failure,
    grants: grants.length > 0 ? grants : undefined,
    services: task.environment.composed?.services.length ? services : undefined,
    // A whole container's own time zone and locale may be what is tested.
    testEnvironment: task.environment.whole ? {} : TEST_ENVIRONMENT,
  };
  return { graph, grading };
}

/** Stores the manifest and the boundary before round 1. */
export async function startTrial(
  parts: Parts,
  graders: Graders,
  agent: AgentIdentity,
): Promise<void> {
  const { task, trace, spec } = parts;
  const { graph, grading } = await calibrated(parts, graders);
  const asked = loopAskedBy(spec);
  const policy = policyNamed(asked.policy, parts.policies);
  const manifest: Manifest = {
    ...grading,
    agent: {
      kind: spec.agent.kind,
      name: agent.name,
      version: agent.version,
      model: spec.agent.model ?? null,
      simulated: agent.simulated,
    },
    protocol: spec.protocol,
    loop: {
      policy: policy.name,
      rounds: asked.rounds,
      stop: asked.stop,
      feedback: asked.feedback,
      disclosure: asked.disclosure ?? defaultsOf(task).disclosure,
      ...partsOfLoop(asked),
    },
    policyVersion: policy.version,
    ...conditionsOf(spec.agent),
    checkpoint: spec.checkpoint,
    reach: { models: agent.models, webTools: spec.webTools ?? false, hosts: spec.hosts ?? [] },
    limits: {
      timeMs: spec.limits.time ? durationMs(spec.limits.time) : defaultsOf(task).timeMs,
      tokens: spec.limits.tokens ?? null,
      costUsd: spec.limits.costUsd ?? null,
    },
  };
  const snapshot = await storeEmptySnapshot(parts.blobs);
  const untouched = { notes: null, home: null, policyState: null, agentState: null };
  const boundary = { snapshot, ...untouched, timeSpentMs: 0 };
  await trace.append(
    { type: "trial.started", manifest, graph },
    { type: "round.ended", round: 0, boundary, claims: [], outOfTime: false },
  );
}

/** Starts the grading of the stored rounds afresh, against this version of the task. */
export async function startRegrade(
  parts: Parts,
  graders: Graders,
  earlier: Manifest,
): Promise<void> {
  const { graph, grading } = await calibrated(parts, graders);
  // What the agent could reach is in the past.
  const grants = [
    ...(earlier.grants ?? []).filter((word) => word === "agent-network"),
    ...(grading.grants ?? []).filter((word) => word !== "agent-network"),
  ];
  const manifest = {
    ...earlier,
    ...grading,
    isolated: earlier.isolated && grading.isolated,
    grants: grants.length > 0 ? grants : undefined,
  };
  await parts.trace.append(
    { type: "regrade.started", manifest, graph },
    { type: "round.replayed", round: 0 },
  );
}
