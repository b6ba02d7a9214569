import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { APIS, SCRATCH, SITE, assertNear, canvasPicture, differing, flatPng, nativePicture, pixel, requests, square, withPage } from "./browser.js";

const GREEN = [20, 160, 40];
const NAME = "<img src=x onerror=alert(1)> it's.gltf";
const API_NAMES = { webgpu: "WebGPU", webgl2: "WebGL2" };

/** Waits until the page has taken in what was just done, and has come to rest. */
async function rest(page) {
  await page.waitForTimeout(500);
  await page.waitForSelector("body[data-state=still], body[data-state=failed]");
  assert.equal(await page.getAttribute("body", "data-state"), "still", await page.textContent("#notice"));
}

async function drop(page, files) {
  const lists = [...files].map(([path, bytes]) => [basename(path), [...bytes]]);
  const dataTransfer = await page.evaluateHandle((lists) => {
    const data = new DataTransfer();
    for (const [name, bytes] of lists) data.items.add(new File([new Uint8Array(bytes)], name));
    return data;
  }, lists);
  await page.dispatchEvent("#editor", "drop", { dataTransfer });
  await rest(page);
}

/** Types at the end of the open file. */
async function append(page, text) {
  await page.click(".cm-content");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(text);
  await rest(page);
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path());
}

/** Opens the playground with no demo, and drops the square. */
async function openWithSquare(page) {
  await page.goto(`${SITE}?paused&scene=spheres&set=tonemap=none`);
  await drop(page, square(NAME, GREEN, "<b>clip</b>"));
}

for (const api of APIS) {
  test(`each demo matches the program's picture on ${api}`, (t) => withPage(api, {}, async (page) => {
    await page.goto(`${SITE}?paused`);
    for (const demo of ["arena", "ship", "town"]) {
      if (demo !== "arena") await page.click(`[data-scene="demo:${demo}"]`);
      await rest(page);
      const picture = await canvasPicture(page, `${demo}-${api}`);
      const share = differing(picture, nativePicture(demo, picture, [`demo:${demo}`, "--set", "quality=low"]));
      t.diagnostic(`${demo}: ${(share * 100).toFixed(2)}% of pixels differ`);
      assert.ok(share < 0.02, `${demo}: ${share}`);
      assert.equal(await page.textContent("#problems"), "");
    }
    assert.match(await page.textContent("#figures"), new RegExp(API_NAMES[api]));
  }));

  test(`every stock pipeline draws at the highest preset on ${api}`, () => withPage(api, { viewport: { width: 300, height: 700 } }, async (page) => {
    await page.goto(`${SITE}?paused&scene=spheres&set=quality=high&set=probes=off&set=render_scale=0.25`);
    await rest(page);
    const first = await canvasPicture(page, `high-${api}`);
    for (const pipeline of ["deferred", "hdr", "moba", "mobile"]) {
      await page.selectOption("#pipeline", pipeline);
      await rest(page);
      assert.deepEqual([await page.textContent("#problems"), await page.inputValue("#file")], ["", `${pipeline}.pipeline.xml`]);
      if (pipeline === "deferred") assert.ok(differing(first, await canvasPicture(page, `deferred-${api}`)) < 0.05);
    }
  }));

  test(`a dropped model is drawn, and its frame can be edited on ${api}`, (t) => withPage(api, {}, async (page) => {
    const middle = async (name) => pixel(await canvasPicture(page, `${name}-${api}`), 0.5, 0.5);
    await openWithSquare(page);
    const asked = requests.length;

    await t.test("its names stay text", async () => {
      assertNear(await middle("dropped"), GREEN);
      assert.deepEqual([await page.textContent("#open"), await page.textContent("#clip option")], [NAME, "<b>clip</b>"]);
      assert.equal(await page.locator("img[src=x], #clip b").count(), 0);
    });

    await t.test("an edit shows", async () => {
      await page.selectOption("#file", "shaders/pbr.wesl");
      await append(page, "\nfn finish(f: Fragment, s: Surface, c: vec3f) -> vec3f { return c.grb; }");
      assert.equal(await page.textContent("#problems"), "");
      assertNear(await middle("edited"), [GREEN[1], GREEN[0], GREEN[2]]);
    });

    await t.test("a broken edit marks its line, and keeps the last good frame", async () => {
      await append(page, "\nfn broken( {");
      assert.match(await page.textContent("#problems .error"), /^shaders\/pbr.wesl:\d+/);
      assert.equal((await page.locator(".cm-lintRange-error").allTextContents()).join(""), "fn broken( {");
      assertNear(await middle("broken"), [GREEN[1], GREEN[0], GREEN[2]]);
      await page.keyboard.press("Control+z");
      await rest(page);
      assert.equal(await page.locator(".cm-lintRange-error, #problems .error").count(), 0);
    });

    await t.test("the picture and the folder that are saved agree with the canvas", async () => {
      const [shown, folder] = [await canvasPicture(page, `saved-${api}`), join(SCRATCH, `folder-${api}`)];
      assert.ok(differing(PNG.sync.read(await downloaded(page, "#save")), shown) < 0.01);
      rmSync(folder, { recursive: true, force: true });
      for (const [path, bytes] of Object.entries(unzipSync(await downloaded(page, "#download")))) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), bytes);
      }
      const command = readFileSync(join(folder, "stagelight/README.txt"), "utf8").match(/^stagelight view (.*)$/m)[1];
      const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).trim().split("\n");
      assert.equal(words[0], `scene/${NAME}`);
      assert.ok(differing(nativePicture("folder", shown, [...words, "--set", "quality=low"], join(folder, "stagelight")), shown) < 0.01);
    });

    await t.test("a stage can be switched, and the report says so", async () => {
      await page.click("#explain");
      const report = page.frameLocator("#report iframe");
      await report.locator("#filmstrip button").first().waitFor();
      const last = PNG.sync.read(Buffer.from((await report.locator("#after").getAttribute("src")).split(",")[1], "base64"));
      assertNear(pixel(last, 0.5, 0.5), [GREEN[1], GREEN[0], GREEN[2]]);
      await page.click("#close");
      await page.click("#tab-stages");
      await page.getByLabel("Opaque", { exact: true }).uncheck();
      await rest(page);
      assert.ok(Math.abs((await middle("switched"))[1] - GREEN[0]) > 20);
      await page.getByLabel("Opaque", { exact: true }).check();
    });

    await t.test("a bad file is named, and the scene stays", async () => {
      await drop(page, new Map([["damaged.glb", Buffer.from("glTF")]]));
      assert.match(await page.textContent("#notice"), /could not be shown.*damaged\.glb/s);
      await page.keyboard.press("Enter");
      assertNear(await middle("stayed"), [GREEN[1], GREEN[0], GREEN[2]]);
      assert.deepEqual(requests.slice(asked), ["report.html"]);
    });

    await t.test("edits survive a reload, and can be reset", async () => {
      await openWithSquare(page);
      assertNear(await middle("reloaded"), [GREEN[1], GREEN[0], GREEN[2]]);
      page.once("dialog", (dialog) => dialog.accept());
      await page.click("#reset-all");
      await rest(page);
      assertNear(await middle("reset"), GREEN);
    });

    await t.test("a panorama is the sky, and the keys orbit", async () => {
      await drop(page, new Map([["sky.png", flatPng(16, 8, [40, 80, 200])]]));
      const before = await canvasPicture(page, `panorama-${api}`);
      assertNear(pixel(before, 0.02, 0.02), [40, 80, 200]);
      await page.focus("canvas");
      for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowLeft");
      await rest(page);
      assert.ok(differing(before, await canvasPicture(page, `orbited-${api}`)) > 0.02);
    });

    await t.test("a lost device is told of, and can be opened again", async () => {
      await page.workers()[0].evaluate(() => {
        const [submit, fence] = [globalThis.GPUDevice?.prototype.createCommandEncoder, WebGL2RenderingContext.prototype.fenceSync];
        if (submit) GPUDevice.prototype.createCommandEncoder = function (...all) { return this.destroy(), submit.apply(this, all); };
        WebGL2RenderingContext.prototype.fenceSync = function (...all) {
          setTimeout(() => this.getExtension("WEBGL_lose_context")?.loseContext());
          return fence.apply(this, all);
        };
      });
      await page.click("#pause");
      await page.waitForSelector("body[data-state=failed]");
      assert.match(await page.textContent("#notice h2"), /took away the graphics device/);
      await page.click("#pause");
      await page.click("#notice button");
      await rest(page);
      assertNear(await middle("recovered"), GREEN);
    });
  }));
}

test("a browser with neither API is told so", () => withPage("neither", {}, async (page) => {
  await page.goto(SITE);
  await page.waitForSelector("body[data-state=failed]");
  assert.match(await page.textContent("#notice"), /WebGPU or WebGL2/);
}));

test("on a phone the page fits, and two fingers bring the model closer", () => {
  const phone = { viewport: { width: 360, height: 700 }, deviceScaleFactor: 1.5, hasTouch: true, isMobile: true, colorScheme: "dark" };
  return withPage(APIS.at(-1), phone, async (page) => {
    await openWithSquare(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const [{ x, y, width, height }, session] = [await page.locator("canvas").boundingBox(), await page.context().newCDPSession(page)];
    const edge = async () => pixel(await canvasPicture(page, "phone"), 0.08, 0.5);
    assert.ok(Math.abs((await edge())[0] - GREEN[0]) > 20);
    for (const [type, apart] of [["touchStart", 20], ["touchMove", 40], ["touchMove", 80], ["touchEnd"]]) {
      const touchPoints = apart ? [-1, 1].map((side, id) => ({ id, x: x + width / 2 + side * apart, y: y + height / 2 })) : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await rest(page);
    assertNear(await edge(), GREEN);
    assert.equal(PNG.sync.read(await downloaded(page, "#save")).width, 540);
  });
});
