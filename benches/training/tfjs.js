// TensorFlow.js, as a peer. This module runs in the page.

const PACKAGES = "/benches/training/node_modules/@tensorflow";

/** @param {string} path */
function load(path) {
  const script = Object.assign(document.createElement("script"), { src: `${PACKAGES}/${path}` });
  return new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
}

await load("tfjs/dist/tf.min.js");
await load("tfjs-backend-wasm/dist/tf-backend-wasm.min.js");
const { tf } = /** @type {any} */ (globalThis);
tf.wasm.setWasmPaths(`${PACKAGES}/tfjs-backend-wasm/dist/`);

/** @param {number} rows @param {number} columns @param {number} filters @param {string} padding */
const cnn = (rows, columns, filters, padding) => [
  tf.layers.conv2d({ inputShape: [rows, columns, 1], filters, kernelSize: 4, padding, activation: "relu" }),
  tf.layers.conv2d({ filters, kernelSize: 3, padding, activation: "relu" }),
  tf.layers.maxPooling2d({ poolSize: 2 }),
  tf.layers.dropout({ rate: 0.2 }),
  tf.layers.flatten(),
  tf.layers.dense({ units: 512, activation: "relu" }),
  tf.layers.dropout({ rate: 0.2 }),
];

/** All layers but the output. @type {Record<string, () => unknown[]>} */
const TRUNKS = {
  "cnn-cone": () => cnn(6, 14, 7, "same"),
  "cnn-10x20": () => cnn(10, 20, 16, "valid"),
  "mlp-wide": () => [
    tf.layers.inputLayer({ inputShape: [16] }),
    ...[256, 128, 64].map((units) => tf.layers.dense({ units, activation: "relu" })),
  ],
};

/**
 * Nothing if this browser lacks the backend, or the backend cannot train the network.
 * @param {string} backend
 * @param {{ name: string, batch: number, seconds: number }} work
 */
export async function speed(backend, { name, batch, seconds }) {
  if (!(await tf.setBackend(backend))) return undefined;
  const model = tf.sequential({
    layers: [...TRUNKS[name](), tf.layers.dense({ units: 1, activation: "sigmoid" })],
  });
  model.compile({ optimizer: "adam", loss: "binaryCrossentropy" });
  const records = tf.randomNormal([batch, ...model.inputs[0].shape.slice(1)]).sign();
  const labels = tf.randomUniform([batch, 1]).round();
  try {
    await model.trainOnBatch(records, labels);
  } catch (error) {
    // The WASM backend has no gradient for a convolution's filters.
    if (String(error).includes("not registered for backend")) return undefined;
    throw error;
  }
  const started = performance.now();
  let [steps, taken] = [0, 0];
  while (taken < seconds) {
    await model.trainOnBatch(records, labels);
    [steps, taken] = [steps + 1, (performance.now() - started) / 1000];
  }
  return { backend, samplesPerSecond: (steps * batch) / taken, weights: model.countParams() };
}
