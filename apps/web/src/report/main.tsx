import "../jitless.ts";
import { REPORT_ELEMENT_ID, type Report } from "@loopyard/contract";
import { Route, Routes } from "react-router";
import { Frame, NoSuchPage } from "../app/Frame.tsx";
import { mount } from "../app/mount.tsx";
import { SourceContext } from "../data/source.ts";
import { Faults } from "../runs/Faults.tsx";
import { Grid } from "../runs/Grid.tsx";
import { RunFrame, Scores } from "../runs/RunFrame.tsx";
import { Safety } from "../runs/Safety.tsx";
import { TrialPage } from "../trial/TrialPage.tsx";
import { Notice } from "../ui/Async.tsx";
import { dateTime } from "../ui/format.ts";
import { sourceOf } from "./source.ts";

const report: Report = JSON.parse(document.getElementById(REPORT_ELEMENT_ID)?.textContent ?? "");

const overview = (
  <RunFrame
    run={report.run}
    above={`A report of ${dateTime(report.writtenAt)}, by Loopyard ${report.loopyard}`}
  >
    {report.holdsHidden && (
      <Notice tone="warn">
        This file may quote hidden tests and solutions. Do not publish it.
      </Notice>
    )}
    <Safety report={report.safety} />
    <Scores boards={report.boards} />
    <Grid grid={report.grid} />
    <Faults faults={report.grid.faults} />
  </RunFrame>
);

mount(
  <Frame>
    <SourceContext value={sourceOf(report)}>
      <Routes>
        <Route index element={overview} />
        <Route path="runs/:id" element={overview} />
        <Route path="trials/:id" element={<TrialPage />} />
        <Route path="*" element={<NoSuchPage />} />
      </Routes>
    </SourceContext>
  </Frame>,
);
