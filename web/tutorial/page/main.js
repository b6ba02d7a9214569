import init, { Coins } from "./pkg/tutorial.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));
/** @type {Record<string, number[]>} */
const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let heading = [0, 0];

addEventListener("keydown", ({ key }) => (heading = HEADINGS[key] ?? [0, 0]));

try {
  await init();
  const game = await Coins.open(canvas);
  for (let last = await new Promise(requestAnimationFrame); ; ) {
    const now = await new Promise(requestAnimationFrame);
    // The style sheet gives the canvas its place, and this gives it one pixel for each of the screen's.
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    game.steer(heading[0], heading[1]);
    await game.frame((now - last) / 1000, width, height);
    [last, status.textContent] = [now, "Steer with the arrow keys."];
  }
} catch (error) {
  status.textContent = String(error);
}
