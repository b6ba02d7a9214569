// Uses a report as a reader would, and leaves what it saw on the page for the test to read.

let requests = 0;
document.addEventListener("securitypolicyviolation", () => requests++);

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => all(selector)[0];
const texts = (selector) => all(selector).map((element) => element.textContent);
const type = (id, value) => Object.assign(one(`#${id}`), { value }).dispatchEvent(new Event("input"));
const stage = (id) => all("#filmstrip button").find((button) => button.querySelector("span").textContent === id);
const shown = () => one("#details h2").textContent;
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

/** As the accessibility guidelines define it. */
function contrast(element) {
  const luminance = (color) => {
    const parts = color.match(/[\d.]+/g).map((part) => (part / 255 <= 0.04045 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05;
  };
  const ratio = luminance(getComputedStyle(element).color) / luminance(getComputedStyle(element.closest("button")).backgroundColor);
  return Math.max(ratio, 1 / ratio) * getComputedStyle(element).opacity ** 2;
}

function stages() {
  const [titles, changed, reasons] = [[], [], []];
  for (const button of all("#filmstrip button")) {
    button.click();
    all("#modes button, figure .choices button").reverse().forEach((choice) => choice.click());
    titles.push(shown());
    changed.push(all("#details dd").at(-1).textContent);
    all("#modes button")[1].click();
    reasons.push(one("#blank").textContent);
    all("#modes button")[0].click();
  }
  return { titles, changed, reasons, last: one("#after").src, faintest: Math.min(...all("#filmstrip span").map(contrast)) };
}

function wipe() {
  stage("Transparent").click();
  const at = (value) => {
    type("slider", value);
    const divider = (one("#divider").getBoundingClientRect().left - one("#viewer").getBoundingClientRect().left) / one("#viewer").clientWidth;
    return [getComputedStyle(one("#before")).clipPath, Math.round(100 * divider)];
  };
  return { ends: one("#wiper").textContent.trim().split(/\s+/), labels: texts("#divider span"), at: [100, 30].map(at) };
}

function navigation() {
  const strip = one("#filmstrip");
  const scrolled = strip.scrollLeft;
  stage("Opaque").click();
  const movedByClick = strip.scrollLeft !== scrolled;
  press("ArrowRight");
  const stepped = [shown(), document.activeElement === stage(shown())];
  one('#costs a[href="#stage-Opaque"]').click();
  return { movedByClick, stepped, linked: shown() };
}

/** Virtual time waits for a load, but not for `decode`. */
const loaded = (image) => image.complete || new Promise((resolve) => image.addEventListener("load", resolve));

async function zoomed(opener, picture) {
  await loaded(picture);
  opener.focus();
  const hasFocus = document.activeElement === opener;
  opener.click();
  await loaded(one("#zoom img"));
  const drawn = Math.min(picture.clientWidth, (picture.clientHeight * picture.naturalWidth) / picture.naturalHeight);
  const grows = one("#zoom img").clientWidth >= Math.max(drawn * 1.9, picture.naturalWidth);
  one("#zoom").close();
  return hasFocus && grows;
}

function costs() {
  const first = () => one("#costs td a").textContent;
  const inOrder = first();
  all("#costs th button")[2].click();
  const most = first();
  all("#costs th button")[2].click();
  return { inOrder, most, least: one("#costs td:nth-child(3)").textContent };
}

function objects() {
  const rows = () => all("#found > div:first-child tr").slice(1).map((row) => row.textContent);
  const atFirst = rows().length;
  one("#found .more").click();
  const distinct = new Set(rows()).size;
  type("search", "GRÖße mine");
  return { atFirst, distinct, found: texts("#found > div:first-child td:nth-child(2)"), counts: texts("#fates button") };
}

async function look() {
  const opened = shown();
  const isCut = (element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
  const seen = { opened, stages: stages(), wipe: wipe(), navigation: navigation(), costs: costs(), objects: objects() };
  seen.cut = all("#graph *, #memory *").filter((element) => element instanceof HTMLElement && isCut(element)).map((it) => it.textContent);
  seen.isFirst = !one("#first").hidden;
  seen.shadowMaps = all("#lights figure img").map((image) => image.alt);
  seen.history = all("#history figure img").map((image) => image.alt);
  seen.preset = one("#settings p").textContent;
  seen.zooms = [await zoomed(one("#enlarge"), one("#after")), await zoomed(one("#textures .zoomer"), one("#textures img"))];
  seen.injected = all("#mine").length > 0;
  seen.requests = requests + performance.getEntriesByType("resource").length;
  document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
}

window.addEventListener("load", look);
