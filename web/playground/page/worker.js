// Runs the renderer, so that a slow frame or a shader's compiling never holds up the editor.

import init, { Playground } from "./pkg/playground.js";

/** @type {Playground | undefined} */
let playground;
let isPaused = false;
let hasEnded = false;
/** The renderer does one thing at a time. @type {Promise<unknown>} */
let turn = Promise.resolve();

/** @type {(news: import("./types").News) => void} */
const tell = (news) => postMessage(news);

/** @type {(kind: "lost" | "crashed", message: string) => void} */
function end(kind, message) {
  if (!hasEnded) tell({ kind, message });
  hasEnded = true;
}

Object.assign(self, { reportPanic: (/** @type {string} */ message) => end("crashed", message) });
// A trap within a future, such as a stack overflow, rejects no call.
addEventListener("error", (event) => {
  event.preventDefault();
  end("crashed", event.message);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  end("crashed", String(event.reason));
});

/** @type {(work: () => unknown) => Promise<unknown>} */
function inTurn(work) {
  const result = turn.then(() => (hasEnded ? new Promise(() => {}) : work()));
  turn = result.catch((error) => {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) end("crashed", error.message);
    else if (playground?.is_lost()) end("lost", error.message);
  });
  return result;
}

/** @type {(renderer: Playground) => Promise<void>} */
async function drawFrames(renderer) {
  for (let last = performance.now(); !hasEnded; ) {
    await new Promise(requestAnimationFrame);
    await inTurn(async () => {
      const seconds = (performance.now() - last) / 1000;
      last = performance.now();
      const figures = await renderer.frame(seconds, isPaused);
      tell(figures ? { kind: "frame", figures: JSON.parse(figures), seconds } : { kind: "rest" });
    }).catch((error) => end(renderer.is_lost() ? "lost" : "crashed", error.message));
  }
}

/** @type {(method: string, values: any[]) => Promise<unknown>} */
async function perform(method, values) {
  if (method === "open") {
    await init({ module_or_path: values[0] });
    playground = await Playground.open(values[1], values[2]);
    return void drawFrames(playground);
  }
  if (method === "pause") return void (isPaused = values[0]);
  if (method === "show") values.push((/** @type {number} */ done) => tell({ kind: "progress", done }));
  return /** @type {any} */ (playground)[method](...values);
}

addEventListener("message", ({ data: { id, method, values } }) => {
  inTurn(() => perform(method, values)).then(
    (value) => postMessage({ id, value }),
    (error) => postMessage({ id, error: error.message }),
  );
});
