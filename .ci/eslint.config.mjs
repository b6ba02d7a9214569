// .ci/run installs the linters under target/lint, which is not on this file's module path.
import { createRequire } from "node:module";

const require = createRequire(new URL("../target/lint/", import.meta.url));

const { browser, node } = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: browser } },
  { files: ["web/tests/**"], languageOptions: { globals: { ...node, GPUDevice: "readonly" } } },
];
