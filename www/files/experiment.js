// An experiment on the user's files, with the intake that shows them.

import { useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { read, write } from "../ui/storage.js";
import { Intake } from "./intake.js";
import { previewView, withPairs } from "./preview.js";
import { QUESTIONS, question } from "./questions.js";

/** @typedef {Omit<import("./intake.js").Options, "signal" | "onFiles" | "onTyping">} IntakeOptions */

await useStyles("data");

/**
 * @param {import("../ui/route.js").Route} route
 * @param {Partial<import("../ui/experiment.js").Options>} options
 * @param {IntakeOptions} intakeOptions
 * @param {string[]} aboutFiles Settings that suit the files in hand, and so go when those are replaced.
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
    onFiles(files, change, settings) {
      // An answer about some files says nothing of the next ones. A link's settings are meant for the first.
      const answers = change === "first" || change === "removed" ? [] : Object.keys(QUESTIONS);
      const stale = [...answers, ...(change === "replaced" ? aboutFiles : [])].filter(
        (name) => name in experiment.values,
      );
      if (draft) keepDraft(undefined);
      experiment.setData(files, {
        ...Object.fromEntries(stale.map((name) => [name, undefined])),
        ...settings,
      });
    },
  });
  const experiment = new Experiment({
    study,
    route,
    ...options,
    onPlan(summary) {
      showTables(summary.preview);
      options.onPlan?.(summary);
    },
    onQuestion({ setting = "", message, preview }) {
      const isQuestion = Object.hasOwn(QUESTIONS, setting);
      intake.findings.replaceChildren();
      showTables(preview, isQuestion ? { setting, message } : undefined);
      return isQuestion;
    },
    onInputs({ files }) {
      if (files?.id === shown) return;
      shown = files?.id;
      void intake.show(files?.list ?? [], draft?.over === shown ? draft?.text : undefined);
    },
  });

  /** @type {import("./preview.js").Choose} */
  const choose = (setting, pairs) =>
    experiment.set({ [setting]: withPairs(setting, experiment.values, pairs) });

  /** @param {string | null | undefined} json @param {{ setting: string, message: string }} [asked] */
  function showTables(json, asked) {
    /** @type {import("./preview.js").Preview} */
    const preview = json ? JSON.parse(json) : { tables: [], setAside: [] };
    const { values } = experiment;
    const focused = intake.tables.querySelector("select:focus")?.getAttribute("data-key");
    const keepAll = () => experiment.set({ where: undefined });
    intake.tables.replaceChildren(
      previewView(preview, { asked: asked?.setting, filter: values.where, choose, keepAll }),
    );
    const menus = [...intake.tables.querySelectorAll("select")];
    if (!asked) return menus.find((menu) => menu.dataset.key === focused)?.focus();
    const form = question(asked, {
      given: ["auto", "all"].includes(values[asked.setting]) ? undefined : values[asked.setting],
      doubtful: preview.tables.flatMap(({ columns }) => columns.filter(({ doubtful }) => doubtful)),
      choose,
      answer: (text) => experiment.set({ [asked.setting]: text }),
    });
    intake.tables.prepend(form);
    const first =
      asked.setting === "columns" && menus.find((menu) => menu.value === "" && menu.closest(".doubtful"));
    /** @type {HTMLElement | undefined} */ (first || form.elements[0])?.focus();
  }

  return { experiment, intake };
}
