// Builds the report from its data. Names come from users' files, so they only ever become text nodes.

/**
 * @typedef {{draw_calls: number, triangles: number, pixels: ?number, cpu_ms: number, gpu_ms: ?number}} Cost
 * @typedef {Cost & {id: string, file: string, line: number, xml: string, state: "ran" | "idle" | "off"}} Stage
 * @typedef {{resource: number, name: string, load: string | object, store: string, resolve: ?string}} Attachment
 * @typedef {{kind: string, passes: number[], colors: Attachment[], depth: ?Attachment}} GpuPass
 * @typedef {{name: string, status: string, gpu_pass: ?number, reads: number[], writes: number[]}} PlannedPass
 * @typedef {{name: string, imported: boolean, format: ?string, bytes: number, lifetime: ?number[]}} Resource
 * @typedef {{culled: number, declared: number, transient_bytes: number, transient_bytes_unshared: number}} Counts
 * @typedef {{view: number[], report: Counts, passes: PlannedPass[], gpu_passes: GpuPass[], resources: Resource[],
 *   slots: {resources: number[], bytes: number}[]}} Plan
 * @typedef {{index: number, name: string, path: string, position: ?number[], mesh: string, material: number,
 *   fate: string}} SceneObject
 * @typedef {{adapter: string, pipeline: string, quality: string, preset_settings: string[], is_first_frame: boolean,
 *   settings: Record<string, string>, total: Cost, plan: Plan, counters: Record<string, ?number>, stages: Stage[],
 *   passes: (Cost & {stage: number, note: ?string})[], explanations: {resource: number, topic: string, about: string}[],
 *   objects: SceneObject[], advice: {message: string}[], materials: {name: string, shader: string, class: string}[],
 *   problems: string[]}} Figures
 * @typedef {{name: string, caption: string, image: number, alpha: ?number, about?: string}} Texture
 * @typedef {{before: ?number, after: ?number, changed: ?number[], alone: ?number, wireframe: ?number,
 *   reads: Texture[], writes: Texture[]}} StageImages
 * @typedef {Node | string | null} Child
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{figures: Figures, gallery: {images: string[], stages: StageImages[]}}} */
const { figures, gallery } = JSON.parse(byId("data").textContent ?? "");
const { plan } = figures;

const ROWS_AT_ONCE = 200;
const LANE_WIDTH = 13;
/** @type {Record<string, string[]>} */
const FATES = {
  drawn: ["Drawn", ""],
  occluded: ["Occluded", "nearer surfaces cover it"],
  "outside-frustum": ["Outside the frustum", "the camera does not face it, or it is past the far plane"],
  hidden: ["Hidden", "its node or an ancestor is"],
  "other-layer": ["On another layer", "it shares none with the camera"],
  "out-of-range": ["Out of range", "it is not drawn at this distance"],
  "filtered-by-class": ["Filtered by class", "no command selects its material's class"],
  "no-context": ["No such context", "its shader has none that the pipeline asks for"],
  "failed-to-load": ["Failed to load", "see the problems under Advice"],
  empty: ["Empty", "its mesh has no vertices"],
};

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => HTMLElement} */
function make(tag, attributes, ...children) {
  const space = ["svg", "line", "circle", "title"].includes(tag) ? "2000/svg" : "1999/xhtml";
  const element = /** @type {HTMLElement} */ (document.createElementNS(`http://www.w3.org/${space}`, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null));
  return element;
}

/** @type {(text: string) => HTMLElement} */
const note = (text) => make("p", { class: "note" }, text);
/** @type {(value: ?number | undefined) => ?string} */
const count = (value) => (value && value >= 1e7 ? `${(value / 1e6).toFixed(1)} M` : (value?.toLocaleString("en") ?? null));
/** @type {(value: ?number) => ?string} */
const time = (value) => (value === null ? null : `${value.toFixed(value < 10 ? 2 : 1)} ms`);
/** @type {(bytes: number) => string} */
const size = (bytes) => (bytes < 1e5 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
/** @type {(resource: number) => string} */
const color = (resource) => `hsl(${(resource * 137.5) % 360} 62% 62%)`;

/** @type {(entries: [string, ?string][]) => HTMLElement[]} */
function tiles(entries) {
  return entries.map(([name, value]) => {
    const shown = value === null ? make("dd", { class: "note" }, "This device cannot measure it") : make("dd", {}, value);
    return make("div", {}, make("dt", {}, name), shown);
  });
}

/** @type {(cost: Cost) => [string, ?string][]} */
const costs = (cost) => [
  ["Draw calls", count(cost.draw_calls)],
  ["Triangles", count(cost.triangles)],
  ["Pixels shaded", count(cost.pixels)],
  ["CPU", time(cost.cpu_ms)],
  ["GPU", time(cost.gpu_ms)],
];

/**
 * Fills a group with buttons of which one is pressed, and returns a function that presses one.
 * @type {(group: HTMLElement, labels: Child[][], choose: (index: number) => void) => (index: number) => void}
 */
function choices(group, labels, choose) {
  const buttons = labels.map((label, index) => make("button", { "aria-pressed": String(index === 0) }, ...label));
  /** @type {(chosen: number) => void} */
  const press = (chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(index === chosen)));
    choose(chosen);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => press(index)));
  group.append(...buttons);
  return press;
}

/**
 * Shows a picture at least twice as large as the page does, and never smaller than its own pixels.
 * @type {(image: HTMLImageElement) => void}
 */
function zoom(image) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("zoom"));
  const shown = Math.min(image.clientWidth / image.naturalWidth, image.clientHeight / image.naturalHeight);
  const width = image.naturalWidth * Math.max(Math.ceil(2 * shown), 1);
  const large = make("img", { src: image.src, alt: image.alt, style: `width: ${width}px; filter: ${image.style.filter}` });
  // It has the focus, so that the arrow keys scroll it.
  dialog.replaceChildren(make("div", { tabindex: 0, autofocus: "" }, large));
  dialog.onclick = () => dialog.close();
  dialog.showModal();
}

/** @type {(texture: Texture) => HTMLElement} */
function textureFigure({ name, caption, image, alpha, about }) {
  const picture = /** @type {HTMLImageElement} */ (make("img", { src: gallery.images[image], alt: name }));
  const channels = make("div", { class: "choices" });
  const names = ["RGB", "R", "G", "B", ...(alpha === null ? [] : ["A"])];
  choices(channels, names.map((channel) => [channel]), (index) => {
    picture.src = gallery.images[index === 4 ? (alpha ?? image) : image];
    picture.style.filter = index % 4 === 0 ? "" : `url(#${names[index]})`;
  });
  const opener = make("button", { class: "zoomer", title: "Zoom" }, picture);
  opener.addEventListener("click", () => zoom(picture));
  const words = make("figcaption", {}, name, about ? make("p", {}, about) : null, make("span", {}, caption));
  return make("figure", {}, opener, words, /^(rg|bgr)/i.test(caption) ? channels : null);
}

/** @type {(title: string, textures: Texture[]) => HTMLElement[]} */
function textureGroup(title, textures) {
  return textures.length ? [make("h3", {}, title), make("div", { class: "textures" }, ...textures.map(textureFigure))] : [];
}

/** @type {(stage: Stage, images: StageImages, link: string) => void} */
function showDetails(stage, images, link) {
  const states = { ran: "", idle: "It had nothing to do, or its condition failed.", off: "It is switched off." };
  const indent = stage.xml.match(/\n([ \t]*)<\/Stage/)?.[1] ?? "";
  byId("details").replaceChildren(
    make("h2", {}, make("a", { href: link, title: "A link to this stage" }, stage.id)),
    note(`${stage.file ? `${stage.file}:${stage.line}` : "Added to get the picture into its target."} ${states[stage.state]}`),
    make("dl", { class: "figures" }, ...tiles([...costs(stage), ["Pixels changed", images.changed ? count(images.changed[1]) : "–"]])),
    stage.xml ? make("pre", {}, stage.xml.replaceAll(`\n${indent}`, "\n")) : "",
  );
  byId("textures").replaceChildren(...textureGroup("Read", images.reads), ...textureGroup("Wrote", images.writes));
}

/** The stages that the filmstrip and the table show, by index. */
const listed = figures.stages.flatMap((stage, index) => (stage.xml || stage.file || stage.state === "ran" ? [index] : []));

/**
 * What links to a stage. Ids may repeat, so later ones are numbered.
 * @type {(index: number) => string}
 */
function linkTo(index) {
  const earlier = figures.stages.slice(0, index).filter(({ id }) => id === figures.stages[index].id).length;
  return `#stage-${encodeURIComponent(figures.stages[index].id)}${earlier ? `-${earlier + 1}` : ""}`;
}

/**
 * The picture of a stage in one of the viewer's modes, or else why there is none.
 * @type {(stage: Stage, images: StageImages, mode: number) => number | string}
 */
function viewed({ state }, { after, changed, alone, wireframe }, mode) {
  if (mode === 0) return after ?? "Nothing has been drawn to the frame yet.";
  if (state !== "ran") return "It did not run.";
  if (mode === 2) return alone ?? "It draws nothing.";
  if (mode === 3) return wireframe ?? "It draws no meshes in colour, or this device cannot draw edges.";
  if (!changed) return "It draws to other textures, which are shown below, and not to the frame.";
  return changed[1] ? changed[0] : "No pixel changed.";
}

function showStages() {
  const [slider, strip] = [/** @type {HTMLInputElement} */ (byId("slider")), byId("filmstrip")];
  const [before, after] = ["before", "after"].map((id) => /** @type {HTMLImageElement} */ (byId(id)));
  let [position, mode] = [0, 0];
  const showViewer = () => {
    const images = gallery.stages[listed[position]];
    const shown = viewed(figures.stages[listed[position]], images, mode);
    const wipes = mode === 0 && typeof shown === "number" && images.changed !== null;
    byId("blank").textContent = typeof shown === "string" ? shown : "";
    after.hidden = byId("enlarge").hidden = typeof shown === "string";
    after.src = gallery.images[typeof shown === "number" ? shown : 0] ?? "data:,";
    byId("wipe").hidden = !wipes;
    before.src = gallery.images[images.before ?? images.after ?? 0] ?? "data:,";
    before.style.filter = images.before === null ? "brightness(0)" : "";
    // The stage's work is uncovered from the left, so the slider's far end shows all of it.
    byId("viewer").style.setProperty("--done", `${slider.value}%`);
    byId("wiper").style.visibility = wipes ? "" : "hidden";
  };
  /** @type {(stage: Stage) => number} */
  const weight = (stage) => stage.gpu_ms ?? stage.cpu_ms;
  const heaviest = Math.max(...figures.stages.map(weight), 1e-9);
  const frames = listed.map((index) => {
    const [stage, { after }] = [figures.stages[index], gallery.stages[index]];
    const picture = after === null ? make("i", {}) : make("img", { src: gallery.images[after], alt: "", loading: "lazy" });
    const bar = make("b", { style: `width: ${(100 * weight(stage)) / heaviest}%`, title: "Its share of the time" });
    const state = stage.state === "ran" ? null : make("em", {}, stage.state);
    return [make("div", { class: stage.state }, picture, state, bar, make("span", {}, stage.id))];
  });
  // A click does not scroll the strip, or the second of a double click would land on another stage.
  const press = choices(strip, frames, (chosen) => {
    position = chosen;
    showDetails(figures.stages[listed[chosen]], gallery.stages[listed[chosen]], linkTo(listed[chosen]));
    showViewer();
  });
  /** @type {(chosen: number) => HTMLElement} */
  const reveal = (chosen) => {
    const button = /** @type {HTMLElement} */ (strip.children[chosen]);
    press(chosen);
    strip.scrollLeft = button.offsetLeft - strip.offsetLeft - (strip.clientWidth - button.clientWidth) / 2;
    return button;
  };
  /** @type {(link: ?string) => boolean} */
  const follow = (link) => {
    const chosen = listed.findIndex((index) => linkTo(index) === link);
    if (chosen >= 0) reveal(chosen).focus({ preventScroll: true });
    if (chosen >= 0) byId("stages").scrollIntoView();
    return chosen >= 0;
  };
  choices(byId("modes"), [["Frame"], ["Changed pixels"], ["Draws alone"], ["Wireframe"]], (chosen) => {
    mode = chosen;
    showViewer();
  });
  slider.addEventListener("input", showViewer);
  byId("viewer").style.aspectRatio = plan.view.join(" / ");
  for (const id of ["viewer", "enlarge"]) byId(id).addEventListener("click", () => after.hidden || zoom(after));
  document.addEventListener("keydown", (event) => {
    const next = position + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN);
    const isTaken = event.target instanceof HTMLInputElement || event.altKey || event.metaKey || byId("zoom").hasAttribute("open");
    if (!isTaken && listed[next] !== undefined) {
      event.preventDefault();
      reveal(next).focus({ preventScroll: true });
    }
  });
  window.addEventListener("hashchange", () => follow(location.hash));
  // Following the same link again changes no hash.
  document.addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && follow(target.getAttribute("href")));
  if (listed.length && !follow(location.hash)) reveal(Math.max(listed.findLastIndex((index) => figures.stages[index].state === "ran"), 0));
}

function showCosts() {
  /** @type {[string, (index: number) => ?number, (value: ?number) => ?string][]} */
  const columns = [
    ["Stage", (index) => -index, () => null],
    ["Draw calls", (index) => figures.stages[index].draw_calls, count],
    ["Triangles", (index) => figures.stages[index].triangles, count],
    ["Pixels shaded", (index) => figures.stages[index].pixels, count],
    ["CPU", (index) => figures.stages[index].cpu_ms, time],
    ["GPU", (index) => figures.stages[index].gpu_ms, time],
  ];
  const body = make("tbody", {});
  const headings = columns.map(([name]) => make("th", {}, make("button", {}, name)));
  /** @type {(column: number, reversed: boolean) => void} */
  const sort = (column, reversed) => {
    const value = columns[column][1];
    const order = listed.toSorted((a, b) => ((value(b) ?? 0) - (value(a) ?? 0)) * (reversed ? -1 : 1));
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[column].setAttribute("aria-sort", reversed === (column === 0) ? "descending" : "ascending");
    body.replaceChildren(...order.map((index) => {
      const { id, state } = figures.stages[index];
      const name = make("td", {}, make("a", { href: linkTo(index) }, id), state === "ran" ? null : make("span", { class: "note" }, ` ${state}`));
      return make("tr", {}, name, ...columns.slice(1).map(([, value, text]) => make("td", {}, text(value(index)) ?? "–")));
    }));
  };
  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => sort(column, heading.getAttribute("aria-sort") === (column === 0 ? "ascending" : "descending"))),
  );
  sort(0, false);
  byId("costs").append(make("div", { class: "scroll" }, make("table", {}, make("thead", {}, make("tr", {}, ...headings)), body)));
}

function showAdvice() {
  const advice = figures.advice.map(({ message }) => make("li", {}, message));
  byId("advice").append(advice.length ? make("ul", {}, ...advice) : note("The plan shows nothing to improve."));
  if (figures.problems.length) byId("advice").append(make("h3", {}, "Problems"), ...figures.problems.map((text) => make("pre", {}, text)));
}

/** Gives each resource that is used a lane, from its first pass to its last. A lane is used again once it is free. */
function layLanes() {
  /** @type {number[]} */
  const freeAfter = [];
  const spans = plan.resources.flatMap((_, resource) => {
    const users = plan.passes.flatMap((pass, index) =>
      pass.gpu_pass !== null && [...pass.reads, ...pass.writes].includes(resource) ? [index] : [],
    );
    return users.length ? [{ resource, first: users[0], last: users[users.length - 1], lane: 0 }] : [];
  });
  for (const span of spans.sort((a, b) => a.first - b.first)) {
    const free = freeAfter.findIndex((end) => end < span.first);
    span.lane = free < 0 ? freeAfter.length : free;
    freeAfter[span.lane] = span.last;
  }
  return { spans, width: freeAfter.length * LANE_WIDTH + 8 };
}

/** @type {(gpuPass: GpuPass) => Child[]} */
function attachmentLabels({ kind, colors, depth }) {
  const labels = [...colors, ...(depth ? [depth] : [])].flatMap(({ resource, name, load, store, resolve }) => [
    make("i", { class: "swatch", style: `background: ${color(resource)}` }),
    `${name}: ${typeof load === "string" ? load.replace("dont_care", "don't care") : "clear"} → ${resolve ? "resolve, " : ""}${store}`,
  ]);
  return labels.length ? labels : [kind];
}

function showGraph() {
  const { spans, width } = layLanes();
  /** @type {(index: number, dots: boolean) => HTMLElement} */
  const lanes = (index, dots) => {
    const { reads, writes, gpu_pass } = plan.passes[index];
    const live = spans.filter(({ first, last }) => (dots ? first <= index : first < index) && index <= last);
    const shapes = live.flatMap(({ resource, first, last, lane }) => {
      const [x, stroke, y] = [lane * LANE_WIDTH + 6, color(resource), 12];
      const ends = { y1: first === index ? y : 0, y2: dots && last === index ? y : "100%" };
      const fill = writes.includes(resource) ? stroke : "var(--page)";
      const title = make("title", {}, plan.resources[resource].name);
      const used = dots && gpu_pass !== null && [...reads, ...writes].includes(resource);
      const dot = used ? make("circle", { cx: x, cy: y, r: 4, stroke, "stroke-width": 2, style: `fill: ${fill}` }, title) : null;
      return [make("line", { x1: x, x2: x, ...ends, stroke, "stroke-width": 2 }), dot];
    });
    return make("i", { style: `width: ${width}px` }, make("svg", { width, height: "100%" }, ...shapes));
  };
  const rows = plan.passes.flatMap((pass, index) => {
    const [gpuPass, { note: reason, draw_calls, gpu_ms }] = [plan.gpu_passes[pass.gpu_pass ?? -1], figures.passes[index]];
    /** @type {(kind: string, picture: HTMLElement, main: Child[], aside: string) => HTMLElement} */
    const row = (kind, picture, main, aside) =>
      make("div", { class: `pass ${kind}` }, picture, make("div", {}, make("span", {}, ...main), make("span", { class: "note" }, aside)));
    if (!gpuPass) {
      const within = plan.gpu_passes.some(({ passes }) => passes[0] < index && index < passes[passes.length - 1]);
      return [row(`culled ${within ? "inside" : ""}`, lanes(index, true), [pass.name], reason ?? "")];
    }
    const spent = pass.status === "runs" ? [`${draw_calls} draw${draw_calls === 1 ? "" : "s"}`, time(gpu_ms)].filter(Boolean).join(", ") : "only its actions";
    const own = row(gpuPass.passes.at(-1) === index ? "inside closes" : "inside", lanes(index, true), [pass.name], spent);
    const heading = [make("span", { class: "note" }, ...attachmentLabels(gpuPass))];
    return gpuPass.passes[0] === index ? [row("opens", lanes(index, false), heading, reason ? `Not merged: ${reason}` : ""), own] : [own];
  });
  byId("graph").append(make("div", { class: "scroll" }, ...rows));
}

function showMemory() {
  const { transient_bytes: used, transient_bytes_unshared: unshared } = plan.report;
  const rows = plan.slots.map(({ resources, bytes }) => {
    const bars = resources.map((index) => {
      const [first, last] = (plan.resources[index].lifetime ?? [0, 0]).map((at, end) => (100 * (at + end)) / plan.gpu_passes.length);
      return make("b", { style: `left: ${first}%; width: ${last - first}%; background: ${color(index)}` });
    });
    const names = resources.flatMap((index) => [make("i", { class: "swatch", style: `background: ${color(index)}` }), plan.resources[index].name]);
    return make("div", { class: "slot" }, make("span", { class: "note" }, size(bytes)), make("div", {}, ...bars), make("p", {}, ...names));
  });
  const kept = plan.resources.filter(({ imported, lifetime }) => imported && lifetime).map(({ name }) => name);
  byId("memory").append(
    make("dl", { class: "figures" }, ...tiles([["Used", size(used)], ["Without sharing", size(unshared)], ["Saved", size(unshared - used)]])),
    note("Each row is one texture or buffer, and time runs to the right. Resources in one row take turns in it."),
    ...rows,
    note(`Kept from frame to frame, and not counted: ${kept.join(", ")}.`),
  );
}

/**
 * The textures that the renderer has explained under a topic, each as the frame left it.
 * @type {(topic: string) => Texture[]}
 */
function explained(topic) {
  const all = gallery.stages.flatMap(({ reads, writes }) => [...reads, ...writes]);
  return figures.explanations.flatMap((it) => {
    const texture = it.topic === topic ? all.findLast(({ name }) => name === plan.resources[it.resource].name) : undefined;
    // An effect with nothing to do leaves one texel for shaders to bind.
    return texture && !/ 1x1;/.test(texture.caption) ? [{ ...texture, about: it.about }] : [];
  });
}

function showLights() {
  const { counters, settings } = figures;
  const names = { "lights.total": "Lights", "lights.in_frustum": "In the frustum", "lights.shaded": "Shaded", shadow_views_drawn: "Shadows drawn" };
  const [bytes, traced] = [counters["probes.bytes"], counters["probes.traced"]];
  const probes = bytes
    ? `Probes give bounce light (probes=${settings.probes}) or reflections (reflection_probes=${settings.reflection_probes}). They hold ${size(bytes)}, ` +
      `and ${count(traced)} were traced for this frame. The CPU traces them, so they are no pass: surfaces read them as they are shaded.`
    : "No probes light this frame, so it has no bounce light.";
  byId("lights").append(
    make("dl", { class: "figures" }, ...tiles(Object.entries(names).map(([key, name]) => [name, count(counters[key])]))),
    note("Shadows drawn counts each cascade, and each face of a light, that this frame drew. The rest were kept from earlier frames."),
    ...textureGroup("Shadow maps", explained("shadows")),
    make("h3", {}, "Probes"),
    make("p", {}, probes),
    ...textureGroup("Reflections and occlusion", explained("indirect-light")),
  );
}

function showHistory() {
  const groups = [...textureGroup("Motion vectors and normals", explained("surfaces")), ...textureGroup("History", explained("history"))];
  byId("history").append(...(groups.length ? groups : [note("This frame draws no motion vectors, and takes nothing from the last.")]));
}

function showSettings() {
  const { quality, settings, preset_settings } = figures;
  /** @type {(keys: string[]) => HTMLElement} */
  const list = (keys) => make("pre", {}, keys.map((key) => `${key}=${settings[key]}`).join("\n"));
  byId("settings").append(
    make("p", {}, `The preset is ${quality}${settings.quality === "auto" ? ", chosen for this device" : ""}. It gives the defaults of these:`),
    list(preset_settings),
    make("details", {}, make("summary", {}, "Every setting"), list(Object.keys(settings))),
  );
}

/**
 * A table that shows more of its rows when asked to.
 * @template T
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 * @returns {HTMLElement}
 */
function table(headings, items, cells) {
  const rows = make("table", {}, make("tr", {}, ...headings.map((heading) => make("th", {}, heading))));
  const more = make("button", { class: "more" });
  const extend = () => {
    const next = items.slice(rows.children.length - 1).slice(0, ROWS_AT_ONCE);
    rows.append(...next.map((item) => make("tr", {}, ...cells(item).map((cell) => make("td", {}, cell)))));
    more.hidden = rows.children.length > items.length;
    more.textContent = `Show more: ${count(rows.children.length - 1)} of ${count(items.length)} so far`;
  };
  more.addEventListener("click", extend);
  extend();
  return make("div", { class: "scroll" }, items.length ? rows : note("None."), more);
}

function showObjects() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const materials = figures.materials.map((material) => ({ ...material, users: 0, drawn: 0, text: Object.values(material).join(" ").toLowerCase() }));
  const objects = figures.objects.map((object) => ({ ...object, text: `${object.path} ${object.name} ${object.mesh} #${object.index}`.toLowerCase() }));
  for (const { material, fate } of objects) {
    materials[material].users += 1;
    materials[material].drawn += Number(fate === "drawn");
  }
  const fates = ["", ...Object.keys(FATES).filter((fate) => objects.some((object) => object.fate === fate))];
  /** @type {(object: SceneObject) => Child[]} */
  const objectCells = ({ index, name, path, position, mesh, material, fate }) => {
    const [title, cause] = FATES[fate];
    const place = position?.map((metres) => metres.toFixed(1)).join(", ") ?? "";
    const outcome = make("span", { class: fate }, title, make("span", { class: "note" }, cause && `: ${cause}`));
    return [`#${index}`, make("span", {}, make("span", { class: "note" }, path && `${path} / `), name), place, mesh, materials[material].name, outcome];
  };
  let chosen = "";
  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = objects.filter(({ text, material }) => words.every((word) => text.includes(word) || materials[material].text.includes(word)));
    /** @type {(fate: string) => SceneObject[]} */
    const withFate = (fate) => found.filter((object) => !fate || object.fate === fate);
    fates.forEach((fate, index) => (byId("fates").children[index].textContent = `${FATES[fate]?.[0] ?? "All"} ${count(withFate(fate).length)}`));
    const matching = materials.filter(({ text }) => words.every((word) => text.includes(word)));
    byId("found").replaceChildren(
      table(["Index", "Object", "Place", "Mesh", "Material", "Fate"], withFate(chosen), objectCells),
      make("h3", {}, "Materials"),
      table(["Material", "Shader", "Class", "Objects drawn"], matching, (it) => [it.name, it.shader, it.class, `${count(it.drawn)} of ${count(it.users)}`]),
    );
  };
  choices(byId("fates"), fates.map(() => []), (index) => {
    chosen = fates[index];
    show();
  })(0);
  search.addEventListener("input", show);
}

byId("subject").textContent = `${figures.pipeline}, quality=${figures.quality}, ${plan.view.join("×")}, ${figures.adapter}`;
byId("first").hidden = !figures.is_first_frame;
byId("totals").append(
  ...tiles([
    ...costs(figures.total),
    ["Passes run", `${plan.report.declared - plan.report.culled} of ${plan.report.declared}`],
    ["GPU passes", count(plan.gpu_passes.length)],
    ["Attachments", size(plan.report.transient_bytes)],
  ]),
);
for (const show of [showStages, showCosts, showAdvice, showGraph, showMemory, showLights, showHistory, showObjects, showSettings]) show();
