import {
  closedObject,
  didYouMean,
  InputError,
  loopsbenchResultsSchema,
  type TrialView,
} from "@loopyard/contract";
import { loopsbenchResultOf, loopsbenchResultsOf } from "@loopyard/metrics";
import {
  findTask,
  gridShapeOf,
  pagesOfTrials,
  readTraceWithoutSteps,
  type Store,
} from "@loopyard/store";
import type { Api, App } from "../api.ts";
import { idParams, lookUp, plainText } from "../params.ts";
import { Refusal } from "../problems.ts";

const MAX_TRIALS = 10_000;

async function trialsOf(store: Store, runId: string, agent: string): Promise<TrialView[]> {
  const trials: TrialView[] = [];
  for await (const page of pagesOfTrials(store, runId)) {
    trials.push(...page.filter((trial) => trial.agent === agent));
  }
  return trials;
}

function chosenOf(names: string[], asked: string | undefined): string {
  const name = asked ?? (names.length === 1 ? names[0] : undefined);
  if (name !== undefined && names.includes(name)) return name;
  const problem = asked
    ? `the run has no agent ${JSON.stringify(asked)}${didYouMean(asked, names)}`
    : "results.json is of one agent";
  throw new InputError([
    { place: "agent", message: `${problem}; name one of ${names.join(", ")}` },
  ]);
}

export function loopsbenchRoutes(app: App, { store }: Api): void {
  app.get(
    "/runs/:id/results.json",
    {
      config: { role: "viewer" },
      schema: {
        summary: "One agent's trials of an ended run, as the LoopsBench harness writes them",
        tags: ["Runs"],
        params: idParams,
        querystring: closedObject({ agent: plainText.optional() }),
        response: { 200: loopsbenchResultsSchema },
      },
    },
    async ({ params: { id }, query }) => {
      const { agents, tasks, attempts } = await lookUp("run", id, () => gridShapeOf(store, id));
      const agent = chosenOf(
        agents.map(({ name }) => name),
        query.agent,
      );
      if (tasks * attempts > MAX_TRIALS) {
        throw new InputError(
          `it would list ${tasks * attempts} trials; the limit is ${MAX_TRIALS}`,
        );
      }
      const trials = await trialsOf(store, id, agent);
      if (
        trials.some(({ status, regradeTo }) => regradeTo || ["queued", "running"].includes(status))
      ) {
        throw new Refusal(409, "some of its trials have not ended, and would count as unresolved");
      }
      const results = [];
      for (const trial of trials) {
        const task = await findTask(store, `${trial.task}@${trial.taskVersion}`);
        const events = await readTraceWithoutSteps(store, trial.id);
        results.push(loopsbenchResultOf(trial, task?.instruction ?? "", events));
      }
      return loopsbenchResultsOf(results);
    },
  );
}
