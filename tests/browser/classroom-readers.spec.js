// The readers of exercises, class lists and typed answers. They need no browser.

import { expect, test } from "@playwright/test";
import { readFileSync } from "node:fs";
import { readClassList } from "../../www/classroom/class-list.js";
import { parseExercise } from "../../www/classroom/format.js";
import { isRight, lacksPercentSign } from "../../www/classroom/marking.js";
import { LINK_VERSION, fingerprint, seedOf } from "../../www/classroom/names.js";
import { evaluate, parseQuery } from "../../www/classroom/query.js";

const template = readFileSync("www/exercises/template.txt", "utf8");

test("an exercise reads the same however an editor saved it", () => {
  const clean = parseExercise(template);
  expect(clean.parts.map(({ kind }) => kind)).toEqual(["predict", "run", "question", "explain"]);
  const saved = [
    template.replaceAll("\n", "\r\n"),
    `\uFEFF${template}`,
    template.replaceAll("\n", " \t\n"),
    template.replace(/^\w+:|^\[\w+\]/gm, (start) => start.toUpperCase()),
    template.replaceAll("&", " & "),
  ];
  for (const source of saved) expect(parseExercise(source)).toEqual(clean);
});

test("the example in the manual is an exercise", () => {
  const [, example] = /```text\n(.*?)```/s.exec(readFileSync("docs/exercises.md", "utf8"));
  expect(parseExercise(example).parts[2]).toMatchObject({ settings: "p=0.3", within: { amount: 0.02 } });
});

test("a mistake in an exercise is named with its line", () => {
  const top = "format: 1\ntitle: T\n";
  const mistakes = [
    ["Dear class,", "This is not an exercise"],
    ["format: 2\ntitle: T\n[read]", "Line 1 of the exercise: in “format:”, this lab reads format 1"],
    [`${top}[quiz]`, "Line 3 of the exercise: there is no section [quiz]"],
    [`${top}[question]\nanwser: 1`, "Line 4 of the exercise: “anwser:” does not belong in [question]"],
    [`${top}[question]\nHow many?`, "Line 3 of the exercise: [question] needs a line that begins “answer:”"],
    [`${top}[question]\nanswer: 1\nanswer: 2`, "Line 5 of the exercise: [question] has “answer:” twice"],
    [`${top}[question]\nanswer: 1\nwithin: 0,1`, "“0,1” is not a number"],
    [`${top}[question]\nanswer: exact in entropy`, "a [run] must come before it"],
    [`${top}[question]\nchoice: A\nanswer: "B"`, "the answer “B” is not one of the choices"],
    [top + "[read]\n".repeat(201), "at most 200 sections"],
    [top + "x".repeat(200_000), "at most 200 KB"],
  ];
  for (const [source, message] of mistakes) expect(() => parseExercise(source)).toThrow(message);
});

test("a slip that would pass as text is named with its line", () => {
  const top = "format: 1\ntitle: T\n[run]\nsettings: study=entropy\n";
  const slips = [
    ["[question]\nWhat is it?\n\nsettings p=0.3\nanswer: 1", 8, "“settings:”"],
    ["[question]\nWhat is it at this rate\nsettings p=0.3\nanswer: 1", 7, "“settings:”"],
    ["[question]\nanswer: 1\nhint: Look.\nSetting: p=0.3", 8, "“settings:”"],
    ["[question]\nanswer: 1\nhint: Look.\nwithin 5%", 8, "“within:”"],
    ["[question]\nanswer: 1\nhint: Look.\nHints: Look again.", 8, "“hint:”"],
    ["[predict]\nchoice: A\nChoise: B", 7, "“choice:”"],
    ["[predict]\nchoice: A\nchoice B", 7, "“choice:”"],
    ["[predict]\nWhich?\nchoise: A", 7, "“choice:”"],
    ["[explain]\nWhy?\n\nSolutoin: Because.", 8, "“solution:”"],
    ["[explain]\nWhy?\n\nSolution; because.", 8, "“solution:”"],
    ["[explain]\nWhy?\n\nsolution: Because.\n\nAnd also this.", 10, "shown from the start"],
    ["\nFigure: entropy", 6, "“figures:”"],
    ["\nRequires: count in entropy is 3", 6, "“require:”"],
    ...["[explain", "explain]", "[explain}", "[Explain 2]", "[explain]:", "[explian", "[explain] Why?"].map(
      (line) => [`\n${line}\nWhy?`, 6, "[explain]"],
    ),
  ];
  for (const [rest, line, remedy] of slips) {
    expect(() => parseExercise(top + rest), rest).toThrow(`Line ${line} of the exercise`);
    expect(() => parseExercise(top + rest), rest).toThrow(remedy);
  }
});

test("text that only resembles a field stays text", () => {
  const sentences = [
    "Note: the ring is periodic.",
    "Setting: a ring of 8 qubits.",
    "Hints: use the table.",
    "Choices:",
    "Settings such as p = 0.3 matter.",
    "Answer in bits.",
    "Choice of axis is free.",
    "Give it to\nwithin 0.02",
    "You have a free\nchoice of axis.",
    "Key measurements have a ring.",
    "Figures show the entropy.",
    "Speed: not important.",
    "[1] Read the paper.",
    "Explain",
    "Look at the\n[run] above.",
  ];
  for (const text of sentences) {
    const source = `format: 1\ntitle: T\n[run]\n${text}\n\nsettings: L=8\n[question]\n${text}\n\nanswer: 1`;
    expect(parseExercise(source).parts.map((part) => part.text)).toEqual([text, text]);
  }
});

test("a look-up finds its value, and refuses to choose between rows", () => {
  const rows = [
    { t: 1, y: 0.8, key: true },
    { t: 2, y: 0.5, key: false },
    { t: 3, y: 0.2, key: true },
  ];
  const find = (query) =>
    evaluate(parseQuery(query), { settings: { study: "observables" }, tables: { curve: rows } });
  expect(find("y in curve where t = 2")).toBe(0.5);
  expect(find("first t in curve where y < 0.6")).toBe(2);
  expect(find("count in curve where key = yes and t > 1")).toBe(1);
  expect(find("key in curve where t = 2")).toBe("no");
  expect(find("1 minus most y in curve over least y in curve")).toBe(-3);
  expect(find("y in curve where t = 9")).toBeUndefined();
  expect(() => find("y in curve")).toThrow("3 rows of “curve” match");
  expect(() => find("z in curve")).toThrow("no column “z”. It has: t, y, key.");
  expect([find("count in errors"), find("mean p in errors")]).toEqual([0, undefined]);
  expect(() => find("count in curv")).toThrow("no table “curv”. It has: curve.");
  expect(() => find("count in curve where key = yse")).toThrow("“key” is yes or no");
  expect(() => find("count in curve where t = l")).toThrow("“t” is a number");
});

test("a column named count is picked from, and is not taken for the number of rows", () => {
  const report = { settings: { study: "witness" }, tables: { counts: [{ count: 500 }, { count: 7 }] } };
  const find = (query) => evaluate(parseQuery(query), report);
  expect(["most count in counts", "count in counts"].map(find)).toEqual([500, 2]);
});

test("a number may be typed in any usual way", () => {
  const within = { amount: 0.01, isRelative: false };
  for (const typed of ["0.33", ".33", "0,33", "33 %", "1/3", "p = 0.33 ± 0.02", "3.3e-1", "0.33 bits"]) {
    expect(isRight(typed, 1 / 3, within), typed).toBe(true);
  }
  for (const typed of ["0.35", "−0.33", "33", "", "1/0", "0.3 or 0.33"]) {
    expect(isRight(typed, 1 / 3, within), typed).toBe(false);
  }
  expect(["125,970", "125 970", "125971"].map((typed) => isRight(typed, 125_970))).toEqual([
    true,
    true,
    false,
  ]);
  expect([lacksPercentSign("33", 1 / 3, within), lacksPercentSign("100", 1)]).toEqual([true, false]);
});

test("a name gives one seed, however it is typed, in every release", () => {
  // The published test vector of 64-bit FNV-1a.
  expect(fingerprint("foobar")).toBe(0x85944171f73967e8n);
  const seedFor = (name, course) => seedOf({ name, course, version: LINK_VERSION });
  const seed = seedFor("Student Béta", "PHY 301");
  expect(seed).toBe(Number(fingerprint("PHY301/STUDENTBETA") % 1_000_000_000n));
  for (const name of ["student beta", "  STUDENT\u00a0 BE\u0301TA ", "StudentBeta", "Béta, Student"]) {
    expect(seedFor(name, "phy301"), name).toBe(seed);
  }
  const others = [seedFor("Student Béta", "PHY 302"), seedFor("学生甲", ""), seedFor("学生乙", "")];
  expect(new Set([seed, ...others]).size).toBe(4);
  const spellings = {
    Łódź: "Lodz",
    Tromsø: "TROMSO",
    Ærø: "Aero",
    Đặng: "Dang",
    Þórður: "Thordur",
    Işık: "Isik",
  };
  for (const [own, plain] of Object.entries(spellings))
    expect(seedFor(own, ""), own).toBe(seedFor(plain, ""));
});

test("a class list gives the same names from any spreadsheet, or says what is unclear", () => {
  const lists = [
    "Student Alpha\nStudent Beta",
    "\r\n1. Student Alpha \r\n\r\n2. Student  Beta\r\n",
    "ID\tFirst name\tLast name\n1\tStudent\tAlpha\n2\tStudent\tBeta",
    'Class list;;\nSurname;Given name;Group\n"Alpha";"Student";1\nBeta;Student;2\n;;',
    "Name;Vorname;Matrikelnummer\nAlpha;Student;1\nBeta;Student;2",
    "Vorname\tNachname\nStudent\tAlpha\nStudent\tBeta",
    "Nom,Prénom\nAlpha,Student\nBeta,Student",
    "Nombre,Apellidos\nStudent,Alpha\nStudent,Beta",
    "Name,First name\nAlpha,Student\nBeta,Student",
    "Name,First name\nStudent Alpha,Student\nStudent Beta,Student",
    "Students,\nName,Role\nStudent Alpha,Student\nStudent Beta,Student",
    'Name,Group\n"Student Alpha","1,\n2"\nStudent Beta,2',
  ];
  for (const list of lists)
    expect(readClassList(list).names, list).toEqual(["Student Alpha", "Student Beta"]);
  expect(readClassList("Student Alpha\nstudent alpha").repeated).toEqual(["student alpha"]);
  expect(readClassList("Name,Group\nStudent Alpha,1\n,2")).toMatchObject({
    unused: ["Group"],
    nameless: [3],
  });
  expect(() => readClassList("Name,Keresztnév\nAlpha,Student")).toThrow(
    "“Name” may hold only a part of each name",
  );
  expect(() => readClassList("Alpha, Beta")).toThrow("Line 1 of the class list has several columns");
  const crowd = Array.from({ length: 2001 }, (_, index) => `Student ${index}`).join("\n");
  expect(() => readClassList(crowd)).toThrow("at most 2000 names");
});
