// Writes an experiment's link for a class: with some settings locked, or for a frame on a course page.

import { linkTo } from "./address.js";
import { h, uniqueId } from "./dom.js";
import { copyButton } from "./screen.js";
import { rich } from "./text.js";

/** @param {string} label @param {string} action */
function copyField(label, action) {
  const box = h("input", { id: uniqueId(), readonly: true, onfocus: () => box.select() });
  const copy = copyButton(action, () => box.value);
  return { box, element: h("div", { class: "copy-field" }, h("label", { for: box.id }, label), box, copy) };
}

/**
 * @param {import("./inputs.js").Field[]} fields
 * @param {() => Record<string, string>} pairs Those of the experiment's link.
 */
export function handOut(fields, pairs) {
  const locks = fields.map(({ name }) => h("input", { type: "checkbox", value: name }));
  const link = copyField("Link for a class", "Copy");
  const frame = copyField("HTML for a course page", "Copy");
  const element = h(
    "details",
    { class: "explainer hand-out" },
    h("summary", null, "Lock settings, or embed in a course page"),
    h(
      "fieldset",
      { class: "row" },
      h("legend", null, "Settings to lock. This is a guide and not a guard: a student can edit the link."),
      fields.map(({ label }, index) => h("label", null, locks[index], " ", rich(label))),
    ),
    link.element,
    frame.element,
  );
  const update = () => {
    if (!element.open) return;
    const locked = locks.filter((input) => input.checked).map((input) => input.value);
    const values = { ...pairs(), lock: locked.join(",") || undefined };
    link.box.value = linkTo(values);
    const src = linkTo({ ...values, embed: 1 });
    const attributes = { src, title: document.title, width: "100%", height: 800, allow: "clipboard-write" };
    frame.box.value = h("iframe", attributes).outerHTML;
  };
  element.ontoggle = element.onchange = update;
  return { element, update };
}
