import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Agent } from "@loopyard/agents";
import {
  AccountFault,
  type AgentIdentity,
  type EventBody,
  Fault,
  modelsNeededBy,
} from "@loopyard/contract";
import { type Equipped, equip, Graders, Reuse } from "@loopyard/grader";
import type { Policy } from "@loopyard/loops";
import { History } from "@loopyard/metrics";
import { VisibleTests } from "@loopyard/pipeline";
import { assetOf } from "./environment.ts";
import { grantsInForce } from "./grants.ts";
import { createGuardedAgent } from "./guard/identify.ts";
import { ModelLine } from "./model-line.ts";
import type { TrialParts } from "./parts.ts";
import { policyNamed, policyOf } from "./policies.ts";
import { startRegrade, startTrial } from "./start.ts";
import { Station } from "./station.ts";

/** A trial that is under way on this worker. */
export interface Trial extends TrialParts {
  /** What the trace says so far. `record` keeps it up to date. */
  history: History;
  record(...events: EventBody[]): Promise<void>;
  equipped: Equipped;
  agent: Agent;
  policy: Policy;
  station: Station;
  line: ModelLine;
  graders: Graders;
  reuse: Reuse;
  visibleTests: VisibleTests;
}

function checkModels({ models, spec, account }: TrialParts, identity: AgentIdentity): void {
  const isCostBound = (spec.limits.costUsd ?? spec.budgetUsd) != null || account?.isCapped;
  for (const model of modelsNeededBy(identity)) {
    const problem = models ? models.problemWith(model) : "this worker has no gateway";
    if (problem) throw new AccountFault(problem);
    if (isCostBound && !models?.priceOf(model)) {
      throw new AccountFault(
        `${model} has no price where the trial runs, so its cost cannot be limited. Set LOOPYARD_PRICES there.`,
      );
    }
  }
}

/** Prepares the images, and starts the trace unless an earlier worker has. */
export async function openTrial(given: TrialParts): Promise<Trial> {
  const { task, trace, blobs, spec, upload, signal } = given;
  const cacheDir = given.cacheDir ?? join(tmpdir(), "loopyard-cache");
  const earlier = History.of(trace.events);
  const isRegrade = earlier?.awaitsRegrade || earlier?.isRegrade;
  // A regrade starts no agent, so it must not need the agent's files, nor even know its kind.
  const { agent, identity, isGuarded } = createGuardedAgent(
    isRegrade ? { kind: "nop" } : spec.agent,
    [],
    isRegrade ? {} : spec.loop,
  );
  checkModels(given, identity);
  const grants = grantsInForce(given, earlier);
  await trace.append({ type: "trial.preparing", step: "image" });
  const equipped = await equip(task, given.sandboxes, { ...given, grants }, signal);
  const { sandboxes } = equipped;
  const parts = { ...given, sandboxes, equipped };
  const image = await sandboxes.prepare({ ...task.environment, base: task.base }, signal);
  const asset = await agent.asset?.({
    sandboxes,
    image,
    owner: spec.id,
    cacheDir,
    isGuarded,
    upload,
    signal,
  });
  const assets = [asset, !isRegrade && assetOf(spec.agent.environment)].flatMap((one) => one || []);
  if (assets.length > 0) await trace.append({ type: "trial.preparing", step: "agent" });
  let agentImage = image;
  for (const one of assets) agentImage = await sandboxes.withAsset(agentImage, one, signal);

  const graders = new Graders({ task, image, sandboxes, blobs, owner: spec.id, signal });
  try {
    if (!earlier) await startTrial(parts, graders, identity);
    else if (earlier.awaitsRegrade) await startRegrade(parts, graders, earlier.manifest);
    const history = History.of(trace.events);
    if (!history) throw new Error("the start of the trial was not stored");
    graders.finishesByScript = history.graph.finishesByScript ?? false;
    // A regrade replays the rounds that there are, whichever policy played them.
    const policy = isRegrade
      ? policyNamed("continuation")
      : policyOf(history.manifest, parts.policies);
    if (history.manifest.sandbox !== sandboxes.kind) {
      throw new Fault("infrastructure", `the trial began in a ${history.manifest.sandbox} sandbox`);
    }
    let applied = trace.events.length;
    const record = async (...events: EventBody[]) => {
      await trace.append(...events);
      for (const event of trace.events.slice(applied)) history.apply(event);
      applied = trace.events.length;
    };
    const station = new Station(parts, agentImage);
    return {
      ...parts,
      history,
      record,
      agent,
      policy,
      station,
      line: new ModelLine({ ...parts, history, record }),
      graders,
      visibleTests: new VisibleTests(graders.parts, history.manifest.loop.gateTests),
      reuse: new Reuse(graders),
    };
  } catch (error) {
    await graders.close();
    throw error;
  }
}
