import type { TrialView } from "@loopyard/contract";
import { useHasRole } from "../app/session.ts";
import { apiUrl, client } from "../data/client.ts";
import { Action } from "../ui/Dialog.tsx";
import { Field } from "../ui/Field.tsx";

export function TrialActions({ trial }: { trial: TrialView }) {
  const isAdmin = useHasRole("admin");
  return (
    <>
      {trial.manifest && (
        <a
          className="button"
          href={apiUrl("trials", trial.id, "trajectory")}
          download={`${trial.id}.atif.json`}
        >
          Download ATIF
        </a>
      )}
      {isAdmin && trial.endedAt && !trial.voided && (
        <Action
          label="Void trial"
          act={({ reason = "" }) => client.board.voidTrial(trial.id, reason)}
        >
          <p>Its score leaves every board. Its row still counts it as voided.</p>
          <Field label="Reason" hint="every reader sees it">
            <input name="reason" required />
          </Field>
        </Action>
      )}
    </>
  );
}
