// What docs/hosting.md promises, from the unpacked zip. Needs `./dev build`.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { releaseOf, repack, startHost, unzipped, ZIP } from "./host.js";
import { button, key, launch, newVisitor, ROOT, settled, until } from "./site.js";

const scratch = mkdtempSync(join(tmpdir(), "shufflescope-next-"));
const retitled = (document) => JSON.stringify({ ...JSON.parse(document), title: "Second edition" });
const NEXT = repack(scratch, {
  "worker.js": (script) => `${script}\n`,
  "lessons/2.json": retitled,
  "jobs/word-count.json": retitled,
});
const [OLD, NEW] = [releaseOf(ZIP), releaseOf(NEXT)];
const FOLDER = "/my course/week 3/";
const JOB = "#/open?src=jobs/word-count.json";
const browser = await launch();
let host, url;

beforeEach(async () => {
  host = await startHost();
  url = host.deploy(FOLDER);
});
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  host.close();
});
after(() => browser.close().then(() => rmSync(scratch, { recursive: true })));

const go = (page, fragment) => page.evaluate((fragment) => void (location.hash = fragment), fragment);

async function open(page, address) {
  await page.goto("about:blank");
  await page.goto(address, { waitUntil: "commit" });
  await settled(page);
}

/** Waits until a service worker is in charge of `site`, and has `release` and no other. */
async function keptOffline(page, release, site = url) {
  const kept = async (site) => {
    const { scriptURL, state } = navigator.serviceWorker.controller ?? {};
    const names = (await caches.keys()).filter((name) => name.includes(` ${site} `));
    return scriptURL === `${site}service-worker.js` && state === "activated" && names.join();
  };
  await until(async () => (await page.evaluate(kept, site)) === `shufflescope ${site} ${release}`, `${release} is kept`);
}

const nextIsStored = (page) =>
  until(() => page.evaluate(async () => !!(await navigator.serviceWorker.ready).waiting), "the next release is stored");

async function visitor(fragment, serviceWorkers = "allow") {
  const page = await newVisitor(browser, url, { serviceWorkers });
  await open(page, url + fragment);
  if (serviceWorkers === "allow") await keptOffline(page, OLD);
  return page;
}

/** The page, its wasm and its worker are all of `release`. */
async function assertRuns(page, release, site = url) {
  await page.waitForSelector(`script[src$="${release}"]`, { state: "attached" });
  await page.waitForSelector(`#app[data-bindings$="release-${release}/app.js"]`);
  await settled(page);
  assert.deepEqual(page.workers().map((worker) => worker.url()), [`${site}release-${release}/worker.js`]);
}

/** The page runs the word count example, and code and job are both of `release`. */
async function assertRunsJob(page, release) {
  await page.locator("header h1", { hasText: /Word count|Second edition/ }).waitFor();
  await assertRuns(page, release);
  assert.match(await page.locator("header h1").innerText(), release === NEW ? /Second edition/ : /Word count/);
}

test("the zip names no folder of the machine that built it", () => {
  for (const [name, bytes] of unzipped(ZIP)) {
    for (const path of [ROOT, `${homedir()}/.`, "registry/src", "rustlib"]) assert.ok(!Buffer.from(bytes).includes(path), `${path} in ${name}`);
  }
});

test("opened from a folder, the page says how to serve it", async () => {
  const page = await newVisitor(browser, url);
  await page.goto(pathToFileURL(`${host.root}${FOLDER}index.html`).href);
  assert.match(await page.getByRole("alert").innerText(), /python3 -m http\.server/);
});

test("after one visit everything but Python is there offline", async () => {
  host.uncached = /./;
  const page = await visitor("");
  host.down = true;
  for (const address of [url, `${url}#/lesson/9`, `${url}index.html${JOB}`]) await open(page, address);
  await key(page, "End");
  assert.ok(await button(page, "Download results").isVisible());
  await button(page, "Hadoop code").click();
  await page.locator(".source", { hasText: "class" }).waitFor();

  const files = new Map(unzipped(ZIP));
  assert.ok(files.delete("service-worker.js") && files.has(`release-${OLD}/export_bg.wasm`));
  for (const [name, bytes] of [...files].filter(([name]) => !/LICENSE|^release-\w+\/python\//.test(name))) {
    const path = name.replace(/^boot.js/, `$&?${OLD}`);
    assert.equal(await page.evaluate(async (path) => (await (await fetch(path)).blob()).size, path), bytes.length, name);
  }
  assert.deepEqual(page.faults, []);
});

test("a network that never answers is as good as none", async () => {
  const page = await visitor("");
  host.delay = () => new Promise(() => {});
  await open(page, url + JOB);
  await assertRuns(page, OLD);
});

for (const serviceWorkers of ["allow", "block"]) {
  const hasCopy = serviceWorkers === "allow";
  const where = `${hasCopy ? "with" : "without"} a service worker`;

  for (const [evicted, uncached] of [["nothing"], ["the scripts", /\.js$/]]) {
    test(`the next visit gets a new deployment whole, ${where}, with ${evicted} gone from the HTTP cache`, async () => {
      host.uncached = uncached;
      const page = await visitor("#/lesson/2", serviceWorkers);
      host.deploy(FOLDER, NEXT);
      const assertNew = async () => {
        await open(page, `${url}#/lesson/2`);
        await assertRuns(page, NEW);
        assert.match(await page.locator("#app").textContent(), /Second edition/);
      };
      await assertNew();
      if (!hasCopy) return;
      await nextIsStored(page);
      await page.goto("about:blank");
      host.down = true;
      await assertNew();
      await keptOffline(page, NEW);
    });
  }

  test(`a teacher's own files are fresh, ${where}`, async () => {
    const page = await visitor(JOB, serviceWorkers);
    const job = JSON.parse(readFileSync(`${ROOT}www/jobs/mean.json`));
    const assertShows = async (title) => {
      await open(page, `${url}#/open?src=jobs/mine.json`);
      assert.ok((await page.locator("#app").textContent()).includes(title));
    };
    for (const title of ["Monday's job", "Tuesday's job"]) {
      host.upload(`${FOLDER}jobs/mine.json`, JSON.stringify({ ...job, title }));
      await assertShows(title);
    }
    if (!hasCopy) return;
    host.down = true;
    await assertShows("Tuesday's job");
  });
}

test("an open tab keeps its release while another tab has the next", async () => {
  host.uncached = /./;
  const page = await visitor("");
  host.deploy(FOLDER, NEXT);
  const other = await page.context().newPage();
  await open(other, url + JOB);
  await assertRunsJob(other, NEW);
  await nextIsStored(other);
  for (const down of [false, true]) {
    host.down = down;
    for (const [tab, release] of [[page, OLD], [other, NEW]]) {
      await go(tab, "#/lessons");
      await tab.locator(".catalogue").waitFor();
      await go(tab, JOB);
      await assertRunsJob(tab, release);
    }
  }
  for (const tab of [page, other]) {
    await button(tab, "Hadoop code").click();
    await tab.locator(".source", { hasText: "class" }).waitFor();
  }
});

for (const [when, release] of [["once it is stored", NEW], ["before it is stored", OLD]]) {
  test(`an offline reload in the tab that has just run a new deployment is of one release: ${when}`, async () => {
    host.uncached = /./;
    const page = await visitor(JOB);
    host.deploy(FOLDER, NEXT);
    if (release === OLD) host.broken = /service-worker/;
    await page.reload();
    await assertRunsJob(page, NEW);
    if (release === NEW) await nextIsStored(page);
    host.down = true;
    await page.reload();
    await assertRunsJob(page, release);
  });
}

test("a teacher's own lesson is there offline after the very first visit", async () => {
  const lesson = JSON.parse(readFileSync(`${ROOT}www/lessons/1.json`));
  host.upload(`${FOLDER}lessons/mine.json`, JSON.stringify({ ...lesson, title: "Week three" }));
  const fragment = "#/lesson?src=lessons/mine.json";
  const page = await visitor(fragment);
  await until(() => page.evaluate(async () => !!(await caches.match("lessons/mine.json"))), "the lesson is stored");
  host.down = true;
  await open(page, url + fragment);
  assert.match(await page.locator("#app").textContent(), /Week three/);
});

test("half an upload gets a message, and leaves the offline copy as it was", async () => {
  const page = await visitor(JOB);
  host.deploy(FOLDER, NEXT);
  host.upload(`${FOLDER}release-${NEW}/app_bg.wasm`, "\0asm");
  const outcome = await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    return new Promise((settle) => installing.addEventListener("statechange", () => settle(installing.state)));
  });
  assert.equal(outcome, "redundant");
  await page.reload();
  await page.getByText("could not be loaded").waitFor();

  host.down = true;
  await page.reload();
  await assertRuns(page, OLD);
  host.down = false;
  host.deploy(FOLDER, NEXT);
  await page.reload();
  await assertRuns(page, NEW);
});

test("sites of one origin, even one inside the other, leave each other alone", async () => {
  const page = await visitor(JOB);
  const others = [host.deploy("/my course/week 30/", NEXT), host.deploy(`${FOLDER}draft/`, NEXT)];
  for (const other of others) {
    await open(page, other + JOB);
    await keptOffline(page, NEW, other);
  }
  host.down = true;
  for (const site of [url, ...others]) {
    await open(page, site + JOB);
    await assertRuns(page, site === url ? OLD : NEW, site);
  }
});
