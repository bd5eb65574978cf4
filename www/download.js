// Fetches a file for the page or for a worker. The message of a failure is its cause, in words for the user.

const STALL_SECONDS = 10;

/**
 * Gives up when nothing arrives for a while, so that a large file on a slow network still comes.
 * @param {string} url
 * @param {string} release The page's, which tells the service worker whose copy to use.
 * @param {number} largest The most bytes to take.
 * @returns {Promise<Blob | undefined>} Nothing for a file that is larger.
 */
export async function download(url, release = "", largest = Infinity) {
  const stop = new AbortController();
  let [watchdog, bytes] = [0, 0];
  function keepWaiting() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => stop.abort(), STALL_SECONDS * 1000);
  }
  /** @param {string} cause */
  const failAs = (cause) => () => {
    throw new Error(stop.signal.aborted ? `the server has sent nothing for ${STALL_SECONDS} seconds` : cause);
  };

  keepWaiting();
  try {
    // Whoever hosts the site may have edited the file since the browser cached it.
    const asked = fetch(url, { cache: "no-cache", headers: { "shufflescope-release": release }, signal: stop.signal });
    const response = await asked.catch(failAs("the server cannot be reached"));
    if (!response.ok) throw new Error(`the server answers with status ${response.status}`);
    if (Number(response.headers.get("content-length")) > largest) return;

    const counter = new TransformStream({
      transform(chunk, stream) {
        keepWaiting();
        stream.enqueue(chunk);
        if ((bytes += chunk.length) > largest) stream.terminate();
      },
    });
    const file = await new Response(response.body?.pipeThrough(counter)).blob().catch(failAs("the connection broke off"));
    return bytes > largest ? undefined : file;
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

/** @param {string} url Of a wasm file. */
export async function compile(url) {
  const file = /** @type {Blob} */ (await download(url));
  return WebAssembly.compile(await file.arrayBuffer()).catch(() => {
    throw new Error("its wasm file is damaged or incomplete");
  });
}
