// An experiment on the user's files, with the intake that shows them.

import { useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { read, write } from "../ui/storage.js";
import { Intake } from "./intake.js";

/** @typedef {Omit<import("./intake.js").Options, "signal" | "onFiles" | "onTyping">} IntakeOptions */

await useStyles("data");

/**
 * @param {import("../ui/route.js").Route} route
 * @param {Partial<import("../ui/experiment.js").Options>} options
 * @param {IntakeOptions} intakeOptions
 * @param {string[]} aboutFiles Settings that describe the files in hand, and so go when they do.
 */
export async function experimentOnFiles(route, options, intakeOptions, aboutFiles = []) {
  const { study, signal } = route;
  const draftKey = `draft/1/${study}`;
  /** Text that was typed over some files and not yet used. @type {{ over?: string, text: string } | undefined} */
  let draft = await read(draftKey);
  const keepDraft = (/** @type {typeof draft} */ latest) => void write(draftKey, (draft = latest));
  /** The id of the files on show. @type {string | undefined | null} */
  let shown = null;
  if (signal.aborted) return undefined;

  const intake = new Intake({
    ...intakeOptions,
    signal,
    onTyping: (text) => keepDraft({ over: shown ?? undefined, text }),
    onFiles(files, isFresh, settings) {
      const defaults = Object.fromEntries(aboutFiles.map((name) => [name, undefined]));
      if (draft) keepDraft(undefined);
      experiment.setData(files, { ...(isFresh && defaults), ...settings });
    },
  });
  const experiment = new Experiment({
    study,
    route,
    ...options,
    onInputs({ files }) {
      if (files?.id === shown) return;
      shown = files?.id;
      void intake.show(files?.list ?? [], draft?.over === shown ? draft?.text : undefined);
    },
  });
  return { experiment, intake };
}
