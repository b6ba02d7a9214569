// Shows the model that the address names, as in `?model=models/knight.glb`. Drag to turn it.

import init, { Viewer } from "./pkg/viewer.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));
let [yaw, pitch] = [0.5, -0.3];

canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
  if (buttons) [yaw, pitch] = [yaw - movementX / 200, Math.min(Math.max(pitch - movementY / 200, -1.5), 1.5)];
});

try {
  await init();
  const viewer = await Viewer.open(canvas, new URLSearchParams(location.search).get("model") ?? "scene.gltf");
  for (;;) {
    const milliseconds = await new Promise(requestAnimationFrame);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    viewer.draw(milliseconds / 1000, yaw, pitch, width, height);
    status.textContent = "";
  }
} catch (error) {
  status.textContent = String(error);
}
