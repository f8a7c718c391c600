// The lab in a frame of a course page. To a browser, localhost and 127.0.0.1 are different sites.

import { once } from "node:events";
import { createServer } from "node:http";
import {
  button,
  downloadFrom,
  drop,
  expect,
  savedReport,
  setControl,
  settled,
  test as base,
} from "./helpers.js";
import { pretendCostly, runToTheEnd } from "./long-runs.js";

const test = base.extend({
  // Playwright turns off the storage that browsers give a frame of another site. The last such flag prevails.
  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, args: ["--disable-features=Translate"] }),
    { scope: "worker" },
  ],
  /** Loads the course page afresh with a link in its frame, and returns the frame. */
  embed: async ({ page, baseURL }, use) => {
    let html = "";
    const server = createServer((_, response) =>
      response.writeHead(200, { "Content-Type": "text/html" }).end(html),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(async (link) => {
      html = `<iframe src="${baseURL}index.html#${link}&embed=1" width="100%" height="680" allow="clipboard-write"></iframe>`;
      await page.goto(`http://localhost:${server.address().port}/`);
      const frame = page.mainFrame().childFrames()[0];
      await expect(frame.locator("#screen")).toHaveAttribute("aria-busy", "false");
      await settled(frame);
      return frame;
    });
    server.close();
    server.closeAllConnections();
  },
});

test("in a frame on another site, sliders draw, figures download and a long run is kept", async ({
  embed,
  context,
}) => {
  await pretendCostly(context);
  let frame = await embed("study=entropy&L=8&T=6&circuits=200");
  await frame.getByRole("slider", { name: "Steps" }).press("ArrowRight");
  await expect(frame.locator(".experiment")).toHaveAttribute("data-link", /&T=7&/);
  await settled(frame);
  expect(String(await downloadFrom(button(frame, "Download SVG").first()))).toContain("<svg");
  await setControl(frame, "circuits", 1000);
  await runToTheEnd(frame);
  const report = await savedReport(frame);

  frame = await embed(report.link.replace(/^len=\d+&/, ""));
  await expect(frame.locator(".run-bar")).toContainText("A saved result.");
  expect(await savedReport(frame)).toEqual(report);
});

test("in a frame on another site, a dropped file is judged and kept", async ({ embed }) => {
  let frame = await embed("study=state");
  await drop(frame, "bell.txt", "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2");
  await expect(frame.locator("[data-verdict]")).toHaveText("entangled");
  frame = await embed("study=state");
  await expect(frame.locator("[data-verdict]")).toHaveText("entangled");
});

test("in a frame on another site, an exercise is begun and goes on after a reload", async ({ embed }) => {
  let frame = await embed("exercise=purification");
  await frame.getByRole("radio").first().check();
  await button(frame, "Commit to it").click();
  await expect(frame.locator(".picture > svg").first()).toBeVisible();
  frame = await embed("exercise=purification");
  await expect(frame.getByRole("radio").first()).toBeChecked();
  await expect(frame.locator(".picture > svg").first()).toBeVisible();
});
