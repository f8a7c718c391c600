// What a lecturer does with the tools.

import { readFileSync } from "node:fs";
import { expect, open } from "./helpers.js";
import { press, rowsOf } from "./student.js";

export const LECTURER = "screen=exercises&view=lecturer";
export const TEMPLATE = readFileSync("www/exercises/template.txt", "utf8");

export const fileOf = (text) => ({ name: "mine.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

/** The text after # in the link that the lecturer's tools have made, once it holds `expected`. */
export async function madeLink(page, expected) {
  const link = page.getByLabel("Link", { exact: true });
  await expect(link).toHaveValue(new RegExp(expected));
  return (await link.inputValue()).split("#")[1];
}

/** Makes the key, and returns its rows by column. */
export async function answerKey(page, list) {
  if (list) await page.getByLabel("Class list").fill(list);
  await press(page, "Make the answer key");
  const table = page.getByRole("group", { name: "Answer key" });
  await table.waitFor({ timeout: 150_000 });
  const columns = await table.locator("th").allTextContents();
  return (await rowsOf(table)).map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
}

export async function openFile(page, text) {
  await open(page, "screen=exercises");
  await page.getByLabel("Open an exercise file").setInputFiles(fileOf(text));
}
