// The playground's state as a folder that the program opens.

import { strToU8, zipSync } from "fflate";

/** A word that a POSIX shell reads back as it is. @type {(word: string) => string} */
const quoted = (word) => (/^[\w/.:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * `texts` go in `look/`, and `options` are pairs of a flag and its value.
 * @type {(scene: string, texts: [string, string][], files: import("./types").Dropped[], options: string[][]) => Promise<Uint8Array<ArrayBuffer>>}
 */
export async function zipFolder(scene, texts, files, options) {
  const command = ["stagelight", "view", scene, ...options.flat()].map(quoted).join(" ");
  /** @type {Record<string, Uint8Array>} */
  const entries = { "stagelight/README.txt": strToU8(`In this folder, run:\n\n${command}\n\nEach file in look/ is reloaded as you save it.\n`) };
  for (const [path, text] of texts) entries[`stagelight/look/${path}`] = strToU8(text);
  for (const { path, file } of files.filter(({ path }) => !path.startsWith("/") && !path.split("/").includes(".."))) {
    entries[`stagelight/${path}`] = new Uint8Array(await file.arrayBuffer());
  }
  return /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(entries, { level: 1 }));
}
