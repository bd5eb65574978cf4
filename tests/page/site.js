// The built site under a sub-path of a plain file server, and a real browser to visit it with:
// Chromium, or the Firefox that $FIREFOX names if $PAGE_BROWSER is "firefox".
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const SUB_PATH = "/courses/data/";

export const IN_FIREFOX = process.env.PAGE_BROWSER === "firefox";

/** A test's `skip` option, for what Playwright cannot do in a stock Firefox. */
export const notInFirefox = (what) => IN_FIREFOX && `Playwright cannot ${what} in Firefox`;

const FIREFOX_DOWNLOADS = IN_FIREFOX && mkdtempSync(join(tmpdir(), "shufflescope-downloads-"));
if (IN_FIREFOX) process.on("exit", () => rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true }));

const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });

// This channel drives a stock Firefox over WebDriver BiDi. From 1.65 on, Playwright sends a command
// that Firefox ESR 153 lacks, so package.json holds it at 1.64.
const launchFirefox = () =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX,
    downloadsPath: FIREFOX_DOWNLOADS,
    // The panel of downloads would take the keyboard.
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1, "browser.download.alwaysOpenPanel": false },
  });

export const launch = IN_FIREFOX ? launchFirefox : launchChromium;

/** A new visitor's page. Uncaught errors and requests to other origins than `url`'s collect in `page.faults`. */
export async function newVisitor(browser, url, options = {}) {
  const context = await browser.newContext({ ...LAPTOP, reducedMotion: "reduce", serviceWorkers: "block", ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && page.faults.push(line.text()));
  page.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(new URL(url).origin) || page.faults.push(request.url()));
  return page;
}

export async function openSite(folder = `${ROOT}dist`) {
  const files = sirv(folder, { dev: true });
  /** Extra files, by their path under the site. */
  const extra = new Map();
  const server = createServer((request, response) => {
    const path = request.url.slice(SUB_PATH.length);
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    if (extra.has(path)) return response.end(extra.get(path));
    request.url = `/${path}`;
    files(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const url = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  const browser = await launch();
  const newPage = (options) => newVisitor(browser, url, options);

  async function visit(fragment, options) {
    const page = await newPage(options);
    await page.goto(`${url}index.html${fragment}`);
    await settled(page);
    return page;
  }

  return {
    url,
    extra,
    newPage,
    visit,
    /** Opens a job document: an object, or the name of a recorded Hadoop case. */
    job(job, options) {
      const path = `jobs/test-${extra.size}.json`;
      extra.set(path, typeof job === "string" ? readFileSync(`${ROOT}tests/hadoop-cases/${job}/job.json`) : JSON.stringify(job));
      return visit(`#/open?src=${path}`, options);
    },
    async close() {
      await browser.close();
      server.close();
      server.closeAllConnections();
    },
  };
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const caption = (page) => page.locator(".caption").innerText();

/** Waits until the worker has answered and the stage is at rest. */
export async function settled(page) {
  await page.waitForSelector('main[aria-busy="false"]:has(.stage:not([data-moving]) svg)');
}

export async function press(page, name) {
  await button(page, name).click();
  await settled(page);
}

export async function key(page, name) {
  await page.keyboard.press(name);
  await settled(page);
}

/** Presses Next until the caption matches, and fails if the last step comes first. */
export async function stepUntil(page, pattern) {
  while (!pattern.test(await caption(page))) {
    assert.ok(await button(page, "Next").isEnabled(), `no step matches ${pattern}`);
    await press(page, "Next");
  }
}

/** Opens the pill that starts with `pill`, and picks the choice that starts with `choice`. */
export async function choose(page, pill, choice) {
  await page.locator(".pill", { hasText: new RegExp(`^${pill}`) }).click();
  await page.locator(".menu button", { hasText: new RegExp(`^${choice}( |$)`) }).first().click();
  await settled(page);
}

/** Playwright hears of no download from a blob in Firefox, so this watches the folder. */
async function downloadInFirefox(start) {
  const files = () => readdirSync(FIREFOX_DOWNLOADS).map((name) => join(FIREFOX_DOWNLOADS, name));
  const isWhole = (file) => !file.endsWith(".part") && statSync(file, { throwIfNoEntry: false })?.size > 0;
  files().forEach((file) => rmSync(file));
  await start();
  for (let tries = 0; !(files().length === 1 && files().every(isWhole)); tries++) {
    assert.ok(tries < 600, "nothing was downloaded");
    await pause(100);
  }
  return readFileSync(files()[0]);
}

export async function download(page, start) {
  if (IN_FIREFOX) return downloadInFirefox(start);
  const [file] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await file.path());
}

export async function until(holds, what) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, `never true: ${what}`);
    await pause(100);
  }
}
