// A student's answers, figures and links as one sheet, to download or to print.

import { callEngine } from "../engine/pool.js";
import { wholeAddress } from "../ui/address.js";
import { download, h } from "../ui/dom.js";
import { rich } from "../ui/text.js";
import { prose } from "./pieces.js";

/** @import { Exercise, Part } from "./format.js" */
/** @import { Work } from "./progress.js" */
/** @import { Desk } from "./worksheet.js" */

/** @param {string} link */
function linkLine(link) {
  const href = wholeAddress(link);
  return h("p", { class: "link" }, h("a", { href }, href));
}

/** @param {string} source @param {string} alt */
const picture = (source, alt) => h("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}`, alt });

/** The circuit takes its colours from the page, and paper is white. @param {() => string} draw */
function inLightTheme(draw) {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  dataset.theme = "light";
  const drawn = draw();
  dataset.theme = theme;
  return drawn;
}

/** @param {import("./experiment.js").Exhibit | undefined} exhibit */
async function exhibitOnSheet(exhibit) {
  if (!exhibit?.link) return [h("p", null, "Not run.")];
  const drawn = exhibit.figures.map(async (figure) =>
    picture(await callEngine("figureSvg", [JSON.stringify(figure)]), figure.title),
  );
  return [
    exhibit.circuit && picture(inLightTheme(exhibit.circuit), "The circuit"),
    await Promise.all(drawn),
    linkLine(exhibit.link),
  ];
}

/** @param {Part} part @param {Work} work */
function workOnSheet({ kind, choice }, { given, done, revealed, tries = 0, hints = 0, link }) {
  if (!given) return [h("p", { class: "given" }, "Not answered.")];
  const mark = revealed ? "Answer shown by the lab" : done ? "Right" : "Not right";
  const details = [
    kind === "question" && `${mark}. Tries: ${tries}.`,
    hints > 0 && `Hints: ${hints}.`,
  ].filter(Boolean);
  return [
    h("p", { class: "given" }, choice.length > 0 ? rich(given) : given),
    details.length > 0 && h("p", null, details.join(" ")),
    link && linkLine(link),
  ];
}

/** @param {Exercise} exercise @param {Desk} desk */
async function sheet(exercise, { progress, exhibits, student, labels }) {
  const section = async (/** @type {Part} */ part) =>
    h(
      "section",
      null,
      h("h2", null, labels.get(part)),
      prose(part.text),
      part.kind === "run" ? await exhibitOnSheet(exhibits.get(part)) : workOnSheet(part, progress.of(part)),
    );
  const { done, total } = progress.count();
  const about = [student.name, student.course, new Date().toLocaleString(), `${done} of ${total} tasks done`];
  return h(
    "article",
    { class: "hand-in" },
    h("h1", null, rich(exercise.title)),
    h("p", null, about.filter(Boolean).join(" · ")),
    await Promise.all(exercise.parts.filter(({ kind }) => kind !== "read").map(section)),
    h("p", null, h("a", { href: location.href }, "The exercise")),
  );
}

/** @param {string[]} words */
export const fileName = (...words) =>
  words
    .join(" ")
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 100) ?? "exercise";

/** One HTML file that needs no other. @param {Exercise} exercise @param {Desk} desk */
export async function downloadWork(exercise, desk) {
  const styles = await (await fetch(new URL("../styles/hand-in.css", import.meta.url))).text();
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${h("title", null, exercise.title).outerHTML}`;
  const page = `<!doctype html><html lang="en">${head}<style>${styles}</style>${(await sheet(exercise, desk)).outerHTML}</html>\n`;
  download(`${fileName(exercise.title, desk.student.name)}.html`, new Blob([page], { type: "text/html" }));
}

/** @param {Exercise} exercise @param {Desk} desk */
export async function printWork(exercise, desk) {
  const printed = await sheet(exercise, desk);
  await Promise.all([...printed.querySelectorAll("img")].map((image) => image.decode()));
  document.querySelector(".hand-in")?.remove();
  document.body.append(printed);
  // Phones end `print` before they have laid the page out, so the sheet stays until the student is back at work.
  const remove = () => printed.remove();
  for (const event of ["pointerdown", "keydown", "hashchange"])
    addEventListener(event, remove, { once: true });
  print();
}
