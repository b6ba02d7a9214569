// The files that make the frame: which is open, what has been edited, and what the renderer said of that.

import { byId, make } from "./dom.js";
import { Editor } from "./editor.js";
import { showProblems, showTab } from "./panels.js";
import { Stored } from "./storage.js";

/** @typedef {import("./types").Problem} Problem */

/** Milliseconds after the last key until an edit is tried. */
const PAUSE = 200;

export class Look {
  edits = new Stored("edit");
  #editor = new Editor(byId("editor", HTMLElement), (path, text) => this.#change(path, text));
  #chooser = byId("file", HTMLSelectElement);
  /** @type {Map<string, string>} */
  #originals = new Map();
  /** @type {string[]} */
  #starters = [];
  /** @type {Problem[]} */
  #ofEdits = [];
  /** @type {Problem[]} */
  #ofScene = [];
  #apply;
  #timer = 0;

  /** @param {() => void} apply Hands the edits to the renderer. */
  constructor(apply) {
    this.#apply = apply;
    this.#chooser.onchange = () => this.#open(this.#chooser.value);
    byId("reset", HTMLButtonElement).onclick = () => this.#reset([this.#editor.path]);
    byId("reset-all", HTMLButtonElement).onclick = () => {
      if (confirm(`Undo your edits to ${[...this.edits.values.keys()].join(", ")}?`)) this.#reset([...this.edits.values.keys()]);
    };
  }

  /**
   * Offers a pipeline's files, and opens its own if the pipeline is new.
   * @type {(originals: import("./types").Originals, pipeline: string) => void}
   */
  offer({ texts, starters }, pipeline) {
    const keepsFile = this.#starters[0] === starters[pipeline][0] && Object.hasOwn(texts, this.#editor.path);
    [this.#originals, this.#starters] = [new Map(Object.entries(texts)), starters[pipeline]];
    this.#open(keepsFile ? this.#editor.path : this.#starters[0]);
  }

  /** The pipeline's files and all edited ones, as they now read. @type {() => [string, string][]} */
  texts() {
    return [...new Set([...this.#starters, ...this.edits.values.keys()])].map((path) => [path, this.#text(path)]);
  }

  /** @type {(problems: Problem[]) => void} */
  setEditProblems(problems) {
    this.#ofEdits = problems;
    this.#showProblems();
  }

  /** @type {(problems: Problem[], replaces?: boolean) => void} */
  addSceneProblems(problems, replaces = false) {
    this.#ofScene = [...(replaces ? [] : this.#ofScene), ...problems];
    if (replaces || problems.length) this.#showProblems();
  }

  #showProblems() {
    const problems = [...this.#ofEdits, ...this.#ofScene];
    const notes = [
      this.#ofEdits.some(({ is_error }) => is_error) ? "The picture is drawn with the last files that worked." : "",
      this.edits.isVolatile ? "This browser will not keep your edits. Download them before you leave." : "",
    ];
    this.#editor.mark(problems);
    showProblems(problems, notes.join(" ").trim(), ({ file, line, column }) => {
      if (file === null || !this.#originals.has(file)) return undefined;
      return () => {
        showTab(0);
        this.#open(file);
        this.#editor.goTo(line, column);
      };
    });
  }

  /** @type {(path: string) => string} */
  #text(path) {
    return this.edits.values.get(path) ?? this.#originals.get(path) ?? "";
  }

  /** @type {(path: string) => void} */
  #open(path) {
    this.#editor.open(path, this.#text(path));
    this.#list();
  }

  #list() {
    const own = this.texts().map(([path]) => path);
    const others = [...this.#originals.keys()].filter((path) => !own.includes(path) && path.includes("/")).sort();
    const option = (/** @type {string} */ path) => new Option(this.edits.values.has(path) ? `${path} (edited)` : path, path);
    this.#chooser.replaceChildren(
      make("optgroup", { label: "This pipeline, and your edits" }, ...own.map(option)),
      make("optgroup", { label: "Other built-in files" }, ...others.map(option)),
    );
    this.#chooser.value = this.#editor.path;
    byId("reset", HTMLButtonElement).disabled = !this.edits.values.has(this.#editor.path);
    byId("reset-all", HTMLButtonElement).disabled = this.edits.values.size === 0;
  }

  /** @type {(path: string, text: string) => void} */
  #change(path, text) {
    const wasEdited = this.edits.values.has(path);
    if (text === this.#originals.get(path)) this.edits.delete(path);
    else this.edits.set(path, text);
    if (wasEdited !== this.edits.values.has(path)) this.#list();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(this.#apply, PAUSE);
  }

  /** @type {(paths: string[]) => void} */
  #reset(paths) {
    for (const path of paths) this.edits.delete(path);
    this.#open(this.#originals.has(this.#editor.path) ? this.#editor.path : this.#starters[0]);
    this.#apply();
  }
}
