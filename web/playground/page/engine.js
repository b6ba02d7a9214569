// The page's side of the worker that renders.

/** The size of the module, which the build fills in: a server that compresses it tells only the packed size. */
/* global MODULE_BYTES */

/** @type {(progress: (done: number) => void) => Promise<WebAssembly.Module>} */
export async function fetchModule(progress) {
  const response = await fetch("playground_bg.wasm");
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status} for the renderer.`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      progress((bytes += chunk.length) / MODULE_BYTES);
      output.enqueue(chunk);
    },
  });
  // Not every host knows the type.
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

export class Engine {
  #worker = new Worker("worker.js", { type: "module" });
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #calls = 0;

  /** @param {(news: import("./types").News) => void} hear */
  constructor(hear) {
    this.#worker.onerror = () => hear({ kind: "crashed", message: "Its worker could not be started." });
    this.#worker.onmessage = ({ data }) => {
      if ("kind" in data) return hear(data);
      const call = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("error" in data) call?.reject(new Error(data.error));
      else call?.resolve(data.value);
    };
  }

  /**
   * Calls a method of `Playground` in `src/lib.rs`. Calls run in order. Canvases and bytes are given away.
   * @type {(method: string, ...values: unknown[]) => Promise<any>}
   */
  call(method, ...values) {
    const id = this.#calls++;
    const given = values.flatMap((value) => /** @type {Transferable[]} */ (
      value instanceof OffscreenCanvas ? [value] : value instanceof Uint8Array ? [value.buffer] : []
    ));
    this.#worker.postMessage({ id, method, values }, given);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Calls that are under way never end. */
  stop() {
    this.#worker.terminate();
  }
}
