// The playground: what is shown, and what each control asks of the renderer.
//
// The address can say `scene`, `pipeline`, `api` (`webgpu` or `webgl2`), `paused`, and `set=key=value` any number of times.

import { ORBIT_HELP, listenForInput } from "./controls.js";
import { byId, make, messageOf, saveFile } from "./dom.js";
import { listenForFiles, sortOut } from "./dropping.js";
import { Engine, fetchModule } from "./engine.js";
import { zipFolder } from "./folder.js";
import { Look } from "./look.js";
import { hideNotice, showNotice, showSettings, showStages } from "./panels.js";
import { Stored } from "./storage.js";

/**
 * @typedef {import("./types").Dropped} Dropped
 * @typedef {{name: string, files: Dropped[], panorama?: Dropped}} Scene
 */

const SCENES = ["demo:arena", "demo:ship", "demo:town", "spheres"];
const address = new URL(location.href);
const settings = new Stored("setting");
const look = new Look(() => void applyEdits());
const [pause, orbit] = [byId("pause", HTMLButtonElement), byId("orbit", HTMLButtonElement)];
const [preset, clip, pipelines] = ["preset", "clip", "pipeline"].map((id) => byId(id, HTMLSelectElement));

/** @type {Engine | undefined} */
let engine;
/** @type {WebAssembly.Module | undefined} */
let module;
/** The last that was shown, or the first to be. @type {Scene} */
let scene = { name: SCENES.find((name) => name.replace("demo:", "") === address.searchParams.get("scene")) ?? SCENES[0], files: [] };
/** @type {import("./types").Description | undefined} */
let described;
/** The stock pipeline that the user chose; `""` is the scene's own. */
let pipeline = address.searchParams.get("pipeline") ?? "";
/** The stages that the user has switched. @type {Map<string, boolean>} */
const switched = new Map();
/** Loads and edits follow one another. @type {Promise<unknown>} */
let queue = Promise.resolve();
let [editsWaiting, busy, frameTime] = [false, 0, 0];
/** What is being loaded, until its first frame. */
let loading = "";

for (const [key, ...value] of address.searchParams.getAll("set").map((pair) => pair.split("="))) settings.values.set(key, value.join("="));

/** @type {(method: string, ...values: unknown[]) => Promise<any>} */
const call = async (method, ...values) => engine?.call(method, ...values);
/** For input, whose failure has been told in another way. @type {(method: string, ...values: unknown[]) => void} */
const send = (method, ...values) => void call(method, ...values).catch(() => {});
/** @type {(button: HTMLElement) => boolean} */
const isPressed = (button) => button.ariaPressed === "true";
/** @type {(state: "loading" | "drawing" | "still" | "failed") => void} */
const setState = (state) => void (document.body.dataset.state = state);

/** @type {(failure: string, work: () => Promise<unknown>) => Promise<unknown>} */
function enqueue(failure, work) {
  busy += 1;
  setState("loading");
  queue = queue.then(work).catch((error) => {
    loading = "";
    showNotice(failure, { text: messageOf(error).replaceAll("scene/", ""), action: described ? ["Close", hideNotice] : null });
    if (!described) setState("failed");
  }).finally(() => (busy -= 1));
  return queue;
}

/** @type {(news: import("./types").News) => void} */
function hear(news) {
  if (news.kind === "progress") return showNotice(loading, { done: news.done });
  if (news.kind === "rest") return void (busy === 0 && described && setState("still"));
  if (news.kind === "frame") return showFigures(news.figures, news.seconds);
  engine?.stop();
  [engine, described, queue, busy, editsWaiting] = [undefined, undefined, Promise.resolve(), 0, false];
  const title = news.kind === "lost" ? "The browser took away the graphics device" : "The renderer stopped";
  showNotice(title, { text: `${news.message}\n\nYour edits are safe.`, action: ["Start again", start] });
  setState("failed");
}

/** @type {(figures: import("./types").Figures, seconds: number) => void} */
function showFigures({ progress, draws, triangles, is_free = false, problems = [] }, seconds) {
  Object.assign(byId("background", HTMLProgressElement), { hidden: progress === null, value: progress ?? 0 });
  if (triangles === undefined) return;
  if (busy === 0) {
    if (loading) hideNotice();
    if (loading) performance.mark("first frame");
    loading = "";
    setState("drawing");
  }
  frameTime += (seconds - frameTime) * Math.min(seconds * 2, 1);
  const rate = isPressed(pause) ? "" : `${(1 / frameTime).toFixed(frameTime > 0.1 ? 1 : 0)} fps · `;
  const api = described?.device.endsWith("(Gl)") ? "WebGL2" : "WebGPU";
  byId("figures", HTMLElement).textContent = `${rate}${draws} draws · ${triangles.toLocaleString("en")} triangles · ${api}`;
  if (is_free !== isPressed(orbit)) showOrbit(is_free);
  look.addSceneProblems(problems);
}

/** @type {(isFree: boolean) => void} */
function showOrbit(isFree) {
  orbit.ariaPressed = String(isFree);
  byId("help", HTMLElement).lastElementChild?.replaceChildren((!isFree && described?.help) || ORBIT_HELP);
}

function start() {
  const canvas = make("canvas", { tabIndex: 0, role: "application", ariaLabel: "The scene. Its controls are listed below." });
  document.querySelector("canvas")?.remove();
  byId("screen", HTMLElement).prepend(canvas);
  enqueue("The renderer cannot run here", async () => {
    if (!("OffscreenCanvas" in window && "WebAssembly" in window)) throw new Error("This browser is too old: it needs WebAssembly and OffscreenCanvas.");
    module ??= await fetchModule((done) => showNotice("Loading the renderer", { done }));
    showNotice("Opening the graphics device");
    engine = new Engine(hear);
    await call("open", module, canvas.transferControlToOffscreen(), address.searchParams.get("api") ?? "").catch((error) => {
      engine?.stop();
      engine = undefined;
      throw error;
    });
    followSize(canvas);
    send("pause", isPressed(pause));
    listenForInput(canvas, send, () => isPressed(orbit) || !described?.help, () => setOrbit(true));
    await load(scene);
  });
}

/** @type {(canvas: HTMLCanvasElement) => void} */
function followSize(canvas) {
  const screen = byId("screen", HTMLElement);
  const resize = () => {
    // Whole pixels of the device's, or the browser would blur the picture to fit.
    const { width, height } = screen.getBoundingClientRect();
    const sides = [width, height].map((side) => Math.floor(side * devicePixelRatio));
    [canvas.style.width, canvas.style.height] = sides.map((side) => `${side / devicePixelRatio}px`);
    if (canvas.isConnected) send("resize", ...sides);
  };
  const followRatio = () => {
    resize();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followRatio, { once: true });
  };
  new ResizeObserver(resize).observe(screen);
  followRatio();
}

/** @type {(wanted: Scene) => Promise<void>} */
async function load(wanted) {
  if (!engine) throw new Error("The renderer is not running.");
  const [isDemo, title] = [wanted.name.startsWith("demo:"), wanted.name.replace(/^(demo:|.*\/)/, "")];
  showNotice((loading = isDemo ? `Generating the ${title}` : `Loading ${title}`));
  for (const { path, file } of [...wanted.files, ...(wanted.panorama ? [wanted.panorama] : [])]) {
    await call("add_file", path, new Uint8Array(await file.arrayBuffer()));
  }
  const values = { ...Object.fromEntries(settings.values), environment: wanted.panorama?.path };
  await call("show", wanted.name, JSON.stringify(values));
  showNotice("Compiling shaders");
  if (wanted.name !== scene.name) pipeline = "";
  [scene, described] = [wanted, undefined];
  switched.clear();
  look.addSceneProblems([], true);
  await tryEdits();
  showScene(SCENES.includes(wanted.name) ? "Your files…" : title);
}

/** @type {(own: string) => void} */
function showScene(own) {
  const open = byId("open", HTMLButtonElement);
  [open.textContent, open.ariaPressed] = [own, String(!scene.name.startsWith("demo:"))];
  for (const button of sceneButtons) button.ariaPressed = String(button.dataset.scene === scene.name);
  const clips = described?.clips ?? [];
  clip.replaceChildren(...clips.map((name, index) => new Option(name || `Clip ${index + 1}`, String(index))), new Option("None", "-1"));
  Object.assign(clip.parentElement ?? {}, { hidden: clips.length === 0 });
  for (const id of ["bar", "save", "explain", "download"]) byId(id, HTMLElement).removeAttribute("disabled");
  showOrbit(false);
}

async function tryEdits() {
  look.setEditProblems(JSON.parse(await call("edit", pipeline, JSON.stringify(Object.fromEntries(look.edits.values)))));
  const isNew = !described;
  const now = await describe();
  // A pipeline whose edits are broken is not drawn, but its files must be there to mend.
  pipeline = now.pipelines.includes(pipeline) ? pipeline : "";
  if (isNew || pipelines.dataset.offered !== (pipeline || now.pipeline)) {
    pipelines.replaceChildren(...now.pipelines.map((name) => new Option(name)));
    pipelines.value = pipelines.dataset.offered = pipeline || now.pipeline;
    look.offer(JSON.parse(await call("originals")), pipelines.value);
  }
  for (const [key, value] of [["scene", SCENES.find((name) => name === scene.name)?.replace("demo:", "")], ["pipeline", pipeline]]) {
    if (value) address.searchParams.set(key ?? "", value);
    else address.searchParams.delete(key ?? "");
  }
  history.replaceState(null, "", address);
}

/** Edits that come while one is being tried are tried together after it. */
async function applyEdits() {
  if (editsWaiting || !engine) return;
  editsWaiting = true;
  await enqueue("That edit could not be tried", () => {
    editsWaiting = false;
    return tryEdits();
  });
}

/** @type {() => Promise<import("./types").Description>} */
async function describe() {
  const now = /** @type {import("./types").Description} */ (JSON.parse(await call("describe")));
  described = now;
  showStages(now.stages, (id, on) => {
    switched.set(id, on);
    enqueue("That stage could not be switched", () => call("set_stage", id, on));
  });
  showSettings(now.settings, set);
  preset.value = now.settings.find(({ key }) => key === "quality")?.value ?? "auto";
  byId("figures", HTMLElement).title = `${now.device}, at quality=${now.quality}`;
  return now;
}

/** @type {(key: string, value: string) => Promise<void>} */
async function set(key, value) {
  await call("set", key, value);
  settings.set(key, value);
  await enqueue("The settings could not be read", describe);
}

/** @type {(isFree: boolean) => void} */
function setOrbit(isFree) {
  showOrbit(isFree);
  send("free_camera", isFree);
}

/** @type {(title: string, failure: string, work: () => Promise<void>) => void} */
function withNotice(title, failure, work) {
  enqueue(failure, async () => {
    showNotice(title);
    await work();
    hideNotice();
  });
}

async function showReport() {
  const [html, dialog] = [await call("report"), byId("report", HTMLDialogElement)];
  const frame = make("iframe", { src: "report.html", title: "Frame report" });
  frame.sandbox.add("allow-scripts");
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(html, "*"), { once: true });
  byId("keep", HTMLButtonElement).onclick = () => saveFile("frame.html", html, "text/html");
  byId("close", HTMLButtonElement).onclick = () => dialog.close();
  dialog.onclose = () => {
    frame.remove();
    send("pause", isPressed(pause));
  };
  send("pause", true);
  dialog.append(frame);
  dialog.showModal();
}

async function download() {
  const files = [...scene.files, ...(scene.panorama ? [scene.panorama] : [])];
  for (const [path, actual] of Object.entries(described?.stand_ins ?? {})) {
    files.push(...files.filter((known) => known.path === actual).map(({ file }) => ({ path, file })));
  }
  const folders = scene.name.split("/").slice(0, -2).map((_, index, all) => all.slice(0, index + 1).join("/"));
  const known = [...settings.values].filter(([key]) => described?.settings.some((setting) => setting.key === key));
  const options = [
    ["--pipeline", `look/${pipelines.value}.pipeline.xml`],
    ...folders.map((folder) => ["--content", folder]),
    ...[...known, ...(scene.panorama ? [["environment", scene.panorama.path]] : [])].map((pair) => ["--set", pair.join("=")]),
    ...[...switched].map(([id, on]) => ["--stage", `${id}=${on ? "on" : "off"}`]),
  ];
  saveFile("stagelight.zip", await zipFolder(scene.name === "spheres" ? "demo:arena" : scene.name, look.texts(), files, options), "application/zip");
}

const sceneButtons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-scene]")]);
for (const button of sceneButtons) {
  button.onclick = () => enqueue("That demo could not be shown", () => load({ name: button.dataset.scene ?? "", files: [] }));
}
listenForFiles((dropped) => enqueue("Those files could not be shown", async () => {
  const { files, model, panorama } = sortOut(await dropped);
  // A model keeps the last panorama, and a panorama the last model. A demo has a sky of its own.
  const last = scene.name.startsWith("demo:") ? { name: "spheres", files: [] } : scene;
  await load(model ? { name: model, files, panorama: panorama ?? scene.panorama } : { ...last, panorama });
}));
pause.ariaPressed = String(address.searchParams.has("paused") || matchMedia("(prefers-reduced-motion: reduce)").matches);
pause.onclick = () => {
  pause.ariaPressed = String(!isPressed(pause));
  send("pause", isPressed(pause));
};
orbit.onclick = () => setOrbit(!isPressed(orbit));
preset.onchange = () => void set("quality", preset.value);
clip.onchange = () => enqueue("That clip could not be played", () => call("play", Number(clip.value)));
pipelines.onchange = () => {
  pipeline = pipelines.value;
  switched.clear();
  void applyEdits();
};
byId("defaults", HTMLButtonElement).onclick = () => {
  settings.clear();
  address.searchParams.delete("set");
  enqueue("The scene could not be shown", () => load(scene));
};
byId("save", HTMLButtonElement).onclick = () =>
  withNotice("Finishing the picture", "The picture could not be saved", async () => saveFile("stagelight.png", await call("picture"), "image/png"));
byId("explain", HTMLButtonElement).onclick = () => withNotice("Taking the frame apart", "The report could not be made", showReport);
byId("download", HTMLButtonElement).onclick = () =>
  download().catch((error) => showNotice("The folder could not be made", { text: messageOf(error), action: ["Close", hideNotice] }));
start();
