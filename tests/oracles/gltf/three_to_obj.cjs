// Loads the GLB files that standard input names, one a line, with three.js's own loaders. Writes
// what it would draw of each as FILE.obj: loose triangles, with UVs as the base colour sees them.
"use strict";

const { resolveObjectURL } = require("node:buffer");
const fs = require("node:fs/promises");
const { text } = require("node:stream/consumers");

/**
 * @param {string} name
 * @returns {Promise<any>} A module that comes with no types.
 */
const untyped = (name) => import(name);

/** Runs a web worker's script on this thread, as Node.js has no such class. */
class InlineWorker {
  /** @param {string} url */
  constructor(url) {
    /** @type {(event: { data: unknown }) => void} */
    this.onmessage = () => {};
    const self = Object.create(globalThis);
    self.postMessage = (/** @type {unknown} */ data) => this.onmessage({ data });
    this.inner = resolveObjectURL(url)
      ?.text()
      .then((script) => {
        const body = `let onmessage; ${script}; return onmessage;`;
        return new Function("self", "require", "__dirname", body)(self, require, __dirname);
      });
  }

  /** @param {unknown} data */
  postMessage(data) {
    const copy = structuredClone(data);
    this.inner?.then((handle) => handle({ data: copy }));
  }
}

/**
 * @param {any} three
 * @param {any} mesh
 * @returns {string[]}
 */
function linesOf(three, mesh) {
  const { index, attributes } = mesh.geometry;
  const lines = [];
  mesh.material.map?.updateMatrix();
  for (let n = 0; n < (index ?? attributes.position).count; ++n) {
    const vertex = index ? index.getX(n) : n;
    const at = mesh.getVertexPosition(vertex, new three.Vector3()).applyMatrix4(mesh.matrixWorld);
    const uv = new three.Vector2();
    if (attributes.uv && mesh.material.map) {
      uv.fromBufferAttribute(attributes.uv, vertex).applyMatrix3(mesh.material.map.matrix);
    }
    lines.push(`v ${at.x} ${at.y} ${at.z}`, `vt ${uv.x} ${uv.y}`);
    if (n % 3 === 2) {
      lines.push("f -3/-3 -2/-2 -1/-1");
    }
  }
  return lines;
}

/** @returns {Promise<void>} */
async function main() {
  Object.assign(globalThis, { Worker: InlineWorker });
  const three = await untyped("three");
  const { GLTFLoader } = await untyped("three/addons/loaders/GLTFLoader.js");
  const { DRACOLoader } = await untyped("three/addons/loaders/DRACOLoader.js");
  const { MeshoptDecoder } = await untyped("three/addons/libs/meshopt_decoder.module.js");
  const draco = new DRACOLoader();
  draco._loadLibrary = (/** @type {string} */ url, /** @type {string} */ type) =>
    fs.readFile(new URL(url), type === "text" ? "utf8" : null);
  const loader = new GLTFLoader()
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: "blank", loadTexture: async () => new three.Texture() }));

  for (const file of (await text(process.stdin)).split("\n").filter(Boolean)) {
    const { scene } = await loader.parseAsync(new Uint8Array(await fs.readFile(file)).buffer, "");
    scene.updateMatrixWorld(true);
    const meshes = scene.getObjectsByProperty("isMesh", true);
    const lines = meshes.flatMap((/** @type {unknown} */ mesh) => linesOf(three, mesh));
    await fs.writeFile(`${file}.obj`, lines.join("\n") + "\n");
  }
}

main();
