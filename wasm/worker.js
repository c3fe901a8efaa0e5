// Runs the engine off the page's thread: a message is a request, and each answer is a message.

/** @typedef {{memory: WebAssembly.Memory, reserve: (length: number) => number, answer: () => void}} Engine */

/** @type {Engine} */
let engine;

/** @param {WebAssembly.Module} module */
async function instantiate(module) {
  const host = {
    milliseconds: () => performance.now(),
    /** @type {(start: number, length: number) => void} */
    send: (start, length) =>
      postMessage(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start, length))),
  };
  engine = /** @type {Engine} */ ((await WebAssembly.instantiate(module, { host })).exports);
}

let ready = Promise.resolve();

// The first message is the compiled engine.
onmessage = (/** @type {MessageEvent<WebAssembly.Module | string>} */ { data }) => {
  if (typeof data !== "string") {
    ready = instantiate(data);
    return;
  }
  const answer = () => {
    const request = new TextEncoder().encode(data);
    const start = engine.reserve(request.length);
    new Uint8Array(engine.memory.buffer, start).set(request);
    engine.answer();
  };
  ready.then(answer).catch(reportError);
};
