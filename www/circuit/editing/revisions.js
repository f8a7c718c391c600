// Undo and redo, over all of an experiment's settings. One drag of a slider, or one spell of typing, is one revision.

/** @import { Experiment } from "../../ui/experiment.js" */
/** @import { Inputs } from "../../ui/state.js" */
/** @typedef {{ link: string, inputs: Inputs }} Revision */

const MOST_REVISIONS = 500;

export class Revisions {
  /** The last is the present one. @type {Revision[]} */
  #done = [];
  /** @type {Revision[]} */
  #undone = [];
  #experiment;

  /** @param {Experiment} experiment */
  constructor(experiment) {
    this.#experiment = experiment;
    experiment.watch((inputs) => {
      const [{ link }, present] = [experiment, this.#done.at(-1)];
      if (link === present?.link) return;
      if (inputs.gesture !== undefined && inputs.gesture === present?.inputs.gesture) this.#done.pop();
      this.#done = [...this.#done, { link, inputs }].slice(-MOST_REVISIONS);
      this.#undone = [];
    });
  }

  get canUndo() {
    return this.#done.length > 1;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  undo() {
    if (this.canUndo) this.#move(this.#done, this.#undone);
  }

  redo() {
    if (this.canRedo) this.#move(this.#undone, this.#done);
  }

  /** @param {Revision[]} from @param {Revision[]} to */
  #move(from, to) {
    to.push(...from.splice(-1));
    this.#experiment.replace(this.#done[this.#done.length - 1].inputs.chosen);
  }
}
