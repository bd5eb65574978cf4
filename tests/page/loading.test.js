// Whatever loads says so, and a failure or a hang names its cause and can be tried again. Needs `./dev build`.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { assertAccessible } from "./access.js";
import { startHost } from "./host.js";
import { button, launch, newVisitor, PHONE, press, settled } from "./site.js";

const JOB = "#/open?src=jobs/word-count.json";
const browser = await launch();
after(() => browser.close());

/** A host and a visitor for one test. */
async function start(t, screen) {
  const host = await startHost();
  const url = host.deploy("/site/");
  const page = await newVisitor(browser, url, screen);
  t.after(() => page.context().close().then(host.close));
  host.uncached = /./;
  return { host, page, go: (fragment) => page.goto(url + fragment, { waitUntil: "commit" }) };
}

const sees = (selector) => (page) => page.locator(selector).first().waitFor();
const openCode = (page) => settled(page).then(() => button(page, "Hadoop code").click());
const openRecords = (page) => settled(page).then(() => button(page, "Records").click());
const openGlossary = (page) => button(page, "Glossary").click();

/** Each thing that loads: its file, how it is asked for, what the page says meanwhile, and how to tell that it came. */
const LOADS = {
  "boot.js": { file: /boot\.js/, at: JOB, named: /boot\.js/, cause: /has not loaded/ },
  "the bindings": { file: /app\.js/, at: JOB, named: /engine/, cause: /app\.js did not arrive|nothing for 10 seconds/ },
  "the wasm": { file: /app_bg/, at: JOB, named: /engine/ },
  "worker.js": { file: /\/worker\.js/, at: JOB, says: /Starting/, named: /engine/, cause: /script.*not arrive/ },
  "the extras, for a job": { file: /extras/, at: JOB, says: /Loading this part/, named: /This part of the page/ },
  "the extras, for a list": { file: /extras/, at: "#/jobs", says: /Loading this part/, named: /This part of the page/, came: sees(".no-jobs") },
  "the extras, for a press": { file: /extras/, at: "#/lesson/2", ask: openRecords, says: /Loading this part/, named: /This part of the page/, came: sees("dialog td") },
  "a lesson": { file: /lessons\/2/, at: "#/lesson/2", says: /Loading the lesson/, named: /lessons\/2\.json/ },
  "a job": { file: /word-count/, at: JOB, says: /Loading jobs\/word-count/, named: /word-count\.json/ },
  "the sandbox's example": { file: /jobs\//, at: "#/sandbox", says: /Loading jobs/, named: /jobs\// },
  "the list of lessons": { file: /index\.json/, at: "#/lessons", says: /Loading the lessons/, named: /index\.json/, came: sees(".tile") },
  "the glossary": { file: /glossary/, at: "#/lessons", ask: openGlossary, says: /Loading the glossary/, named: /glossary/, came: sees("dialog dt") },
  "the export's script": { file: /export\.js/, at: JOB, ask: openCode, says: /Java/, named: /export/, cause: /script.*not arrive/, came: sees(".source") },
  "the export's wasm": { file: /export_bg/, at: JOB, ask: openCode, says: /Java/, named: /export/, came: sees(".source") },
};

async function assertRecovers(page, { named, came = settled }, cause, mend) {
  const message = await page.getByRole("alert").innerText();
  assert.match(message, named);
  assert.match(message, cause);
  assert.doesNotMatch(message, /memory/);
  mend();
  await button(page, "Try again").click();
  await came(page);
  assert.equal(await page.getByRole("alert").count(), 0);
}

for (const [name, load] of Object.entries(LOADS)) {
  test(`${name} fails, and comes on a second try`, async (t) => {
    const { host, page, go } = await start(t);
    host.broken = load.file;
    await go(load.at);
    await load.ask?.(page);
    await assertRecovers(page, load, load.cause ?? /status 503/, () => (host.broken = undefined));
    assert.ok(page.url().endsWith(load.at));
  });
}

// Each waits ten seconds, so several wait together.
describe("a server that never answers", { concurrency: 3 }, () => {
  for (const [name, load] of Object.entries(LOADS)) {
    test(name, async (t) => {
      const { host, page, go } = await start(t);
      host.hold(load.file);
      await go(load.at);
      await load.ask?.(page);
      await page.getByRole("status").filter({ hasText: load.says ?? /Loading the engine/ }).waitFor();
      await assertRecovers(page, load, load.cause ?? /nothing for 10 seconds/, () => (host.delay = () => {}));
    });
  }

  test("a download of the wasm that stalls and goes on needs no second try", async (t) => {
    const { host, page, go } = await start(t);
    const release = host.hold(/app_bg/, "pauseHalfway");
    await go(JOB);
    assert.match(await page.getByRole("alert").innerText(), /nothing for 10 seconds/);
    release();
    await settled(page);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  test("a job that stops halfway", async (t) => {
    const { host, page, go } = await start(t);
    host.hold(/word-count/, "pauseHalfway");
    await go(JOB);
    await assertRecovers(page, LOADS["a job"], /nothing for 10 seconds/, () => (host.pauseHalfway = () => {}));
  });
});

test("one press brings back all that a lost connection has cost", async (t) => {
  const { host, page, go } = await start(t, PHONE);
  await go(JOB);
  await settled(page);
  host.down = true;
  await go("#/lesson/3");
  await page.getByRole("alert").waitFor();
  await assertAccessible(page, "a lesson that did not come");
  await assertRecovers(page, { named: /lessons\/3/ }, /cannot be reached/, () => (host.down = false));
  await page.getByRole("heading", { name: /^3 · / }).waitFor();
});

test("a job that does not come leaves the one on the stage working", async (t) => {
  const { host, page, go } = await start(t);
  await go(JOB);
  await settled(page);
  host.broken = /mean/;
  await go("#/open?src=jobs/mean.json");
  await page.getByRole("alert").waitFor();
  await press(page, "Next");
  const came = () => page.getByRole("heading", { name: /Mean/i }).waitFor();
  await assertRecovers(page, { named: /mean\.json/, came }, /503/, () => (host.broken = undefined));
});

test("a file that is dropped before the extras have come is opened when they do", async (t) => {
  const { host, page, go } = await start(t);
  const release = host.hold(/extras/);
  await go("#/lessons");
  await page.locator(".tile").first().waitFor();
  await page.evaluate(async () => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await (await fetch("lessons/3.json")).blob()], "mine.json"));
    dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  });
  release();
  await page.locator(".stage svg text").first().waitFor();
  assert.match(page.url(), /#\/lesson\?src=tab:/);
});

test("a file that hangs does not hold up the page that one goes to instead", async (t) => {
  const { host, page, go } = await start(t);
  host.hold(/word-count/);
  await go(JOB);
  await page.getByRole("status").filter({ hasText: /Loading jobs/ }).waitFor();
  await go("#/lesson/2");
  await settled(page);
  assert.equal(await page.locator(".working").or(page.getByRole("alert")).count(), 0);
});
