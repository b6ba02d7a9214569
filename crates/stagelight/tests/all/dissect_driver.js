// Uses a report as a reader would, and leaves what it saw on the page for the test to read.

let requests = 0;
document.addEventListener("securitypolicyviolation", () => requests++);

window.addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const type = (id, value) => {
    Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
  };
  const [titles, changed] = [[], []];
  for (const stage of all("#filmstrip button")) {
    stage.click();
    all("#modes button, figure button").reverse().forEach((button) => button.click());
    titles.push(all("#details h2")[0].textContent);
    changed.push(all("#details dd").at(-1).textContent);
  }
  type("slider", 30);
  type("search", "GRÖße mine");
  const seen = {
    titles,
    changed,
    clip: all("#before")[0].style.clipPath,
    last: all("#after")[0].src,
    found: all("#found > div:first-child td:first-child").map((cell) => cell.textContent),
    injected: all("#mine").length > 0,
    requests: requests + performance.getEntriesByType("resource").length,
  };
  document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
});
