// Runs the Khronos validator on the files that standard input names, one a line. Prints a line for
// each: the distinct codes of its errors, with spaces between.
"use strict";

const fs = require("node:fs/promises");
const path = require("node:path");
const { text } = require("node:stream/consumers");

/**
 * @typedef {{ code: string, severity: number }} Issue
 * @typedef {{ maxIssues: number,
 *             externalResourceFunction: (uri: string) => Promise<Uint8Array> }} Options
 * @type {{ validateBytes(data: Uint8Array, options: Options):
 *          Promise<{ issues: { messages: Issue[] } }> }}
 */
const validator = require(require.resolve("gltf-validator"));

/**
 * @param {string} file
 * @returns {Promise<Uint8Array>}
 */
async function load(file) {
  return new Uint8Array(await fs.readFile(file));
}

/**
 * @param {string} file
 * @returns {Promise<string[]>}
 */
async function errorsIn(file) {
  const report = await validator.validateBytes(await load(file), {
    maxIssues: 0,
    externalResourceFunction: (uri) => load(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  const errors = report.issues.messages.filter((issue) => issue.severity === 0);
  return [...new Set(errors.map((issue) => issue.code))];
}

/** @returns {Promise<void>} */
async function main() {
  for (const file of (await text(process.stdin)).split("\n").filter(Boolean)) {
    console.log((await errorsIn(file)).join(" "));
  }
}

main();
