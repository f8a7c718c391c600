// The network that the user last trained or opened, which other screens use too.

import { read, update } from "../../ui/storage.js";

/** @import { Row } from "../../engine/types.js" */
/** @typedef {{ model: Row, fileName?: string, time: number }} Kept With a file's name if it was opened from one. */

const KEY = "network/1/last";
/** The first release kept the bare model. */
const EARLIER_KEY = "observables:network";

/** @returns {Promise<Kept | undefined>} */
async function kept() {
  const [last, model] = await Promise.all([read(KEY), read(EARLIER_KEY)]);
  return last ?? (model && { model, fileName: "network.json", time: 0 });
}

/** @param {Row} model @param {string} [fileName] */
export function keepNetwork(model, fileName) {
  return update(KEY, (last) => {
    // Results that were judged by this network are found by its time.
    const time = JSON.stringify(last?.model) === JSON.stringify(model) ? last.time : Date.now();
    return { model, fileName, time };
  });
}

/** @returns {Promise<{ file: File, wasOpened: boolean } | undefined>} */
export async function lastNetwork() {
  const { model, fileName, time } = (await kept()) ?? {};
  if (!model) return undefined;
  const file = new File([JSON.stringify(model)], fileName ?? "network.json", { lastModified: time });
  return { file, wasOpened: fileName !== undefined };
}
