// Answers from the engine in WebAssembly. One worker searches and another reads records, so a step
// through the game never waits for a search.

const SEARCHES = ["analyze", "solve", "move", "review", "swap-map"];
// A busy worker hears nothing, so these are stopped by ending it. The page asks for the others in short slices.
const LONG_SEARCHES = ["review", "swap-map"];
// A module of one function that uses relaxed SIMD.
const RELAXED_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 0, 253, 15, 65, 0,
  253, 15, 253, 128, 2, 11,
];

async function compileEngine() {
  const kind = WebAssembly.validate(new Uint8Array(RELAXED_PROBE)) ? "relaxed" : "plain";
  const response = await fetch(`hein-${kind}.wasm`);
  if (!response.ok) throw new Error(`The engine did not load: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** One worker, which takes questions in turn. @param {Promise<WebAssembly.Module>} engine @returns {Source["send"]} */
function workerLane(engine) {
  /** @type {Worker | null} */
  let worker = null;
  let queue = Promise.resolve();

  /** @type {Source["send"]} */
  async function run(question, take, signal) {
    const module = await engine;
    signal?.throwIfAborted();
    if (!worker) (worker = new Worker("worker.js", { type: "module" })).postMessage(module);
    const own = worker;
    await new Promise((resolve, reject) => {
      /** @param {unknown} cause */
      const end = (cause) => {
        own.terminate();
        worker = null;
        reject(cause);
      };
      const abort = () => end(signal?.reason);
      if (LONG_SEARCHES.includes(question.do)) signal?.addEventListener("abort", abort);
      own.onerror = (event) => end(new Error(`The engine failed: ${event.message ?? "it did not start"}`));
      own.onmessage = ({ data }) => {
        const answer = /** @type {Answer} */ (JSON.parse(data));
        take(answer);
        if (answer.done) resolve(signal?.removeEventListener("abort", abort));
      };
      own.postMessage(JSON.stringify(question));
    });
  }

  return (question, take, signal) => {
    const turn = queue.then(() => run(question, take, signal));
    queue = turn.catch(() => undefined);
    return turn;
  };
}

/** @returns {Source} */
export function workerSource() {
  const engine = compileEngine();
  const [searching, reading] = [workerLane(engine), workerLane(engine)];
  return {
    start: async () => ({ record: null, has_book: false }),
    send: (question, take, signal) =>
      (SEARCHES.includes(question.do) ? searching : reading)(question, take, signal),
  };
}
