// What a first visit downloads. Needs `./dev build`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { startHost } from "./host.js";
import { button, key, launch, newVisitor, press, ROOT, settled } from "./site.js";

const NUMBERS = JSON.parse(readFileSync(`${ROOT}www/lessons/index.json`)).entries.map((_, index) => index + 1);
const LESSONS = NUMBERS.filter((number) => !JSON.parse(readFileSync(`${ROOT}www/lessons/${number}.json`)).steps[0].job.commands);
const [host, browser] = [await startHost(), await launch()];
const url = host.deploy("/site/");
after(() => browser.close().then(host.close));

/** Each file that the server sends for a visit, with its size gzipped. The visitor has no cache and no service worker. */
async function downloads(fragment, visit) {
  host.served.length = 0;
  const page = await newVisitor(browser, url);
  await page.goto(url + fragment, { waitUntil: "commit" });
  await visit(page);
  await page.evaluate(() => document.fonts.ready.then(() => {}));
  await page.context().close();
  return host.served.map(({ path, body }) => [path.slice("/site/".length), gzipSync(body).length]);
}

const total = (files) => files.reduce((sum, [, size]) => sum + size, 0);

function assertWithin(t, budget, files, counted) {
  for (const [path, size] of [...files, ["in all", total(files)]]) t.diagnostic(`${String(size).padStart(7)} ${path}`);
  for (const part of counted) assert.ok(files.some(([path]) => path.endsWith(part)), `${part} is counted`);
  assert.ok(total(files) <= budget, `${total(files)} bytes is over the budget by ${total(files) - budget}`);
}

test("the first picture takes at most 80 kB gzipped, and no wasm", async (t) => {
  host.hold(/\.wasm$/);
  const files = await downloads("", (page) => page.locator(".stage svg text").first().waitFor());
  host.delay = () => {};
  assertWithin(t, 80_000, files, ["index.html", "boot.js", ".woff2"]);
});

test("any lesson without Python can be stepped through after at most 800 kB gzipped", async (t) => {
  const visits = [];
  host.hold(/extras\.wasm$/);
  for (const lesson of LESSONS) {
    const stepThrough = async (page) => {
      await settled(page);
      await press(page, "Next");
      await page.keyboard.press("End");
      await page.locator(".lens.challenge").waitFor();
      assert.deepEqual(page.faults, []);
    };
    visits.push(await downloads(`#/lesson/${lesson}`, stepThrough));
  }
  host.delay = () => {};
  const largest = visits.reduce((a, b) => (total(b) > total(a) ? b : a));
  assertWithin(t, 800_000, largest, ["app_bg.wasm", "worker.js", ".woff2"]);
});

test("a lesson fetches nothing of the sandbox, the export or Python, and the export comes when it is opened", async () => {
  const onDemand = (files) => files.map(([path]) => path.replace(/^release-\w+\//, "")).filter((path) => /^(jobs\/|python\/|export|embed)/.test(path));
  assert.deepEqual(onDemand(await downloads("#/lesson/2", (page) => settled(page).then(() => key(page, "End")))), []);

  const inSandbox = await downloads("#/open?src=jobs/mean.json", async (page) => {
    await settled(page);
    await button(page, "Hadoop code").click();
    await page.locator(".source", { hasText: "class" }).waitFor();
  });
  assert.deepEqual(onDemand(inSandbox).sort(), ["export.js", "export_bg.wasm", "jobs/mean.json"]);
});
