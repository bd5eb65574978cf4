// Starts the page. Until it runs, a cover shows the progress and, on a first visit, the first
// picture; or says why it cannot start. This is a classic script, because a browser runs no module
// from a file:// address and so could not even explain that.
(() => {
  /** A packed page names its release in this script's address. What trunk alone builds has none. */
  const RELEASE = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src).search.slice(1);
  const CODE = new URL(RELEASE ? `release-${RELEASE}/` : ".", location.href);
  /** Filled in by scripts/pack.sh. A server that compresses does not tell this size. */
  const WASM_BYTES = 0;
  const STALL_SECONDS = 10;
  /** The addresses that open lesson 1. */
  const OPENING = /^(#\/?(lesson\/1)?)?$/;
  const PROGRESS_KEY = "shufflescope.progress";
  const CONTROLS = "button, a, .stage";

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {number} milliseconds */
  const pause = (milliseconds) => new Promise((over) => setTimeout(over, milliseconds));
  /** The cache may hold an older file, or the half that was there during an upload. @param {string} file */
  const fetchFresh = (file) => fetch(file, { cache: "no-cache", headers: { "shufflescope-release": RELEASE } });

  // First, because a cached page of an earlier release may lack the elements below.
  reloadIfReplaced();

  const [app, cover, progress, failure] = ["app", "cover", "progress", "failure"].map(byId);
  const splash = /** @type {HTMLElement} */ (cover.firstElementChild);
  /** Clicks and keys on the first picture, which the page has yet to get. @type {(MouseEvent | KeyboardEvent)[]} */
  const presses = [];

  async function reloadIfReplaced() {
    // The browser may have taken this page from its cache unasked. After a reload it has not.
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (!RELEASE || arrival?.type === "reload" || location.protocol === "file:") return;
    const page = await fetchFresh(location.pathname).then((response) => response.text(), () => "");
    if (page.includes("boot.js?") && !page.includes(RELEASE)) location.reload();
  }

  /** @param {string} message */
  function fail(message) {
    failure.children[0].textContent = message;
    document.body.append(failure);
  }

  /** Resolves once the page has an element that matches. @param {string} selector */
  function pageShows(selector) {
    return new Promise((shown) => {
      const look = () => app.querySelector(selector) && (observer.disconnect(), shown(undefined));
      const observer = new MutationObserver(look);
      observer.observe(app, { subtree: true, childList: true, attributes: true });
      look();
    });
  }

  // The engine

  /** Puts words for the user in the place of a browser's own. @param {string} cause */
  const failAs = (cause) => () => {
    throw new Error(cause);
  };

  /** Downloads the wasm and moves the bar. Compiling as it streams would need the server to know its media type. @param {() => void} onData */
  async function downloadWasm(onData) {
    const response = await fetchFresh(`${CODE}app_bg.wasm`).catch(failAs("the server cannot be reached"));
    if (!response.ok) throw new Error(`the server answers with status ${response.status} for app_bg.wasm`);
    let bytes = 0;
    const counter = new TransformStream({
      transform(chunk, stream) {
        bytes += chunk.length;
        if (WASM_BYTES) /** @type {HTMLProgressElement} */ (progress.children[1]).value = bytes / WASM_BYTES;
        onData();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(failAs("the connection broke off"));
  }

  async function startEngine() {
    const bindings = `${CODE}app.js`;
    const stalled = `The engine is not loading: the server has sent nothing for ${STALL_SECONDS} seconds.`;
    let watchdog = 0;
    // A stalled download is left running, and takes its message back if it goes on.
    const disarm = () => (clearTimeout(watchdog), failure.remove());
    const arm = () => (disarm(), (watchdog = setTimeout(fail, STALL_SECONDS * 1000, stalled)));
    let downloading = true;
    arm();
    const [glue, wasm] = await Promise.all([
      import(bindings).catch(failAs("its script app.js did not arrive")),
      downloadWasm(() => downloading && arm()),
      parent !== window && import(`${CODE}embed.js`).catch(failAs("its script embed.js did not arrive")),
    ]).finally(() => {
      downloading = false;
      disarm();
    });
    const module = await WebAssembly.compile(wasm).catch(failAs("app_bg.wasm is damaged or incomplete, or this browser is too old for it"));
    // The page finds its workers beside the bindings, and tells the service worker its release.
    Object.assign(app.dataset, { bindings, release: RELEASE });
    await glue.default({ module_or_path: module });
  }

  // The first picture, which src/app/ui/first_picture.rs has drawn

  function hasProgress() {
    try {
      return localStorage.getItem(PROGRESS_KEY) !== null;
    } catch {
      return false;
    }
  }

  /** Whether the server still has the files that the picture was drawn from. */
  async function isUpToDate() {
    const { content } = /** @type {HTMLTemplateElement} */ (byId("first-picture-sources"));
    const sources = Object.entries(JSON.parse(content.textContent ?? ""));
    const same = sources.map(async ([file, text]) => (await (await fetchFresh(file)).text()) === text);
    return (await Promise.all(same)).every(Boolean);
  }

  /** The drawing that was laid out for the size nearest to the stage's. @param {Element} stage @param {Element[]} drawings */
  function bestFit(stage, drawings) {
    const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    /** @param {Element} drawing */
    const misfit = (drawing) => {
      const { width, height } = /** @type {SVGSVGElement} */ (drawing).viewBox.baseVal;
      return Math.hypot(Math.log((width * zoom) / stage.clientWidth), Math.log((height * zoom) / stage.clientHeight));
    };
    return drawings.reduce((best, drawing) => (misfit(drawing) < misfit(best) ? drawing : best));
  }

  async function showFirstPicture() {
    const theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const picture = /** @type {HTMLTemplateElement | null} */ (document.getElementById(`first-picture-${theme}`));
    const isWanted = () => OPENING.test(location.hash) && !hasProgress();
    if (!picture || !isWanted() || !(await isUpToDate()) || !isWanted() || !cover.isConnected) return;

    const [page, drawings] = /** @type {DocumentFragment} */ (picture.content.cloneNode(true)).children;
    cover.replaceChildren(...page.children);
    cover.querySelector("main")?.setAttribute("aria-busy", "true");
    // The bar stands where the scrubber will.
    const place = Object.assign(document.createElement("div"), { className: "scrubber" });
    place.append(progress);
    cover.querySelector(".scrubber")?.replaceWith(place);
    const stage = /** @type {Element} */ (cover.querySelector(".stage"));
    new ResizeObserver(() => stage.replaceChildren(bestFit(stage, [...drawings.children]).cloneNode(true))).observe(stage);
  }

  const showsPicture = () => cover.isConnected && !splash.isConnected;

  /** The visitor has gone elsewhere, so the picture and the presses on it no longer apply. */
  function dropFirstPicture() {
    if (!showsPicture() || OPENING.test(location.hash)) return;
    presses.length = 0;
    progress.children[0].textContent = "Loading the engine…";
    splash.append(progress);
    cover.replaceChildren(splash);
  }

  /** @param {MouseEvent | KeyboardEvent} event */
  function keepPress(event) {
    const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
    if (!showsPicture() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event instanceof KeyboardEvent) {
      // These keys press the focused control, which makes a click.
      if (control && [" ", "Enter"].includes(event.key)) return;
      if (!/^(.|Arrow(Left|Right)|Page(Up|Down)|Home|End|Escape)$/.test(event.key)) return;
    } else if (!cover.contains(control) || control?.matches("a:not(.defined)")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    presses.push(event);
    progress.children[0].textContent = "Loading the engine, and then going on…";
  }

  /** The page's own copy of a control of the first picture. @param {EventTarget | null} target */
  function counterpart(target) {
    /** @param {Element | null | undefined} control */
    const nameOf = (control) => control?.getAttribute("aria-label") ?? control?.textContent;
    const name = nameOf(target instanceof Element ? target.closest(CONTROLS) : null);
    return /** @type {HTMLElement[]} */ ([...app.querySelectorAll(CONTROLS)]).find((control) => nameOf(control) === name);
  }

  /** Takes the cover off, and gives the page the focus and the presses that were meant for it. */
  async function handOver() {
    if (showsPicture()) await pageShows('.stage svg, [role="alert"], main:not(:has(.stage))');
    const focused = counterpart(document.activeElement);
    cover.remove();
    focused?.focus();
    for (const press of presses) {
      await pageShows('main[aria-busy="false"]');
      if (press instanceof KeyboardEvent) dispatchEvent(new KeyboardEvent(press.type, press));
      else counterpart(press.target)?.dispatchEvent(new MouseEvent(press.type, press));
      await pause(0);
    }
  }

  // Offline

  /** Stores the site, once the first view and the extras have had the network to themselves. */
  async function keepOffline() {
    do await pause(500);
    while (app.querySelector('[aria-busy="true"]') || !performance.getEntriesByName(`${CODE}extras.wasm`).length);
    // The service worker was not there to see which of the host's own files, and of Python's, this visit opened.
    // A download that is still under way when it takes over is listed only when it ends.
    const missed = new PerformanceObserver((list) => {
      const entries = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
      for (const file of new Set(entries.filter(({ startTime }) => startTime < takenOver).map(({ name }) => name))) {
        if (file.endsWith(".json")) fetchFresh(file).catch(() => {});
        if (file.includes("/python/") && file.includes(RELEASE)) fetch(file).then((response) => response.blob()).catch(() => {});
      }
    });
    let takenOver = 0;
    navigator.serviceWorker.oncontrollerchange = () => {
      takenOver = performance.now();
      missed.observe({ type: "resource", buffered: true });
    };
    await navigator.serviceWorker.register("service-worker.js");
  }

  async function boot() {
    addEventListener("hashchange", dropFirstPicture);
    addEventListener("click", keepPress, { capture: true });
    addEventListener("keydown", keepPress, { capture: true });
    // Without the picture the splash stays, and the page itself reports a lesson that it cannot fetch.
    showFirstPicture().catch(() => {});
    await startEngine();
    await handOver();
    // Plain http and some private windows have no service worker, and the page then needs the network.
    if (RELEASE) keepOffline().catch(() => {});
  }

  failure.remove();
  if (location.protocol === "file:") {
    fail(
      "A browser will not run this page straight from a folder. Serve the folder instead: " +
        "run “python3 -m http.server” in it, then open http://localhost:8000/.",
    );
  } else if (typeof WebAssembly !== "object") {
    fail("This browser has no WebAssembly, or has it switched off. shufflescope needs it to run its engine.");
  } else {
    addEventListener("error", (event) => {
      if (event.error instanceof WebAssembly.RuntimeError) fail("The page has stopped working, and has to be loaded again.");
    });
    boot().catch((error) => {
      progress.remove();
      fail(`The engine could not be loaded: ${error.message}.`);
    });
  }
})();
