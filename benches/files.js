// A million shots of 200 bits as b8, from a file in the page to the report; and a long list of shots as JSON.

/**
 * The label is the parity of three bits of a random record, and is wrong in this share of the shots.
 * @param {number} noise
 */
async function decodeMillion(noise) {
  const [shots, length] = [1e6, 26];
  const bytes = new Uint8Array(shots * length);
  for (let start = 0; start < bytes.length; start += 65_536)
    crypto.getRandomValues(bytes.subarray(start, start + 65_536));
  for (let at = 0; at < bytes.length; at += length) {
    bytes[at + 25] = (bytes[at] ^ bytes[at + 12] ^ bytes[at + 24] ^ Number(Math.random() < noise)) & 1;
  }
  const { run } = await import(`${location.origin}/www/lab.js`);
  const started = performance.now();
  const report = await run("study=decode&decoder=parity&bits=200&label=last", {
    data: new File([bytes], "shots_Z.b8"),
  });
  if (report.tables.score[0].accuracy < 0.99 - noise) throw new Error("The key was not found.");
  return (performance.now() - started) / 1000;
}

/** Qiskit's memory: a list with a string for each shot, here 180 MB of them. */
async function readLongList() {
  const shots = Array.from({ length: 4_096 }, (_, shot) =>
    JSON.stringify(shot.toString(2).padStart(20, "0")),
  );
  const block = `${shots.join(", ")}, `;
  const file = new File(["[", ...Array(1_830).fill(block), shots[0], "]"], "memory_Z.json");
  const { plan } = await import(`${location.origin}/www/lab.js`);
  const started = performance.now();
  await plan("study=decode&label=first", { data: file });
  return (performance.now() - started) / 1000;
}

/** Of the worker that planned and the one that decoded. */
async function peakMegabytes() {
  const { callEngine, onPool } = await import(`${location.origin}/www/engine/pool.js`);
  const options = { bundle: "files" };
  return ((await callEngine("peakBytes", [], options)) + (await onPool("peakBytes", [], options, 1))) / 1e6;
}

/**
 * @param {import("./lab.js").Page} page
 * @returns {Promise<import("./lab.js").Row[]>}
 */
export async function benchFiles(page) {
  const work = "Load and decode a million shots of 200 bits";
  return [
    { work, lab: await page.evaluate(decodeMillion, 0), unit: "s", limit: 20 },
    { work: `${work}, 2% noisy`, lab: await page.evaluate(decodeMillion, 0.02), unit: "s", limit: 20 },
    {
      work: `${work}: the workers' memory`,
      lab: await page.evaluate(peakMegabytes),
      unit: "MB",
      limit: 1_000,
    },
    { work: "Read 180 MB of Qiskit memory", lab: await page.evaluate(readLongList), unit: "s", limit: 20 },
  ];
}
