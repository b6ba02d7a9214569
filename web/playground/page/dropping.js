// The user's own files: how they arrive, and what they are.

import { byId } from "./dom.js";

/** @typedef {import("./types").Dropped} Dropped */

/** The renderer has 4 GiB in all, and holds a file several times over while it reads it. */
const MOST_BYTES = 512 << 20;
const MOST_FILES = 10_000;

/** @type {(entry: FileSystemEntry, found: Dropped[]) => Promise<void>} */
async function walk(entry, found) {
  if (found.length > MOST_FILES) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return void found.push({ path: entry.fullPath.replace(/^\//, ""), file });
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return;
    for (const inner of entries) await walk(inner, found);
  }
}

/** @type {(data: DataTransfer) => Promise<Dropped[]>} */
async function filesOf(data) {
  // Items can be read only until the event returns.
  const items = [...data.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {Dropped[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, found);
    else if (file) found.push({ path: file.name, file });
  }
  return found;
}

/** @type {(take: (files: Promise<Dropped[]>) => void) => void} */
export function listenForFiles(take) {
  const [chooser, sign] = [byId("chooser", HTMLInputElement), byId("drop", HTMLElement)];
  byId("open", HTMLButtonElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])].map((file) => ({ path: file.name, file }));
    chooser.value = "";
    if (files.length) take(Promise.resolve(files));
  };
  // Ahead of the editor, which would insert a file as text.
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      sign.hidden = kind !== "dragover";
      if (kind === "drop") take(filesOf(event.dataTransfer));
    }, { capture: true });
  }
}

/**
 * Finds the model and the panorama among files, which are put under `scene/`.
 * @type {(files: Dropped[]) => {files: Dropped[], model?: string, panorama?: Dropped}}
 */
export function sortOut(dropped) {
  if (dropped.length > MOST_FILES) throw new Error(`That is over ${MOST_FILES} files. Drop only the model's own folder.`);
  if (dropped.reduce((bytes, { file }) => bytes + file.size, 0) > MOST_BYTES) {
    throw new Error(`That is over ${MOST_BYTES >> 20} MiB, the most that this page takes. The program takes more.`);
  }
  // macOS puts such files beside the real ones, in archives and on other systems' disks.
  const real = dropped.filter(({ path }) => !/(^|\/)\._/.test(path));
  const files = real.map(({ path, file }) => ({ path: `scene/${path.replaceAll("\\", "_")}`, file }));
  const depth = (/** @type {Dropped} */ { path }) => path.split("/").length;
  files.sort((a, b) => depth(a) - depth(b) || a.path.localeCompare(b.path));
  const model = files.find(({ path }) => /\.(glb|gltf|scene\.xml)$/i.test(path))?.path;
  // Beside a model, any other image may be one of its textures.
  const kinds = model ? /\.hdr$/i : /\.(hdr|png|jpe?g|webp|ktx2?|dds)$/i;
  const panorama = files.find(({ path }) => kinds.test(path));
  if (!model && !panorama) {
    throw new Error("There is no model or panorama among those. A model is a .glb, a .gltf or a Horde3D .scene.xml, and a panorama is an .hdr, .png, .jpg, .webp, .ktx2 or .dds.");
  }
  return { files, model, panorama };
}
