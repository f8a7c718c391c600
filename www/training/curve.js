// A network's loss and accuracy in training, as a figure.

/**
 * @typedef {object} News A `training` event.
 * @property {string} kind
 * @property {number} unit
 * @property {string} label
 * @property {string} device
 * @property {number} step
 * @property {number} networks How many train as one model.
 * @property {number} training How many of those have not stopped.
 * @property {number} loss
 * @property {number} accuracy
 * @property {[step: number, loss: number, accuracy: number][]} curve
 */

/** @param {Pick<News, "curve">} news */
export function learningCurve({ curve }) {
  /** @param {string} label @param {number} column */
  const series = (label, column) => ({
    label,
    colour: column,
    style: curve.length > 1 ? "line" : "points",
    points: curve.map((review) => ({ x: review[0], y: review[column] })),
  });
  return {
    id: "training",
    title: "Loss and accuracy in training",
    x: { label: "training step" },
    y: { label: "validation", range: [0, Math.max(1.05, ...curve.map(([, loss]) => loss))] },
    series: [series("loss (bits)", 1), series("accuracy", 2)],
  };
}
