// The notice over the picture, the tabs, and the lists of stages, settings and problems.

import { byId, make, messageOf } from "./dom.js";

/** @typedef {import("./types").Problem} Problem */

/**
 * With `action` it is a failure, and otherwise progress: `done` is from 0 to 1, if that is known.
 * @type {(title: string, options?: {text?: string, done?: number, action?: [string, () => void] | null}) => void}
 */
export function showNotice(title, { text = "", done, action } = {}) {
  const notice = byId("notice", HTMLElement);
  const [heading, paragraph, progress, button] = /** @type {HTMLElement[]} */ ([...notice.children]);
  [heading.textContent, paragraph.textContent, button.textContent] = [title, text, action?.[0] ?? ""];
  [notice.hidden, progress.hidden, button.hidden] = [false, action !== undefined, !action];
  notice.classList.toggle("failed", action !== undefined);
  if (done === undefined) progress.removeAttribute("value");
  else progress.setAttribute("value", String(done));
  button.onclick = action?.[1] ?? null;
  if (action) button.focus();
}

export function hideNotice() {
  byId("notice", HTMLElement).hidden = true;
}

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);

/** @type {(index: number) => void} */
export function showTab(index) {
  tabs.forEach((tab, at) => {
    [tab.ariaSelected, tab.tabIndex] = [String(at === index), at === index ? 0 : -1];
    byId(tab.getAttribute("aria-controls") ?? "", HTMLElement).hidden = at !== index;
  });
}

tabs.forEach((tab, index) => {
  tab.onclick = () => showTab(index);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    showTab((index + step) % tabs.length);
    tabs[(index + step) % tabs.length].focus();
  };
});

/** @type {(stages: import("./types").Description["stages"], change: (id: string, on: boolean) => void) => void} */
export function showStages(stages, change) {
  const rows = [...new Map(stages.map(({ id, on }) => [id, on]))].map(([id, checked]) => {
    const box = make("input", { type: "checkbox", checked, onchange: () => change(id, box.checked) });
    return make("label", {}, box, id);
  });
  byId("stages", HTMLElement).replaceChildren(...rows);
}

/** @type {(settings: import("./types").Setting[], change: (key: string, value: string) => Promise<void>) => void} */
export function showSettings(settings, change) {
  const [list, search, focused] = [byId("setting-list", HTMLElement), byId("search", HTMLInputElement), document.activeElement?.id];
  const rows = settings.toSorted((a, b) => a.key.localeCompare(b.key)).map(({ key, value, about, choices, accepts }) => {
    const [id, options] = [`setting-${key}`, choices.map((choice) => new Option(choice, choice, false, choice === value))];
    const isList = accepts === choices.join(", ");
    const field = isList ? make("select", { id }, ...options) : make("input", { id, type: "text", value, spellcheck: false });
    field.oninput = () => field.setCustomValidity("");
    field.onchange = () => change(key, field.value).catch((error) => {
      field.setCustomValidity(messageOf(error));
      field.reportValidity();
    });
    const note = make("small", {}, isList ? about : `${about} It takes ${accepts}.`);
    return make("label", { className: "setting" }, make("code", {}, key), field, note);
  });
  search.oninput = () => {
    for (const row of rows) row.hidden = !row.textContent?.toLowerCase().includes(search.value.trim().toLowerCase());
  };
  list.replaceChildren(...rows);
  search.dispatchEvent(new Event("input"));
  if (focused?.startsWith("setting-")) document.getElementById(focused)?.focus();
}

/**
 * `reveal` gives a function that shows a problem's place, if the editor can.
 * @type {(problems: Problem[], note: string, reveal: (problem: Problem) => (() => void) | undefined) => void}
 */
export function showProblems(problems, note, reveal) {
  const rows = problems.map((problem) => {
    const { is_error, file, line, message, help } = problem;
    const text = `${file ? `${file}${line ? `:${line}` : ""}: ` : ""}${message}${help ? `\n${help}` : ""}`;
    const onclick = reveal(problem) ?? null;
    return make(onclick ? "button" : "div", { className: is_error ? "error" : "warning", onclick }, text);
  });
  byId("problems", HTMLElement).replaceChildren(...rows, ...(note ? [make("p", {}, note)] : []));
}
