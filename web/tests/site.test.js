// The site's manual, and what its pages weigh.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, SITE, withPage } from "./browser.js";

const FOLDER = join(ROOT, "target/site");

test("the manual's search finds the field's own words", () => withPage("neither", {}, async (page) => {
  await page.goto(`${SITE}manual/`);
  await page.getByRole("button", { name: /search/i }).click();
  const words = { PCF: "shadows", BVH: "picking", prepass: "culling", "planar reflection": "reflections", "occlusion culling": "culling" };
  for (const [word, name] of Object.entries(words)) {
    await page.getByRole("searchbox").fill("");
    await page.getByRole("searchbox").pressSequentially(word);
    await page.locator(`[id$=searchresults] a[href*="docs/${name}.html?highlight=${encodeURIComponent(word)}"]`).first().waitFor({ timeout: 20_000 });
  }
}));

test("every link and picture of the manual is in the site", () => {
  const pages = readdirSync(join(FOLDER, "manual"), { recursive: true }).filter((path) => path.endsWith(".html") && path !== "404.html");
  assert.ok(pages.length > 40);
  for (const page of pages.map((path) => join(FOLDER, "manual", path))) {
    for (const [, link] of readFileSync(page, "utf8").matchAll(/<(?:a|img) [^>]*?(?:href|src)="([^"#:]+)["#]/g)) {
      assert.ok(existsSync(join(dirname(page), link)), `${page}: ${link}`);
    }
  }
});

for (const [name, folder, most] of [["playground", "", 6e6], ["smallest viewer", "viewer", 2.25e6]]) {
  test(`the ${name} is under ${most / 1e6} MB gzipped`, (context) => {
    const files = readdirSync(join(FOLDER, folder)).filter((file) => /\.(wasm|js|html|css|svg)$/.test(file));
    const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(FOLDER, folder, file)), { level: 9 }).length, 0);
    context.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < most, `${bytes} bytes`);
  });
}
