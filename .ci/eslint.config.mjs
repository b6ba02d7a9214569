// .ci/run installs the linters under target/lint, which is not on this file's module path.
import { createRequire } from "node:module";

const require = createRequire(new URL("../target/lint/", import.meta.url));

export default [require("@eslint/js").configs.recommended, { languageOptions: { globals: require("globals").browser } }];
