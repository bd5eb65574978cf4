// The parts of the benchmark that a class feels: playback, a changed setting, and the first download.
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { button, choose, key, press, ROOT, settled } from "../page/site.js";
import { figure, median, percentile, table, verdict } from "./report.js";
import { mark, named, scripts, total, trace } from "./trace.js";

const MOVING = { reducedMotion: "no-preference" };
const PAUSED_MS = 2000;

function bigrams(lines) {
  const job = JSON.parse(readFileSync(`${ROOT}www/jobs/bigrams.json`));
  return { ...job, input: { generate: { kind: "letters", per_line: 10, records: lines, seed: 1, files: 3 } } };
}

/** Plays the whole story. A frame is charged with all the script since the frame before it. */
async function play(name, page) {
  await press(page, "Speed 1×");
  await press(page, "Speed 2×");
  const events = await trace(page, async () => {
    await button(page, "Play").click();
    await page.waitForSelector("button.next:disabled", { timeout: 180_000 });
    await settled(page);
    await mark(page, "paused");
    await pause(PAUSED_MS);
  });
  await page.context().close();
  const stretches = scripts(events);
  const between = (from, to) => total(stretches.filter(({ start }) => from <= start && start < to));
  const starts = named(events, "FireAnimationFrame").map((frame) => frame.start);
  const frames = starts.slice(1).map((start, index) => between(starts[index], start));
  // The margins keep out the script that sets the marks.
  const paused = between(named(events, "paused")[0].start + 100, named(events, "traced")[0].start - 100);
  const p95 = percentile(frames, 0.95);
  return [name, figure(frames.length), figure(median(frames), 1), figure(p95, 1), verdict(p95, 8), figure(paused, 1)];
}

export async function playback(site, jobs) {
  const rows = [
    await play("bigrams, 900 records", await site.job(bigrams(100), MOVING)),
    await play("ints, a million records", await site.visit(jobs.million("ints").address, MOVING)),
  ];
  table("Script per frame of playback, in ms", ["job", "frames", "median", "95th percentile", "target: 8", "paused for 2 s"], rows);
}

/** Notes the time from the last click to the first frame that is drawn after the stage has changed. */
function watchStage() {
  const stage = document.querySelector(".stage");
  let click;
  globalThis.delays = [];
  addEventListener("click", (event) => (click = { at: event.timeStamp, picture: stage.innerHTML }), true);
  new MutationObserver(() => {
    if (!click || stage.innerHTML === click.picture) return;
    const { at } = click;
    click = undefined;
    requestAnimationFrame(() => setTimeout(() => globalThis.delays.push(performance.now() - at)));
  }).observe(stage, { childList: true });
}

export async function setting(site) {
  const rows = [];
  for (const [name, job] of [["bigrams, 54 records", bigrams(6)], ["bigrams, 900 records", bigrams(100)]]) {
    const page = await site.job(job);
    await key(page, "End");
    await page.evaluate(watchStage);
    const reducers = [2, 4, 5, 3, 1, 4, 2, 5, 3];
    for (const count of reducers) await choose(page, "Reducers", String(count));
    await page.waitForFunction((changes) => globalThis.delays.length === changes, reducers.length);
    const delays = await page.evaluate(() => globalThis.delays);
    await page.context().close();
    const slowest = Math.max(...delays);
    rows.push([name, figure(median(delays)), figure(slowest), verdict(slowest, 100)]);
  }
  table("From a changed setting to the new picture, in ms", ["job", "median", "slowest", "target: 100"], rows);
}

export async function download(site) {
  const page = await site.newPage();
  const paths = new Set();
  page.on("request", (request) => paths.add(request.url().slice(site.url.length).split(/[#?]/)[0]));
  await page.route(/extras\.wasm$/, (route) => route.abort());
  await page.goto(`${site.url}index.html#/lesson/1`);
  await settled(page);
  await press(page, "Next");
  await page.waitForLoadState("networkidle");
  await page.context().close();
  const sizes = [...paths].map((path) => [path, gzipSync(readFileSync(`${ROOT}dist/${path}`)).length / 1000]);
  const sum = (wanted) => sizes.filter(([path]) => wanted.test(path)).reduce((sum, [, size]) => sum + size, 0);
  const [wasm, fonts, extras] = [sum(/app_bg\.wasm$/), sum(/\.woff2$/), sum(/extras\.wasm$/)];
  const all = sum(/./) - extras;
  const row = [...[wasm, fonts, all - wasm - fonts, all].map((size) => figure(size)), verdict(all, 800), figure(extras)];
  table("Opening lesson 1, in kB gzipped", ["wasm", "fonts", "the rest", "in all", "target: 800", "the extras, afterwards"], [row]);
}
