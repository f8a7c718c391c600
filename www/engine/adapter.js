// The WebGPU adapter, as far as it decides what to fetch. The engine decides whether to train on it.

/** @type {Promise<GPUAdapter | null | undefined> | undefined} */
let adapter;

export function findAdapter() {
  return (adapter ??= Promise.resolve(navigator.gpu?.requestAdapter()).catch(() => null));
}

/** Whether networks may train on an adapter here. One that is emulated in software serves only if asked for. @param {string} device */
export async function needsGpuCode(device) {
  const found = device !== "cpu" && (await findAdapter());
  return Boolean(found && (device === "gpu" || !found.info?.isFallbackAdapter));
}
