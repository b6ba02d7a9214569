// The pointer, fingers and keys on the canvas, as the renderer's input.

const [LEFT, MIDDLE] = [1, 4];
/** What one notch of the wheel multiplies the camera's distance by. */
const ZOOM = 0.88;
/** Of the picture's height, for each press of an arrow key. */
const KEY_DRAG = 0.04;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const NOTCHES = { "+": 1, "=": 1, "-": -1 };

export const ORBIT_HELP = `Drag, or the arrow keys: orbit
Wheel, pinch, or + and -: closer or further
Middle drag, Shift drag, or two fingers: pan
Right drag: look round
W A S D, Q E: fly`;

/**
 * `orbits` says whether input moves the camera, and not a demo. A finger's drag calls `startOrbit`.
 * @type {(canvas: HTMLCanvasElement, send: (method: string, ...values: unknown[]) => void, orbits: () => boolean,
 *   startOrbit: () => void) => void}
 */
export function listenForInput(canvas, send, orbits, startOrbit) {
  /** Where each pointer last was, in the picture's pixels. @type {Map<number, number[]>} */
  const places = new Map();
  /** By `code`, the name of each key that is down. @type {Map<string, string>} */
  const held = new Map();
  /** @type {(event: MouseEvent) => number[]} */
  const placeOf = (event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];

  /** @type {(event: PointerEvent) => void} */
  const follow = (event) => {
    const [x, y] = placeOf(event);
    const [lastX, lastY] = places.get(event.pointerId) ?? [x, y];
    const other = [...places].find(([id]) => id !== event.pointerId && event.pointerType === "touch")?.[1];
    places.set(event.pointerId, [x, y]);
    if (event.pointerType === "touch" && (x !== lastX || y !== lastY) && !orbits()) startOrbit();
    if (!other) return send("pointer", x, y, x - lastX, y - lastY, event.buttons, 0);
    const spread = Math.max(Math.hypot(x - other[0], y - other[1]), 1) / Math.max(Math.hypot(lastX - other[0], lastY - other[1]), 1);
    send("pointer", x, y, (x - lastX) / 2, (y - lastY) / 2, MIDDLE, -Math.log(spread) / Math.log(ZOOM));
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  };
  canvas.onpointermove = canvas.onpointerup = follow;
  canvas.onpointerleave = canvas.onpointercancel = (event) => {
    places.delete(event.pointerId);
    send("pointer", -1, -1, 0, 0, 0, 0);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
    send("pointer", ...placeOf(event), 0, 0, event.buttons, -event.deltaY / notch);
  }, { passive: false });

  canvas.onkeydown = (event) => {
    if (event.metaKey || event.altKey || (event.ctrlKey && event.key !== "Control")) return;
    const [drag, notches] = [ARROWS[event.key], NOTCHES[event.key]];
    if (orbits() && (drag || notches)) {
      const [x, y] = (drag ?? [0, 0]).map((way) => way * KEY_DRAG * canvas.clientHeight * devicePixelRatio);
      send("pointer", -1, -1, x, y, drag ? LEFT : 0, notches ?? 0);
      send("pointer", -1, -1, 0, 0, 0, 0);
      return event.preventDefault();
    }
    // Letters go by their place on the keyboard.
    const name = event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase() ?? event.key;
    if (name.length === 1 || drag) event.preventDefault();
    held.set(event.code, name);
    send("key", name, true);
  };
  /** @type {(code: string) => void} */
  const release = (code) => {
    if (held.has(code)) send("key", held.get(code), false);
    held.delete(code);
  };
  canvas.onkeyup = (event) => release(event.code);
  canvas.onblur = () => [...held.keys()].forEach(release);
}
