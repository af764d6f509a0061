import { useMutation } from "@tanstack/react-query";
import { Navigate, NavLink, Route, Routes } from "react-router";
import { TokensPage } from "../admin/TokensPage.tsx";
import { WorkersPage } from "../admin/WorkersPage.tsx";
import { BoardPage } from "../board/BoardPage.tsx";
import { ComparePage } from "../board/ComparePage.tsx";
import { EntryPage } from "../board/EntryPage.tsx";
import { apiUrl, client } from "../data/client.ts";
import { taskPath } from "../data/paths.ts";
import { queries, SESSION_KEY } from "../data/queries.ts";
import { SourceContext, type TrialSource } from "../data/source.ts";
import { EnsemblePage } from "../ensemble/EnsemblePage.tsx";
import { VotePage } from "../ensemble/VotePage.tsx";
import { EffectsPage } from "../runs/EffectsPage.tsx";
import { NewRunPage } from "../runs/NewRunPage.tsx";
import { RunPage } from "../runs/RunPage.tsx";
import { RunsPage } from "../runs/RunsPage.tsx";
import { TaskPage } from "../tasks/TaskPage.tsx";
import { TasksPage } from "../tasks/TasksPage.tsx";
import { TrialActions } from "../trial/TrialActions.tsx";
import { TrialPage } from "../trial/TrialPage.tsx";
import { Async, Refused } from "../ui/Async.tsx";
import { Frame, NoSuchPage } from "./Frame.tsx";
import { SignIn } from "./SignIn.tsx";
import { useSession } from "./session.ts";

const source: TrialSource = {
  ...client.viewer,
  trial: (id) => client.trial(id),
  pipeline: client.pipeline.view,
  patchUrl: (trial) => apiUrl("trials", trial, "patch"),
  task: (reference) => client.task(reference),
  blobUrl: (trial, hash) => apiUrl("trials", trial, "blobs", hash),
  taskPath: ({ task, taskVersion }) => taskPath(task, taskVersion),
};

export function App() {
  const session = useSession();
  const signOut = useMutation({
    mutationFn: client.session.close,
    onSuccess: () => queries.setQueryData(SESSION_KEY, null),
  });
  if (!session.data) {
    return (
      <Frame>
        <Async query={session} what="Loopyard">
          {() => <SignIn />}
        </Async>
      </Frame>
    );
  }

  const { name, role } = session.data;
  const nav = (
    <>
      <NavLink to="/" end>
        Leaderboard
      </NavLink>
      <NavLink to="/runs">Runs</NavLink>
      <NavLink to="/compare">Compare</NavLink>
      <NavLink to="/tasks">Tasks</NavLink>
      <NavLink to="/workers">Workers</NavLink>
      {role === "admin" && <NavLink to="/tokens">Tokens</NavLink>}
    </>
  );
  const account = (
    <>
      <bdi className="muted who">{name === role ? name : `${name} · ${role}`}</bdi>
      <button type="button" className="quiet" onClick={() => signOut.mutate()}>
        Sign out
      </button>
    </>
  );
  return (
    <Frame nav={nav} account={account}>
      <Refused error={signOut.error} />
      <SourceContext value={source}>
        <Routes>
          <Route index element={<BoardPage />} />
          <Route path="entries/:key" element={<EntryPage />} />
          <Route path="compare" element={<ComparePage />} />
          <Route path="runs" element={<RunsPage />} />
          <Route path="runs/new" element={<NewRunPage />} />
          <Route path="runs/:id" element={<RunPage />} />
          <Route path="runs/:id/effects" element={<EffectsPage />} />
          <Route path="trials/:id" element={<TrialPage Actions={TrialActions} />} />
          <Route path="ensemble" element={<EnsemblePage />} />
          <Route path="votes/:id" element={<VotePage />} />
          <Route path="tasks" element={<TasksPage />} />
          <Route path="tasks/:id" element={<TaskPage />} />
          <Route path="workers" element={<WorkersPage />} />
          <Route path="tokens" element={<TokensPage />} />
          <Route path="sign-in" element={<Navigate to="/" replace />} />
          <Route path="*" element={<NoSuchPage />} />
        </Routes>
      </SourceContext>
    </Frame>
  );
}
