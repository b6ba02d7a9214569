// What outlasts a reload. Each edit and setting has a key of its own, so that two tabs do not undo each other's.

export class Stored {
  #prefix;
  /** @type {Map<string, string>} */
  values = new Map();
  /** Whether the browser has refused to keep something. */
  isVolatile = false;

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `stagelight/1/${kind}/`;
    this.#attempt(() => {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(this.#prefix)) this.values.set(key.slice(this.#prefix.length), value);
      }
    });
  }

  /** @type {(key: string, value: string) => void} */
  set(key, value) {
    this.values.set(key, value);
    this.#attempt(() => localStorage.setItem(this.#prefix + key, value));
  }

  /** @type {(key: string) => void} */
  delete(key) {
    this.values.delete(key);
    this.#attempt(() => localStorage.removeItem(this.#prefix + key));
  }

  clear() {
    for (const key of [...this.values.keys()]) this.delete(key);
  }

  /** @type {(work: () => void) => void} */
  #attempt(work) {
    try {
      work();
    } catch {
      // Storage is full, or switched off.
      this.isVolatile = true;
    }
  }
}
