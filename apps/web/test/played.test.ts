// The pages of trials that are really played. One server and one browser serve them all.
import { describeWith } from "@loopyard/tooling/testing";
import { afterAll, beforeAll } from "vitest";
import { launchBrowser, openPage } from "./browser.ts";
import { effectsSuite } from "./played/effects.ts";
import { ensembleSuite } from "./played/ensemble.ts";
import { pipelineSuite } from "./played/pipeline.ts";
import { safetySuite } from "./played/safety.ts";
import { trialSuite } from "./played/trial.ts";
import { startServer } from "./server.ts";

describeWith(["chromium"], "the web app on real trials", () => {
  const shared = {};
  const endings = [];
  const owner = { onTestFinished: (ending) => endings.push(ending) };
  beforeAll(async () => {
    const browser = await launchBrowser(owner);
    Object.assign(shared, await startServer([], owner), { openPage: () => openPage(browser) });
  });
  afterAll(async () => {
    for (const ending of endings.reverse()) await ending();
  });

  trialSuite(shared);
  safetySuite(shared);
  pipelineSuite(shared);
  ensembleSuite(shared);
  effectsSuite(shared);
});
