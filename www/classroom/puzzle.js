// An [edit]: the student changes a circuit until it meets a goal. Every edit is kept with their work.

import { circuitCard } from "../circuit/card.js";
import { Editor } from "../circuit/editing/editor.js";
import { CIRCUIT_SETTINGS, NONE, isGiven } from "../circuit/model.js";
import { h } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { notice } from "../ui/screen.js";
import { counted } from "../ui/text.js";
import { countEdits, rulesOf } from "./edit-search.js";
import { engine, respelt } from "./engine.js";
import { TRIES_BEFORE_ANSWER, aside, feedback, hints, messageOf } from "./pieces.js";

/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */
/** @import { Settings } from "./solver.js" */

/**
 * The circuit that an [edit] starts from. Work that was done on another is cleared, since edits fit only their own.
 * @param {Part} part @param {Sitting} sitting
 * @returns {Promise<{ start: Settings, link: string } | undefined>} Nothing until the one that it continues is solved.
 */
export async function startOf(part, sitting) {
  const { progress, solver } = sitting;
  if (part.previous) await startOf(part.previous, sitting);
  const earlier = part.previous && progress.of(part.previous);
  if (earlier && !earlier.done) return undefined;
  const start = {
    ...(await solver.settings(part.run ?? part)),
    ...(earlier && { edits: earlier.given ?? NONE }),
  };
  const [{ link }, work] = [await engine.plan(start), progress.of(part)];
  if (work.link && respelt(work.link) !== link) {
    const blank = { given: undefined, draft: undefined, link: undefined };
    await progress.update(part, { ...blank, done: false, revealed: false, isOutdated: true });
  }
  return { start, link };
}

/** @param {Part} part @param {Sitting} sitting @param {{ start: Settings, link: string }} puzzle @param {AbortSignal} signal */
function board(part, sitting, { start, link }, signal) {
  const { progress, solver, isGraded } = sitting;
  const first = start.edits ?? NONE;
  const kept = () => progress.of(part).draft ?? progress.of(part).given ?? first;
  const card = circuitCard({ signal, hideKey: part.key === "hidden" });
  const experiment = new Experiment({
    study: "circuit",
    signal,
    settings: { ...start, study: undefined, edits: kept() },
    hidden: CIRCUIT_SETTINGS,
    main: [],
    more: false,
    presets: false,
    layout: "top",
    onReport: card.show,
  });
  card.attach(
    new Editor(experiment, card.stage, { signal, rules: rulesOf(engine, start, part), start: first }),
  );
  experiment.above.append(card.element);

  const help = hints(part, { ...sitting, signal });
  const status = feedback();
  const solution = h("div", { class: "slot" });
  const reveal = h("button", { onclick: () => attempt(true) }, "Show a solution");
  let edits = kept();
  experiment.watch(({ chosen }) => {
    edits = isGiven(chosen.edits) ? chosen.edits : NONE;
    if (edits !== kept()) void progress.update(part, { draft: edits, link });
  });

  function show() {
    const { done, revealed, given, isOutdated, tries = 0 } = progress.of(part);
    // Another tab, or the lab's own solution.
    if (edits !== kept()) experiment.set({ edits: (edits = kept()) });
    reveal.hidden = isGraded || Boolean(done) || tries < TRIES_BEFORE_ANSWER;
    solution.replaceChildren(done && part.solution ? aside("Why.", part.solution) : "");
    const made = counted(countEdits(engine, start, edits), "edit");
    if (done && edits !== given) status.say("", "Your earlier solution stands.");
    else if (done)
      status.say(revealed ? "" : "right", revealed ? `This solution has ${made}.` : `Right, with ${made}.`);
    else if (isOutdated && edits === first) status.say("", "The circuit has changed since you worked on it.");
    else status.say("", `${made} so far.`);
  }

  async function attempt(isRevealing = false) {
    const given = edits;
    status.say("", "The lab is working it out…");
    try {
      const { tries = 0, done } = progress.of(part);
      const checked = { link, draft: undefined, isOutdated: false };
      if (isRevealing) {
        const found = await solver.solution(part, start);
        if (!found) return status.say("problem", "The lab found no short solution. Take a hint.");
        return await progress.update(part, { ...checked, given: found.edits, done: true, revealed: true });
      }
      const [isMet, count] = [
        await solver.meetsGoal(part, { ...start, edits: given }),
        countEdits(engine, start, given),
      ];
      const fewest = part.fewest ? (await solver.solution(part, start))?.count : undefined;
      if (given !== edits || signal.aborted) return;
      const isRight = isMet && count <= (fewest ?? count);
      if (!done) await progress.update(part, { ...checked, given, tries: tries + 1, done: isRight });
      if (isRight) status.say("right", `Right, with ${counted(count, "edit")}.`);
      else if (isMet)
        status.say("wrong", `Not yet. That works, but it can be done with fewer than ${count} edits.`);
      else status.say("wrong", "Not yet. This circuit does not do what is asked.");
    } catch (error) {
      status.say("problem", messageOf(error));
    }
  }

  progress.watch(part, show, signal);
  const check = h("button", { class: "primary", onclick: () => attempt() }, "Check");
  return [
    experiment.element,
    h("div", { class: "row" }, check, help.button, reveal, status.element),
    help.list,
    solution,
  ];
}

/** @param {Part} part @param {Sitting} sitting */
export async function editingPuzzle(part, sitting) {
  const { previous } = part;
  const element = h("div", { class: "stack" });
  let life = new AbortController();
  sitting.signal.addEventListener("abort", () => life.abort());

  async function build() {
    life.abort();
    const { signal } = (life = new AbortController());
    const puzzle = await startOf(part, sitting);
    if (signal.aborted || sitting.signal.aborted) return;
    const waiting = h("p", { class: "muted" }, `This opens once you have solved ${previous?.label}.`);
    element.replaceChildren(...(puzzle ? board(part, sitting, puzzle, signal) : [waiting]));
  }

  const solved = () =>
    previous && sitting.progress.of(previous).done ? sitting.progress.of(previous).given : undefined;
  await build();
  let built = solved();
  const follow = () => {
    if (built === solved()) return;
    built = solved();
    build().catch((error) => element.replaceChildren(notice(messageOf(error), "error")));
  };
  if (previous) sitting.progress.watch(previous, follow, sitting.signal);
  return element;
}
