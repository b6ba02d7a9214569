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
 * @typedef {{adapter: string, pipeline: string, settings: Record<string, string>, total: Cost, plan: Plan,
 *   counters: Record<string, ?number>, stages: Stage[], passes: (Cost & {stage: number, note: ?string})[],
 *   objects: {name: string, mesh: string, material: number, fate: string}[], advice: {message: string}[],
 *   materials: {name: string, shader: string, class: string}[], problems: string[]}} Figures
 * @typedef {{name: string, caption: string, image: number, alpha: ?number}} Texture
 * @typedef {{before: ?number, after: ?number, changed: ?number[], alone: ?number, wireframe: ?number,
 *   reads: Texture[], writes: Texture[]}} StageImages
 * @typedef {Node | string | null} Child
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{figures: Figures, gallery: {images: string[], stages: StageImages[]}}} */
const { figures, gallery } = JSON.parse(byId("data").textContent ?? "");
const { plan } = figures;

const MOST_ROWS = 200;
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

/** @type {(image: HTMLElement) => void} */
function zoom(image) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("zoom"));
  dialog.replaceChildren(make("img", { src: image.getAttribute("src") ?? "", style: `filter: ${image.style.filter}` }));
  dialog.onclick = () => dialog.close();
  dialog.showModal();
}

/** @type {(texture: Texture) => HTMLElement} */
function textureFigure({ name, caption, image, alpha }) {
  const picture = make("img", { src: gallery.images[image], alt: name, loading: "lazy" });
  const channels = make("div", { class: "choices" });
  const names = ["RGB", "R", "G", "B", ...(alpha === null ? [] : ["A"])];
  choices(channels, names.map((channel) => [channel]), (index) => {
    picture.setAttribute("src", gallery.images[index === 4 ? (alpha ?? image) : image]);
    picture.style.filter = index % 4 === 0 ? "" : `url(#${names[index]})`;
  });
  picture.addEventListener("click", () => zoom(picture));
  const hasColors = /^(rg|bgr)/i.test(caption);
  return make("figure", {}, picture, make("figcaption", {}, name, make("span", {}, caption)), hasColors ? channels : null);
}

/** @type {(title: string, textures: Texture[]) => HTMLElement[]} */
function textureGroup(title, textures) {
  return textures.length ? [make("h3", {}, title), make("div", { class: "textures" }, ...textures.map(textureFigure))] : [];
}

/** @type {(stage: Stage, images: StageImages) => void} */
function showDetails(stage, images) {
  const states = { ran: "", idle: "It had nothing to do, or its condition failed.", off: "It is switched off." };
  const indent = stage.xml.match(/\n([ \t]*)<\/Stage/)?.[1] ?? "";
  byId("details").replaceChildren(
    make("h2", {}, stage.id),
    note(`${stage.file ? `${stage.file}:${stage.line}` : "Added to get the picture into its target."} ${states[stage.state]}`),
    make("dl", { class: "figures" }, ...tiles([...costs(stage), ["Pixels changed", count(images.changed?.[1] ?? 0)]])),
    stage.xml ? make("pre", {}, stage.xml.replaceAll(`\n${indent}`, "\n")) : "",
  );
  byId("textures").replaceChildren(...textureGroup("Read", images.reads), ...textureGroup("Wrote", images.writes));
}

function showStages() {
  const listed = figures.stages.flatMap((stage, index) => (stage.xml || stage.file || stage.state === "ran" ? [index] : []));
  const slider = /** @type {HTMLInputElement} */ (byId("slider"));
  let [position, mode] = [0, 0];
  const showViewer = () => {
    const images = gallery.stages[listed[position]];
    const shown = [images.after, images.changed?.[0] ?? null, images.alone, images.wireframe][mode];
    const reasons = ["Nothing has been drawn to the frame yet.", "No pixel changed.", "It draws nothing."];
    const noEdges = "It draws no meshes in colour, or this device cannot draw edges.";
    byId("blank").textContent = shown === null ? (reasons[mode] ?? noEdges) : "";
    byId("after").hidden = shown === null;
    byId("after").setAttribute("src", gallery.images[shown ?? 0] ?? "data:,");
    byId("before").hidden = mode !== 0 || shown === null;
    byId("before").setAttribute("src", gallery.images[images.before ?? shown ?? 0] ?? "data:,");
    byId("before").style.filter = images.before === null ? "brightness(0)" : "";
    byId("before").style.clipPath = `inset(0 ${100 - slider.valueAsNumber}% 0 0)`;
    byId("wiper").style.visibility = mode === 0 ? "" : "hidden";
  };
  /** @type {(stage: Stage) => number} */
  const weight = (stage) => stage.gpu_ms ?? stage.cpu_ms;
  const heaviest = Math.max(...figures.stages.map(weight), 1e-9);
  const frames = listed.map((index) => {
    const [stage, { after }] = [figures.stages[index], gallery.stages[index]];
    const picture = after === null ? make("i", {}) : make("img", { src: gallery.images[after], alt: "", loading: "lazy" });
    const bar = make("b", { style: `width: ${(100 * weight(stage)) / heaviest}%`, title: "Its share of the time" });
    return [make("div", { class: stage.state }, picture, bar, make("span", {}, stage.id))];
  });
  const press = choices(byId("filmstrip"), frames, (chosen) => {
    position = chosen;
    const [strip, button] = [byId("filmstrip"), /** @type {HTMLElement} */ (byId("filmstrip").children[chosen])];
    strip.scrollLeft = button.offsetLeft - strip.offsetLeft - (strip.clientWidth - button.clientWidth) / 2;
    showDetails(figures.stages[listed[chosen]], gallery.stages[listed[chosen]]);
    showViewer();
  });
  choices(byId("modes"), [["Frame"], ["Changed pixels"], ["Draws alone"], ["Wireframe"]], (chosen) => {
    mode = chosen;
    showViewer();
  });
  slider.addEventListener("input", showViewer);
  byId("viewer").style.aspectRatio = plan.view.join(" / ");
  byId("after").addEventListener("click", () => zoom(byId("after")));
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !(event.target instanceof HTMLInputElement) && listed[position + step] !== undefined) press(position + step);
  });
  if (listed.length) press(Math.max(listed.findLastIndex((index) => figures.stages[index].state === "ran"), 0));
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
  /** @type {(index: number, height: number, dots: boolean) => HTMLElement} */
  const lanes = (index, height, dots) => {
    const { reads, writes, gpu_pass } = plan.passes[index];
    const live = spans.filter(({ first, last }) => (dots ? first <= index : first < index) && index <= last);
    const shapes = live.flatMap(({ resource, first, last, lane }) => {
      const [x, stroke, y] = [lane * LANE_WIDTH + 6, color(resource), height / 2];
      const ends = { y1: first === index ? y : 0, y2: dots && last === index ? y : height };
      const fill = writes.includes(resource) ? stroke : "var(--page)";
      const title = make("title", {}, plan.resources[resource].name);
      const used = dots && gpu_pass !== null && [...reads, ...writes].includes(resource);
      const dot = used ? make("circle", { cx: x, cy: y, r: 4, stroke, "stroke-width": 2, style: `fill: ${fill}` }, title) : null;
      return [make("line", { x1: x, x2: x, ...ends, stroke, "stroke-width": 2 }), dot];
    });
    return make("svg", { width, height }, ...shapes);
  };
  const rows = plan.passes.flatMap((pass, index) => {
    const [gpuPass, { note: reason, draw_calls, gpu_ms }] = [plan.gpu_passes[pass.gpu_pass ?? -1], figures.passes[index]];
    /** @type {(kind: string, picture: HTMLElement, main: Child[], aside: string) => HTMLElement} */
    const row = (kind, picture, main, aside) =>
      make("div", { class: `pass ${kind}` }, picture, make("div", {}, make("span", {}, ...main), make("span", { class: "note" }, aside)));
    if (!gpuPass) {
      const within = plan.gpu_passes.some(({ passes }) => passes[0] < index && index < passes[passes.length - 1]);
      return [row(`culled ${within ? "inside" : ""}`, lanes(index, 24, true), [pass.name], reason ?? "")];
    }
    const spent = pass.status === "runs" ? [`${draw_calls} draw${draw_calls === 1 ? "" : "s"}`, time(gpu_ms)].filter(Boolean).join(", ") : "only its actions";
    const own = row(gpuPass.passes.at(-1) === index ? "inside closes" : "inside", lanes(index, 24, true), [pass.name], spent);
    const heading = [make("span", { class: "note" }, ...attachmentLabels(gpuPass))];
    return gpuPass.passes[0] === index ? [row("opens", lanes(index, 32, false), heading, reason ? `Not merged: ${reason}` : ""), own] : [own];
  });
  byId("graph").append(make("div", { class: "scroll" }, ...rows));
}

function showMemory() {
  const { transient_bytes: used, transient_bytes_unshared: unshared } = plan.report;
  const rows = plan.slots.map(({ resources, bytes }) => {
    const bars = resources.map((index) => {
      const { name, format, lifetime } = plan.resources[index];
      const [first, last] = (lifetime ?? [0, 0]).map((at, end) => (100 * (at + end)) / plan.gpu_passes.length);
      return make("b", { style: `left: ${first}%; width: ${last - first}%; background: ${color(index)}`, title: `${name} ${format ?? ""}` }, name);
    });
    return make("div", { class: "slot" }, make("span", { class: "note" }, size(bytes)), make("div", {}, ...bars));
  });
  const kept = plan.resources.filter(({ imported, lifetime }) => imported && lifetime).map(({ name }) => name);
  byId("memory").append(
    make("dl", { class: "figures" }, ...tiles([["Used", size(used)], ["Without sharing", size(unshared)], ["Saved", size(unshared - used)]])),
    note("Each row is one texture or buffer, and time runs to the right. Resources in one row take turns in it."),
    ...rows,
    note(`Kept from frame to frame, and not counted: ${kept.join(", ")}.`),
  );
}

function showLights() {
  const names = { "lights.total": "Lights", "lights.in_frustum": "In the frustum", "lights.shaded": "Shaded", shadow_views_drawn: "Shadows drawn" };
  const all = gallery.stages.flatMap(({ reads, writes }) => [...reads, ...writes]);
  const isShadowMap = (/** @type {Texture} */ { name, caption }) => /shadow|light_atlas/i.test(name) && !/ 1x1;/.test(caption);
  const latest = new Map(all.filter(isShadowMap).map((texture) => [texture.name, texture]));
  byId("lights").append(
    make("dl", { class: "figures" }, ...tiles(Object.entries(names).map(([key, name]) => [name, count(figures.counters[key])]))),
    ...textureGroup("Shadow maps", [...latest.values()]),
  );
}

/** @type {(headings: string[], rows: Child[][], found: number) => HTMLElement} */
function table(headings, rows, found) {
  const lines = rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
  const head = make("tr", {}, ...headings.map((heading) => make("th", {}, heading)));
  const more = found > rows.length ? note(`The first ${rows.length} of ${count(found)}. Search to narrow them.`) : null;
  return make("div", { class: "scroll" }, found ? make("table", {}, head, ...lines) : note("None."), more);
}

function showObjects() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const materials = figures.materials.map((material) => ({ ...material, users: 0, drawn: 0, text: Object.values(material).join(" ").toLowerCase() }));
  const objects = figures.objects.map((object) => ({ ...object, text: `${object.name} ${object.mesh}`.toLowerCase() }));
  for (const { material, fate } of objects) {
    materials[material].users += 1;
    materials[material].drawn += Number(fate === "drawn");
  }
  const fates = Object.keys(FATES).filter((fate) => objects.some((object) => object.fate === fate));
  let chosen = "";
  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = objects.filter(({ text, material, fate }) =>
      (!chosen || fate === chosen) && words.every((word) => text.includes(word) || materials[material].text.includes(word)),
    );
    const rows = found.slice(0, MOST_ROWS).map(({ name, mesh, material, fate }) => {
      const [title, cause] = FATES[fate];
      return [name, mesh, materials[material].name, make("span", { class: fate }, title, make("span", { class: "note" }, cause && `: ${cause}`))];
    });
    const matching = materials.filter(({ text }) => words.every((word) => text.includes(word)));
    const materialRows = matching.slice(0, MOST_ROWS).map((one) => [one.name, one.shader, one.class, `${count(one.drawn)} of ${count(one.users)}`]);
    byId("found").replaceChildren(
      table(["Object", "Mesh", "Material", "Fate"], rows, found.length),
      make("h3", {}, "Materials"),
      table(["Material", "Shader", "Class", "Objects drawn"], materialRows, matching.length),
    );
  };
  const labels = fates.map((fate) => [`${FATES[fate][0]} ${count(objects.filter((object) => object.fate === fate).length)}`]);
  choices(byId("fates"), [[`All ${count(objects.length)}`], ...labels], (index) => {
    chosen = fates[index - 1] ?? "";
    show();
  })(0);
  search.addEventListener("input", show);
}

byId("subject").textContent = `${figures.pipeline}, ${plan.view.join("×")}, ${figures.adapter}`;
byId("totals").append(
  ...tiles([
    ...costs(figures.total),
    ["Passes run", `${plan.report.declared - plan.report.culled} of ${plan.report.declared}`],
    ["GPU passes", count(plan.gpu_passes.length)],
    ["Attachments", size(plan.report.transient_bytes)],
  ]),
);
byId("settings").append(make("pre", {}, Object.entries(figures.settings).map((entry) => entry.join("=")).join("\n")));
for (const show of [showStages, showAdvice, showGraph, showMemory, showLights, showObjects]) show();
