// The second step: the assignment's options, and its link.

import { linkTo } from "../../ui/address.js";
import { coalesced, h } from "../../ui/dom.js";
import { copyButton, notice } from "../../ui/screen.js";
import { OTHERS, readAssignment } from "../assignment.js";
import { LINK_VERSION } from "../names.js";
import { card, feedback, field, messageOf, showText } from "../pieces.js";

/** @import { Plan } from "./plan.js" */

/** Some chat programs cut links at about this length. */
const LONG_LINK = 2000;

/** Why a link may not reach the class. @param {string} link */
function warningAbout(link) {
  if (["127.0.0.1", "localhost", "[::1]"].includes(location.hostname))
    return "This link works only on this computer. For a class, make it on a copy of the lab that is on the web.";
  if (link.length <= LONG_LINK) return "";
  return `This link has ${link.length} characters, more than some chat programs carry. Put it on a course page, or hand out the file.`;
}

/** @param {Plan} plan */
function options(plan) {
  const course = h("input", {
    type: "text",
    maxlength: 100,
    oninput: () => plan.change({ course: course.value }),
  });
  const asksName = h("input", {
    type: "checkbox",
    onchange: () => plan.change({ asksName: asksName.checked }),
  });
  const locks = h("input", {
    type: "checkbox",
    onchange: () => plan.change({ lock: locks.checked ? OTHERS : "" }),
  });
  const lockWords = h("span");
  const earlier = h(
    "div",
    { class: "notice row" },
    h(
      "span",
      null,
      "This link is of version 1, in which Ł, Ø and the like give other seeds than L and O. Its key follows it.",
    ),
    h("button", { onclick: () => plan.change({ version: LINK_VERSION }) }, "Make a new link"),
  );
  plan.watch(() => {
    const { lock, version, ...choices } = plan.choices();
    showText(course, choices.course);
    asksName.checked = choices.asksName;
    locks.checked = lock !== "";
    const which = lock && lock !== OTHERS ? lock.replaceAll(",", ", ") : "that the exercise does not use";
    lockWords.textContent = `Lock the settings ${which}. This is a guide: a student can edit the link.`;
    earlier.hidden = version === LINK_VERSION;
  });
  const ticks = h(
    "div",
    { class: "stack ticks" },
    h("label", null, asksName, "Ask for a name, and give each student circuits of their own"),
    h("label", null, locks, lockWords),
  );
  const help = "Optional. The same name gets other numbers in another course.";
  return [h("div", { class: "columns" }, field("Course", course, help), ticks), earlier];
}

/** @param {Plan} plan */
export function linkStep(plan) {
  const link = h("input", { type: "text", readonly: true });
  const frame = h("input", { type: "text", readonly: true });
  const preview = h("a", { target: "_blank" }, "Open it as a student");
  const remark = notice("", "warning");
  const status = feedback();
  const outputs = h(
    "div",
    { class: "stack" },
    field("Link", link),
    field("For a course page", frame),
    h(
      "div",
      { class: "row" },
      copyButton("Copy link", () => link.value),
      copyButton("Copy the iframe", () => frame.value),
      preview,
    ),
    remark,
  );

  async function write() {
    const pairs = await plan.pairs();
    // Read back as a student's browser will read it.
    const { title } = (await readAssignment(pairs)).exercise;
    const [plain, src] = [linkTo(pairs), linkTo({ embed: 1, ...pairs })];
    link.value = preview.href = plain;
    frame.value = h("iframe", { src, title, width: "100%", height: 900, allow: "clipboard-write" }).outerHTML;
    remark.textContent = warningAbout(plain);
    remark.hidden = !remark.textContent;
  }

  const element = card("2. Make the link", options(plan), outputs, status.element);
  const update = coalesced(element, async () => {
    const problem = await write().catch(messageOf);
    outputs.hidden = Boolean(problem);
    status.say("", problem ? "There is no link until the exercise can be read." : "");
  });
  plan.watch(update);
  return element;
}
