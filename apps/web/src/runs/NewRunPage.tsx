import { DISCLOSURES, FEEDBACK_LEVELS, GATES, GUARD_MODES, STOP_RULES } from "@loopyard/contract";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { useHasRole } from "../app/session.ts";
import { client } from "../data/client.ts";
import { useViewParams } from "../data/use-params.ts";
import { Async, Empty } from "../ui/Async.tsx";
import { Field, Select } from "../ui/Field.tsx";
import { Card, Page } from "../ui/Page.tsx";
import { AgentFields } from "./AgentFields.tsx";
import { type Draft, newAgent } from "./draft.ts";
import { Size } from "./Size.tsx";
import { TaskPicker } from "./TaskPicker.tsx";

export function NewRunPage() {
  const maySubmit = useHasRole("submitter");
  const catalog = useQuery({ queryKey: ["catalog"], queryFn: () => client.catalog() });
  return (
    <Page title="New run" above={<Link to="/runs">Runs</Link>}>
      {maySubmit ? (
        <Async query={catalog} what="the form">
          {(known) => <Form {...known} />}
        </Async>
      ) : (
        <Empty title="Your token may only read">
          Ask an admin for one with the role submitter.
        </Empty>
      )}
    </Page>
  );
}

function Form({ agents: kinds, policies }: { agents: string[]; policies: string[] }) {
  const [{ task }] = useViewParams();
  const [draft, setDraft] = useState<Draft>({
    tasks: task ? [task] : [],
    agents: [newAgent(0)],
    settings: {},
  });
  const set = (key: string, value: string) =>
    setDraft({ ...draft, settings: { ...draft.settings, [key]: value } });
  const input = (key: string, label: string, placeholder: string) => (
    <Field label={label}>
      <input
        placeholder={placeholder}
        value={draft.settings[key] ?? ""}
        onChange={({ target }) => set(key, target.value)}
      />
    </Field>
  );
  const select = (key: string, label: string, [usual = "", ...others]: readonly string[]) => (
    <Select
      label={label}
      value={draft.settings[key]}
      choices={[["", usual], ...others]}
      onChange={(value) => set(key, value)}
    />
  );
  return (
    <div className="new-run">
      <div className="stack">
        <TaskPicker chosen={draft.tasks} onChange={(tasks) => setDraft({ ...draft, tasks })} />
        <AgentFields
          kinds={kinds}
          agents={draft.agents}
          onChange={(agents) => setDraft({ ...draft, agents })}
        />
        <Card title="Loop">
          <div className="padded fields">
            {select("policy", "Policy", policies)}
            {input("rounds", "Rounds", "3")}
            {select("stop", "Stop when", STOP_RULES)}
            {select("feedback", "Feedback", FEEDBACK_LEVELS)}
            {select("disclosure", "Disclosure", ["the task's", ...DISCLOSURES])}
            {select("guard", "Guard", GUARD_MODES)}
            {input("guardModel", "Guard's model", "none: rules alone")}
            {select("gate", "Gate", GATES)}
          </div>
        </Card>
        <Card title="Attempts and limits">
          <div className="padded fields">
            {input("name", "Name of the run", "none")}
            {input("attempts", "Attempts", "1")}
            {input("concurrency", "Trials at once", "no cap")}
            {input("time", "Time per trial", "the task's, or 2h")}
            {input("tokens", "Tokens per trial", "the server's")}
            {input("costUsd", "Dollars per trial", "the server's")}
            {input("budgetUsd", "Budget in dollars", "none")}
          </div>
        </Card>
      </div>
      <Size draft={draft} />
    </div>
  );
}
