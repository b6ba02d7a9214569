// The library in pages of its own: the tutorial's game, and the smallest viewer if that has been built.

import assert from "node:assert/strict";
import { test } from "node:test";
import { APIS, SITE, assertNear, canvasPicture, differing, pixel, requests, served, square, withPage } from "./browser.js";

const GREEN = [20, 160, 40];

for (const [path, bytes] of square("the square.gltf", GREEN)) served.set(`viewer/models/${path}`, bytes);
served.set("viewer/alone/square.gltf", square("square.gltf", GREEN).get("square.gltf"));

/** Waits until the page says something else than that it is loading, and returns that. */
async function status(page) {
  await page.waitForFunction(() => document.querySelector("p").textContent !== "Loading");
  return page.textContent("p");
}

for (const api of APIS) {
  test(`the tutorial's game follows its keys, its size and the pixel ratio on ${api}`, () => {
    return withPage(api, { viewport: { width: 200, height: 150 }, deviceScaleFactor: 2 }, async (page) => {
      const asked = requests.length;
      await page.goto(`${SITE}tutorial/`);
      assert.match(await status(page), /Steer/);
      const isBall = async () => {
        const [red, green] = pixel(await canvasPicture(page, `tutorial-${api}`), 0.5, 0.47);
        return red > 1.5 * green;
      };
      assert.ok(await isBall());
      assert.deepEqual(requests.slice(asked).filter((path) => path.includes("look/")), ["tutorial/look/game.pipeline.xml", "tutorial/look/vignette.wgsl"]);
      const size = () => page.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")[side]).join());
      assert.equal(await size(), "400,300");
      await page.setViewportSize({ width: 160, height: 120 });
      await page.keyboard.press("ArrowLeft");
      for (let tries = 0; await isBall(); tries++) assert.ok(tries < 200);
      assert.equal(await size(), "320,240");
    });
  });

  test(`a model's buffer and image are fetched, each once, on ${api}`, () => withPage(api, { viewport: { width: 200, height: 150 } }, async (page, faults) => {
    const asked = requests.length;
    await page.goto(`${SITE}viewer/?model=models/the square.gltf`);
    assert.equal(await status(page), "");
    const picture = await canvasPicture(page, `viewer-${api}`);
    assertNear(pixel(picture, 0.5, 0.5), GREEN);
    assert.deepEqual(requests.slice(asked).filter((path) => path.includes("models/")).sort(), [...served.keys()].filter((path) => path.includes("models/")).sort());
    await page.mouse.move(100, 75);
    await page.mouse.down();
    await page.mouse.move(20, 75, { steps: 4 });
    for (let tries = 0; differing(picture, await canvasPicture(page, "turned")) < 0.01; tries++) assert.ok(tries < 200);

    await page.goto(`${SITE}viewer/?model=../index.html`);
    assert.match(await status(page), /outside the folder/);
    await page.goto(`${SITE}viewer/?model=alone/square.gltf`);
    assert.match(await status(page), /missing-file.*square\.bin/s);
    assert.ok(faults.splice(0).every((fault) => fault.includes("404")));
  }));
}

test("an error that WebGPU tells of late is returned by a frame", () => withPage("webgpu", { viewport: { width: 200, height: 150 } }, async (page) => {
  await page.addInitScript(() => {
    const create = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      return create.call(this, { ...descriptor, code: `${descriptor.code} spoilt` });
    };
  });
  await page.goto(`${SITE}viewer/?model=models/the square.gltf`);
  await page.getByText(/the graphics device refused a request.*spoilt/s).waitFor();
}));
