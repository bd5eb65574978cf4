// Jobs with code, as a learner uses them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { assertAccessible } from "./access.js";
import { startHost } from "./host.js";
import { go, idle, jobNames, output, reload, write } from "./sandbox.js";
import { PHONE, ROOT, button, caption, choose, download, key, launch, newVisitor, openSite, press, settled, stepUntil, until } from "./site.js";

const ADDRESS = "#/open?src=jobs/python/word-count.json";
const EXAMPLE = JSON.parse(readFileSync(`${ROOT}www/jobs/python/word-count.json`));
const [MAPPER, REDUCER] = EXAMPLE.files.map(({ text }) => text);
const COUNTS = ["boats\t2", "come\t1", "comes\t1", "in\t2", "the\t4", "tide\t2", "turns\t1", "wait\t1"];
const site = await openSite();
after(site.close);

const sorted = async (page) => (await output(page)).trimEnd().split("\n").sort();
const text = (page, label) => page.getByRole("textbox", { name: label, exact: true });
const shown = (page, label) => text(page, label).evaluate((editor) => [...editor.children].map((line) => line.textContent).join("\n"));

async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const load = new DataTransfer();
    for (const [name, text] of Object.entries(files)) load.items.add(new File([text], name));
    return load;
  }, files);
  await page.dispatchEvent(".stage", "drop", { dataTransfer });
  await page.getByRole("button", { name: new RegExp(`${Object.keys(files)[0]}$`) }).waitFor();
  await settled(page);
}

test("a step lights the line of code and the input line, and the reducer's stream shows its keys", async () => {
  const page = await site.visit(ADDRESS);
  await stepUntil(page, /Map 0 prints/);
  assert.match(await page.locator(".cm-line.lit").innerText(), /print\(word, 1/);
  assert.match(await page.locator(".trace").innerText(), /map 0 read\s+the tide comes in\s+line 6 printed\s+the⇥1/i);
  await button(page, "in/a.txt").click();
  assert.equal(await page.locator(".cm-line.lit").innerText(), "the tide comes in");

  await stepUntil(page, /Only when it reads|Its stdin has ended/);
  assert.equal(await button(page, "reducer.py").getAttribute("aria-pressed"), "true");
  assert.match(await page.locator(".cm-line.lit").innerText(), /print\(current, total/);
  await assertAccessible(page, "code");
  await press(page, "Tasks");
  await assertAccessible(page, "tasks");
  const stdin = page.getByRole("list", { name: "stdin" });
  const keys = (await stdin.locator("li").allInnerTexts()).map((line) => line.split("⇥")[0]);
  const changes = await stdin.locator("li").evaluateAll((lines) => lines.map((line) => line.matches(".key-change")));
  assert.deepEqual(changes, keys.map((word, at) => at > 0 && word !== keys[at - 1]));
  assert.ok(changes.includes(true));
  assert.deepEqual(await sorted(page), COUNTS);
  assert.deepEqual(page.faults, []);
});

test("typed code waits for Run, and is kept, listed and shared", async () => {
  const page = await site.visit(ADDRESS);
  const edited = MAPPER.replace("print(word,", "print(word[0],");
  await write(page, "mapper.py", edited);
  await page.getByText("Edited since the last run").waitFor();
  assert.equal(await page.evaluate(() => performance.getEntriesByName("job").length), 1);
  await press(page, "Run");
  const letters = ["b\t2", "c\t2", "i\t2", "t\t7", "w\t1"];
  assert.deepEqual(await sorted(page), letters);

  await reload(page);
  assert.equal(await shown(page, "mapper.py"), edited);
  await press(page, "Share");
  const link = await page.locator(".copyable input").first().inputValue();
  assert.deepEqual(await sorted(await site.visit(link.slice(link.indexOf("#")))), letters);
  await page.keyboard.press("Escape");
  assert.deepEqual(await jobNames(page), [EXAMPLE.title]);
});

test("a setting on the stage edits the command, and no reducers is a job too", async () => {
  const page = await site.visit(ADDRESS);
  await choose(page, "Sort by", "-k1,1");
  assert.match(await shown(page, "Commands"), /keycomparator\.options=-k1,1/);
  await choose(page, "Reducers", "0");
  assert.match(await shown(page, "Commands"), /-numReduceTasks 0/);
  await stepUntil(page, /Without reducers nothing is sorted/);
  assert.match(await output(page), /^the\t1\ntide\t1\n/);
  assert.deepEqual(page.faults, []);
});

test("a command that is not understood is named, and an exception shows its two lines", async () => {
  const page = await site.visit(ADDRESS);
  await write(page, "Commands", `# a comment\nsqoop import\n${EXAMPLE.commands}`);
  await press(page, "Run");
  assert.match(await page.locator(".command-fault").innerText(), /line 2.*sqoop/);
  assert.equal(await page.locator(".command .cm-line.failed").innerText(), "sqoop import");

  await write(page, "Commands", EXAMPLE.commands);
  await write(page, "reducer.py", REDUCER.replace("int(count)", "int(word)"));
  await button(page, "mapper.py").click();
  await press(page, "Run");
  assert.match(await page.locator(".files .cm-line.failed").innerText(), /total \+= int\(word\)/);
  assert.match(await page.locator(".trace").innerText(), /reducer 0 read\s+\w+⇥1[^]*line 11 failed\s+ValueError/i);
  assert.match(await page.locator("main > .alert").innerText(), /subprocess failed with code 1/);
  await press(page, "Show why");
  await page.getByText(/reducer\.py/).last().waitFor();
});

test("Cancel stops an endless loop, and loses nothing", async () => {
  const page = await site.visit(ADDRESS);
  const endless = "#!/usr/bin/env python3\nwhile True: pass\n";
  await write(page, "mapper.py", endless);
  await button(page, "Run").click();
  await page.getByText("Running the mapper").waitFor();
  await press(page, "Cancel");
  assert.equal(await shown(page, "mapper.py"), endless);
  assert.deepEqual(await sorted(page), COUNTS);
  await press(page, "Run");
  assert.match(await page.locator("main > .alert").innerText(), /still running after 10 seconds, at line 2 of mapper\.py/);
});

test("dropped files make a job, and later ones join it", async () => {
  const page = await site.visit("#/open?src=jobs/bigrams.json");
  await dropFiles(page, { "my_mapper.py": MAPPER, "my_reducer.py": REDUCER, "a.txt": "b a b\n" });
  assert.match(await shown(page, "Commands"), /-mapper .python3 my_mapper\.py/);
  assert.deepEqual(await sorted(page), ["a\t1", "b\t2"]);
  await dropFiles(page, { "more.txt": "c a\n" });
  assert.deepEqual(await sorted(page), ["a\t2", "b\t2", "c\t1"]);

  await go(page, ADDRESS);
  await dropFiles(page, { "own.txt": "x x\n" });
  assert.deepEqual(await sorted(page), ["x\t2"]);
});

test("a file can be added, renamed and removed", async () => {
  const page = await site.visit(ADDRESS);
  const fromMenu = async (item, name) => {
    await button(page, "Files").click();
    await button(page, item).click();
    if (name) await page.getByRole("dialog").getByRole("textbox").fill(name).then(() => page.keyboard.press("Enter"));
  };
  await fromMenu("New file…", "c.txt");
  await write(page, "c.txt", "gulls\n");
  await fromMenu("Rename c.txt…", "in/c.txt");
  await button(page, "in/a.txt").click();
  await fromMenu("Remove in/a.txt");
  await press(page, "Run");
  assert.deepEqual(await sorted(page), ["boats\t1", "come\t1", "gulls\t1", "in\t1", "the\t2", "tide\t1", "turns\t1"]);
});

test("Next goes on into mrjob's second step, and Back returns", async () => {
  const page = await site.visit("#/open?src=jobs/python/mrjob.json");
  await stepUntil(page, /Map 0 prints/);
  assert.match(await page.locator(".cm-line.lit").innerText(), /yield word, 1/);
  await key(page, "End");
  assert.match(await caption(page), /Another job follows/);
  await press(page, "Next");
  assert.equal(await button(page, "Step 2").getAttribute("aria-pressed"), "true");
  await press(page, "Back");
  assert.match(await caption(page), /Another job follows/);
  await press(page, "Step 2");
  assert.equal(await output(page), '"the"\t4\n');
  assert.ok(await button(page, "Next").isDisabled());
});

test("Edit as Python gives a job with the same lines, whose export has its files and run.sh", async () => {
  const page = await site.visit("#/open?src=jobs/word-count.json");
  const lines = await sorted(page);
  await button(page, "Hadoop code").click();
  await button(page, "Edit as Python").click();
  await text(page, "mapper.py").waitFor();
  await settled(page);
  assert.deepEqual(await sorted(page), lines);

  const mapper = await shown(page, "mapper.py");
  await button(page, "Files").click();
  await button(page, "Export for a cluster").click();
  const zip = Object.entries(unzipSync(await download(page, () => button(page, "Download project").click())));
  const file = (name) => strFromU8(zip.find(([path]) => path.endsWith(name))[1]);
  assert.equal(file("mapper.py"), mapper);
  assert.match(file("run.sh"), /-mapper/);
});

test("a lesson's challenge is judged by running the learner's code, on unseen data too", async () => {
  const reducer = (text) => ({ files: [{ name: "reducer.py", text }] });
  const challenge = {
    say: "Write the reducer.",
    change: reducer("#!/usr/bin/env python3\n"),
    solution: reducer(REDUCER),
    match: "lines",
    unseen: [{ name: "on other words", change: { files: [{ name: "in/a.txt", text: "gulls gulls\n" }] } }],
  };
  site.extra.set("lessons/code.json", JSON.stringify({ version: 1, title: "Code", steps: [{ job: EXAMPLE, say: "Look.", at: "emit" }], challenge }));
  const page = await site.visit("#/lesson?src=lessons/code.json");
  assert.match(await page.locator(".cm-line.lit").innerText(), /print\(word, 1/);
  await press(page, "Next");
  await write(page, "reducer.py", `#!/usr/bin/env python3\nimport os\nif os.environ["mapreduce_task_partition"] == "0": print(${JSON.stringify(COUNTS.join("\n"))})\n`);
  await press(page, "Run");
  await page.getByText(/works on this data, but not on other words/).waitFor();
  const own = REDUCER.replaceAll("current", "last");
  await write(page, "reducer.py", own);
  await press(page, "Run");
  await page.getByText(/Solved/).first().waitFor();
  await reload(page);
  await button(page, "reducer.py").click();
  assert.equal(await shown(page, "reducer.py"), own);
});

test("on a phone the code covers the stage until it is run", async () => {
  const page = await site.visit(ADDRESS, PHONE);
  await button(page, "Code").click();
  await button(page, "Command").click();
  await write(page, "Commands", EXAMPLE.commands.replace("Tasks 2", "Tasks 3"));
  await assertAccessible(page, "the command on a phone");
  await press(page, "Run");
  await key(page, "End");
  assert.match(await caption(page), /3 part files/);
});

test("Python is fetched on first use only, can be retried, and then works offline", async (t) => {
  const [host, browser] = [await startHost(), await launch()];
  t.after(() => browser.close().then(host.close));
  const url = host.deploy("/site/");
  const page = await newVisitor(browser, url, { serviceWorkers: "allow" });
  await page.goto(`${url}#/lesson/2`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  assert.deepEqual(host.served.map(({ path }) => path).filter((path) => /release-\w+\/python\//.test(path)), []);

  host.down = true;
  await go(page, ADDRESS);
  await page.getByText(/Python: the server cannot be reached/).waitFor();
  host.down = false;
  let arrive;
  const late = new Promise((resolve) => (arrive = resolve));
  host.delay = (path) => path.endsWith("pyodide.asm.wasm") && late;
  await button(page, "Try again").click();
  await button(page, "Retry").click();
  await page.waitForFunction(() => /Downloading Python/.test(document.querySelector(".working")?.textContent) && document.querySelector(".working progress").value > 0);
  arrive();
  await settled(page);

  host.down = true;
  await reload(page);
  await idle(page);
  assert.equal(await shown(page, "mapper.py"), MAPPER);
  assert.deepEqual(await sorted(page), COUNTS);
});

test("Python that is still on its way when the offline copy is ready is kept too", async (t) => {
  const [host, browser] = [await startHost(), await launch()];
  t.after(() => browser.close().then(host.close));
  const url = host.deploy("/site/");
  const page = await newVisitor(browser, url, { serviceWorkers: "allow" });
  const [letWorkerCome, letPythonEnd] = [host.hold(/service-worker/), host.hold(/pyodide\.asm\.wasm/, "pauseHalfway")];
  const isRegistering = new Promise((asked) => {
    const hold = host.delay;
    host.delay = (path) => (/service-worker/.test(path) && asked(), hold(path));
  });
  await page.goto(`${url}#/lesson/2`);
  await isRegistering;
  await page.goto(url + ADDRESS);
  await page.locator(".working", { hasText: "Downloading Python" }).waitFor();
  letWorkerCome();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  letPythonEnd();
  await settled(page);
  const isKept = async () => !!(await caches.match(new URL("python/pyodide.asm.wasm", document.getElementById("app").dataset.bindings)));
  await until(() => page.evaluate(isKept), "Python is kept");

  host.down = true;
  await reload(page);
  await idle(page);
  assert.deepEqual(await sorted(page), COUNTS);
});
