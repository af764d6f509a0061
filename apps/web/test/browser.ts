// Real Chromium. With LOOPYARD_TEST_SCREENSHOTS set to a folder, each checked view is saved there.
import { join } from "node:path";
import { chromiumOptions } from "@loopyard/tooling/chromium";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const VIEWS = [
  { name: "phone", width: 390, height: 844, colorScheme: "dark" },
  { name: "laptop", width: 1366, height: 860, colorScheme: "light" },
];

export async function launchBrowser(owner = { onTestFinished }) {
  const { args, ...options } = chromiumOptions();
  // Without a graphics card, Chromium would spend much of its time in emulating one.
  const plain = ["--disable-gpu", "--disable-software-rasterizer"];
  const browser = await chromium.launch({ ...options, args: [...args, ...plain] });
  owner.onTestFinished(() => browser.close());
  return browser;
}

/** A page whose test fails if it throws, breaks its content security policy or opens an alert. */
export async function openPage(shared) {
  const browser = shared ?? (await launchBrowser());
  const context = await browser.newContext({ viewport: VIEWS[1], locale: "en-GB" });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const problems = [];
  const requests = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("dialog", (dialog) => problems.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => {
    const isRefusal = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isRefusal) problems.push(message.text());
  });
  page.on("request", (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  return { page, context, requests };
}

export async function signIn(page, address, token) {
  await page.goto(address);
  await page.getByLabel("API token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

/** Waits until the text of `locator`, with its white space evened out, has `expected` in it. */
export const shows = (locator, expected) =>
  expect
    .poll(async () => (await locator.innerText()).replace(/\s+/g, " "), { timeout: 60_000 })
    .toMatch(expected);

/** To describe all that passes, and send it out of the page, would cost more than the checks. */
const FIND_VIOLATIONS = `axe.run({ preload: false, resultTypes: ["violations"] }).then((all) => all.violations)`;

/** On a dark phone and a light laptop: no fault that axe can find, and no sideways scrolling. */
export async function checkView(page, name) {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const { name: view, colorScheme, ...size } of VIEWS) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    const violations = await page.evaluate(FIND_VIOLATIONS);
    const folder = process.env.LOOPYARD_TEST_SCREENSHOTS;
    const fullPage = (await page.getByRole("dialog").count()) === 0;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${view}.png`), fullPage });
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary}`),
    );
    expect.soft(found, `${name} on a ${view}`).toEqual([]);
    const width = await page.evaluate("document.documentElement.scrollWidth");
    expect.soft(width, `the width of ${name} on a ${view}`).toBeLessThanOrEqual(size.width);
  }
}
