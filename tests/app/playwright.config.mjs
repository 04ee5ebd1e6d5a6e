// Run by tests/surfaces/app.rs, or by hand with `pwg` on the PATH:
//   npx playwright test --config tests/app --project samples
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const folders = process.env.PATH.split(delimiter);

/** The path of the first of these programs that is on the PATH. */
export const installed = (...names) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

const executablePath = process.env.PWG_BROWSER ?? installed(...BROWSERS);

export default {
  projects: [
    { name: "samples", testIgnore: "real.spec.mjs" },
    { name: "real", testMatch: "real.spec.mjs" },
  ],
  workers: 1,
  reporter: "list",
  outputDir: join(tmpdir(), "pwg-app-results"),
  // These only keep a broken test from hanging.
  timeout: 240_000,
  expect: { timeout: 90_000 },
  use: {
    actionTimeout: 90_000,
    launchOptions: executablePath ? { executablePath } : { channel: "chrome" },
    permissions: ["clipboard-read"],
  },
};
