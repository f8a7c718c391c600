// The network that the user last trained or opened, which other screens use too.

import { load, save } from "../../ui/storage.js";

/** @import { Row } from "../../engine/types.js" */

const KEY = "observables:network";

/** For when storage is full or blocked. @type {Row | undefined} */
let unsaved;

/** @param {Row} model */
export function keepNetwork(model) {
  unsaved = save(KEY, model) ? undefined : model;
}

/** @returns {File | undefined} */
export function lastNetworkFile() {
  const model = unsaved ?? load(KEY);
  return model && new File([JSON.stringify(model)], "network.json");
}
