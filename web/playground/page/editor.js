// The editor: one state for each file, so that each keeps its cursor and its undo history.

import { xml } from "@codemirror/lang-xml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

/** @typedef {import("./types").Problem} Problem */

/** @type {(list: string) => Record<string, boolean>} */
const words = (list) => Object.fromEntries(list.split(" ").map((word) => [word, true]));

const wgsl = StreamLanguage.define(
  clike({
    name: "wgsl",
    keywords: words("alias as break case const continue continuing default discard else fn for if import let loop override return struct switch var while"),
    types: (/** @type {string} */ word) => /^(bool|[fiu]32|f16|array|ptr|atomic|vec[234][fiuh]?|mat[234]x[234][fh]?|sampler\w*|texture_\w+)$/.test(word),
    atoms: words("true false"),
    indentStatements: false,
    hooks: { "@": (/** @type {import("@codemirror/language").StringStream} */ stream) => (stream.eatWhile(/\w/), "meta") },
  }),
);

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.atom], color: "var(--keyword)" },
  { tag: [tags.tagName, tags.typeName], color: "var(--name)" },
  { tag: [tags.attributeName, tags.meta], color: "var(--attribute)" },
  { tag: [tags.string, tags.attributeValue, tags.number], color: "var(--string)" },
  { tag: [tags.comment, tags.processingInstruction], color: "var(--comment)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-gutters": { color: "var(--faint)", backgroundColor: "var(--card)", borderColor: "var(--line)" },
  ".cm-panels, .cm-tooltip": { color: "var(--text)", backgroundColor: "var(--page)", borderColor: "var(--line)" },
  ".cm-button, .cm-textfield": { color: "inherit", background: "var(--card)" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "#8881" },
  "&.cm-editor .cm-scroller .cm-selectionLayer .cm-selectionBackground": { background: "#58a6ff55" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-wash)" },
});

export class Editor {
  #view;
  #changed;
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  /** @type {Problem[]} */
  #problems = [];
  path = "";

  /**
   * @param {HTMLElement} parent
   * @param {(path: string, text: string) => void} changed
   */
  constructor(parent, changed) {
    this.#view = new EditorView({ parent, extensions: EditorView.editable.of(false) });
    this.#changed = changed;
  }

  /**
   * Shows a file with this text. Undo brings back any other that it had.
   * @type {(path: string, text: string) => void}
   */
  open(path, text) {
    if (path !== this.path) {
      this.#states.set(this.path, this.#view.state);
      this.path = path;
      this.#view.setState(this.#states.get(path) ?? this.#newState(path, text));
    }
    const { doc } = this.#view.state;
    if (doc.toString() !== text) this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    this.mark(this.#problems);
  }

  /** @type {(problems: Problem[]) => void} */
  mark(problems) {
    this.#problems = problems;
    const marks = problems.filter(({ file }) => file === this.path).map(({ is_error, message, help, line }) => {
      const { from, to, text } = this.#line(line);
      const severity = /** @type {"error" | "warning"} */ (is_error ? "error" : "warning");
      return { from: from + Math.max(text.search(/\S/), 0), to, severity, message: help ? `${message}\n${help}` : message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** @type {(line: number, column: number) => void} */
  goTo(line, column) {
    const { from, to } = this.#line(line);
    this.#view.dispatch({ selection: { anchor: Math.min(from + Math.max(column - 1, 0), to) }, scrollIntoView: true });
    this.#view.focus();
  }

  /** @param {number} number */
  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }

  /** @type {(path: string, doc: string) => EditorState} */
  #newState(path, doc) {
    const extensions = [
      basicSetup,
      path.endsWith(".xml") ? xml() : wgsl,
      lintGutter(),
      theme,
      syntaxHighlighting(colors),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#changed(path, state.doc.toString())),
    ];
    return EditorState.create({ doc, extensions });
  }
}
