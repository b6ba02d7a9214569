// What the browser tests share: a server for the built site, Chromium, and ways to look at pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const SCRATCH = join(ROOT, "target/tmp/web");
export const APIS = process.env.WEB_APIS?.split(",") ?? ["webgpu", "webgl2"];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const FLAGS = {
  // SwiftShader.
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  // Mesa's llvmpipe, and no WebGPU adapter, so that the page must fall back.
  webgl2: ["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"],
  neither: ["--disable-gpu", "--disable-software-rasterizer", "--disable-features=WebGPU"],
};

mkdirSync(SCRATCH, { recursive: true });

/** Files that a test serves beside the site's, by path, and every path that was asked for. */
export const served = new Map();
export const requests = [];
// The site lies in a folder of its host, as it may anywhere.
const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/^\/some\/folder\//, "").replace(/(^|\/)$/, "$1index.html");
  requests.push(path);
  const body = served.get(path) ?? (await readFile(join(ROOT, "target/site", path)).catch(() => undefined));
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const ORIGIN = `http://127.0.0.1:${server.address().port}`;
export const SITE = `${ORIGIN}/some/folder/`;
after(() => server.close().closeAllConnections());

/** Runs `use` with a page. It fails on any error in the console, and on any request to another origin. */
export async function withPage(api, options, use) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS[api] });
  try {
    const context = await browser.newContext({ viewport: { width: 1000, height: 420 }, ...options });
    context.setDefaultTimeout(300_000);
    const [page, faults] = [await context.newPage(), []];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    context.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(ORIGIN) || faults.push(request.url()));
    await use(page, faults);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** What the canvas shows, which is also kept under this name. */
export async function canvasPicture(page, name) {
  const bytes = await page.screenshot({ clip: await page.locator("canvas").boundingBox() });
  writeFileSync(join(SCRATCH, `${name}.png`), bytes);
  return PNG.sync.read(bytes);
}

/** What the program draws with these arguments, at another picture's size. */
export function nativePicture(name, { width, height }, words, cwd = ROOT) {
  const path = join(SCRATCH, `${name}-native.png`);
  const program = process.env.STAGELIGHT ?? join(ROOT, "target/debug/stagelight");
  execFileSync(program, ["render", ...words, "--size", `${width}x${height}`, "-o", path], { cwd, stdio: "pipe" });
  return PNG.sync.read(readFileSync(path));
}

export const pixel = ({ data, width, height }, x, y) => [...data.subarray((Math.floor(y * height) * width + Math.floor(x * width)) * 4).subarray(0, 3)];

/** The share of pixels that differ by over 16 of 255. */
export function differing(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) count += [0, 1, 2].some((part) => Math.abs(a.data[at + part] - b.data[at + part]) > 16);
  return count / (a.width * a.height);
}

export function flatPng(width, height, color) {
  const picture = new PNG({ width, height });
  picture.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(picture);
}

/** The three files of an unlit square of one colour, by path. It has a clip that does nothing. */
export function square(name, color, clip = "turn") {
  const floats = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, ...Array(12).fill(0.5), 0, 1, 0, 0, 0, 0, 0, 0];
  const accessor = (first, count, type, more) => ({ bufferView: 0, byteOffset: first * 4, componentType: 5126, count, type, ...more });
  const model = {
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_materials_unlit"],
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { KHR_materials_unlit: {} } }],
    animations: [{ name: clip, channels: [{ sampler: 0, target: { node: 0, path: "translation" } }], samplers: [{ input: 2, output: 3 }] }],
    textures: [{ source: 0 }],
    images: [{ uri: "maps/gr%C3%BCn%20%231.png" }],
    accessors: [accessor(0, 6, "VEC3", { min: [-1, -1, 0], max: [1, 1, 0] }), accessor(18, 6, "VEC2"), accessor(30, 2, "SCALAR", { min: [0], max: [1] }), accessor(32, 2, "VEC3")],
    bufferViews: [{ buffer: 0, byteLength: floats.length * 4 }],
    buffers: [{ uri: "square.bin", byteLength: floats.length * 4 }],
  };
  return new Map([
    [name, Buffer.from(JSON.stringify(model))],
    ["square.bin", Buffer.from(new Float32Array(floats).buffer)],
    ["maps/grün #1.png", flatPng(4, 4, color)],
  ]);
}

export function assertNear(found, expected, most = 12) {
  assert.ok(found.every((value, at) => Math.abs(value - expected[at]) <= most), `${found} is not ${expected}`);
}
