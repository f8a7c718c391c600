// A student's work as a file or on paper. The file also holds the work as data, so that it can be opened again.

import { go } from "../ui/address.js";
import { download, h } from "../ui/dom.js";
import { readAssignment } from "./assignment.js";
import { pack, unpack } from "./packing.js";
import { fileField, fileName } from "./pieces.js";
import { Progress } from "./progress.js";
import { sheet } from "./sheet.js";
import { keepName, studentOf } from "./student.js";

/** @import { Sitting } from "./sitting.js" */
/** @typedef {{ format: number, link: Record<string, string>, name: string, records: import("./progress.js").Records }} Saved */

const FORMAT = 1;
const MOST_BYTES = 200_000_000;
const SAVED = /<meta name="entlab-work" content="([^"]*)/;

/** One HTML file that needs no other. @param {Sitting} sitting */
export async function downloadWork(sitting) {
  const { assignment, student, progress } = sitting;
  const { title } = assignment.exercise;
  const styles = await (await fetch(new URL("../styles/hand-in.css", import.meta.url))).text();
  const article = await sheet(sitting);
  /** @type {Saved} */
  const saved = {
    format: FORMAT,
    link: { ...assignment.pairs, v: student.version },
    name: student.name,
    records: progress.records(),
  };
  const head = [
    h("meta", { charset: "utf-8" }),
    h("meta", { name: "entlab-work", content: await pack(JSON.stringify(saved)) }),
    h("meta", { name: "viewport", content: "width=device-width" }),
    h("title", null, title),
  ].map(({ outerHTML }) => outerHTML);
  const page = `<!doctype html><html lang="en">${head.join("")}<style>${styles}</style>${article.outerHTML}</html>\n`;
  download(`${fileName(title, student.name)}.html`, new Blob([page], { type: "text/html" }));
}

/** @param {Sitting} sitting */
export async function printWork(sitting) {
  const printed = await sheet(sitting);
  await Promise.all([...printed.querySelectorAll("img")].map((image) => image.decode()));
  document.querySelector(".hand-in")?.remove();
  document.body.append(printed);
  // Phones end `print` before they have laid the page out, so the sheet stays until the student is back at work.
  const remove = () => printed.remove();
  for (const event of ["pointerdown", "keydown", "hashchange"])
    addEventListener(event, remove, { once: true });
  print();
}

/** @param {File} file @returns {Promise<Saved>} */
async function readWork(file) {
  const tooLarge = new Error(`A file of work may be at most ${MOST_BYTES / 1e6} MB.`);
  if (file.size > MOST_BYTES) throw tooLarge;
  const text = await file.text();
  const packed = SAVED.exec(text)?.[1];
  if (packed === undefined) {
    throw new Error(
      text.includes('<article class="hand-in">')
        ? "This sheet is from an earlier version of the lab, and can only be read. Open it in a browser."
        : "This is not a file that “Download my work” made.",
    );
  }
  const damaged = new Error("The work inside this file is damaged or cut short.");
  const saved = JSON.parse(await unpack(packed, MOST_BYTES, { tooLarge, damaged }));
  if (saved.format !== FORMAT) throw new Error("This file was made by a newer version of the lab.");
  return saved;
}

/** Joins a file's work to what this browser has, and goes to its exercise. @param {File} file @param {string} [embed] */
async function openWork(file, embed) {
  const { link, name, records } = await readWork(file);
  const assignment = await readAssignment(link);
  const progress = await Progress.open(assignment, await studentOf(assignment, name));
  const strays = progress.countStrays(records);
  const question = `The exercise has changed, and no longer has ${strays} of the parts in this file. Open the rest?`;
  if (strays > 0 && !confirm(question)) return;
  await progress.join(records);
  await keepName(assignment, name);
  go({ embed, ...assignment.pairs });
}

/** @param {string} [embed] As the link on show has it. */
export const workOpener = (embed) =>
  fileField(
    "Go on from a file of my work",
    (file) => openWork(file, embed),
    "One that “Download my work” made. It is joined to what this browser has.",
  );
