// The lecturer's tools: choose or write an exercise, make its link, and work out the class's answers.

import { h } from "../../ui/dom.js";
import { heading } from "../../ui/screen.js";
import { lossWarning } from "../pieces.js";
import { exerciseStep } from "./exercise.js";
import { keyStep } from "./key.js";
import { linkStep } from "./link.js";
import { openPlan } from "./plan.js";

/** @param {AbortSignal} signal */
export async function lecturerTools(signal) {
  const plan = await openPlan(signal);
  return h(
    "div",
    { class: "stack lecturer" },
    lossWarning("Copy the link before you leave: pasting it here brings the assignment back.", signal),
    heading(
      "Set an assignment",
      "The link holds the whole assignment. There is nothing to upload, and no account.",
    ),
    exerciseStep(plan, signal),
    linkStep(plan),
    keyStep(plan, signal),
  );
}
