import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const port = Number(process.env.PORT ?? 8123);
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests/browser",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: "list",
  use: { baseURL: `http://127.0.0.1:${port}/`, launchOptions: { executablePath } },
  webServer: { command: `python3 -m http.server --bind 127.0.0.1 ${port}`, port, stderr: "ignore" },
});
