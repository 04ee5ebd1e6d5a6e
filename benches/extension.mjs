// What recording adds to a page load of Gitea: two Chromiums load the same pages in turns, one with the extension on.
// Run by `make bench-extension`, with the binary in PWG_BINARY. The one argument is the number of rounds.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */

const ROUNDS = Number(process.argv[2] ?? 10);
const PORT = "8017";
const ORIGIN = `http://127.0.0.1:${PORT}`;
const PATHS = ["/", "/harbour/tide-tables", "/harbour/tide-tables/issues", "/harbour/tide-tables/issues/1", "/user/settings"];

/** How long a page is left open after its load, in ms. The extension reads it in that time. */
const STAY = 1000;

const home = mkdtempSync(join(tmpdir(), "pwg-bench-"));
const env = { PATH: process.env.PATH ?? "", HOME: home, PWG_HOME: join(home, "data") };

/**
 * @param {string[]} args
 * @returns {any}
 */
function pwg(...args) {
  return JSON.parse(execFileSync(process.env.PWG_BINARY ?? "pwg", [...args, "--json"], { env, encoding: "utf8" }));
}

/**
 * @param {string} profile
 * @param {string[]} args
 * @returns {Promise<Page>} A page of a new browser, which is signed in.
 */
async function signIn(profile, args) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"], { encoding: "utf8" }).trim();
  const browser = await chromium.launchPersistentContext(join(home, profile), { executablePath, env, args, ignoreDefaultArgs: ["--disable-extensions"] });
  const [page] = browser.pages();
  while (!(await page.goto(`${ORIGIN}/user/login`).catch(() => null))) await sleep(500);
  await page.fill("#user_name", "maintainer");
  await page.fill("#password", "audit-pass-1");
  await Promise.all([page.waitForURL(`${ORIGIN}/`), page.press("#password", "Enter")]);
  return page;
}

/** @param {Page} page */
async function turnOn(page) {
  const browser = page.context();
  const id = new URL((browser.serviceWorkers()[0] ?? (await browser.waitForEvent("serviceworker"))).url()).host;
  await page.goto("chrome://extensions");
  await page.evaluate(`chrome.developerPrivate.addHostPermission("${id}", "${ORIGIN}/*")`);
  await page.goto(`chrome-extension://${id}/panel/index.html`);
  await page.evaluate(`chrome.permissions.request({origins: ["${ORIGIN}/*"]})`);
  await page.evaluate(`chrome.runtime.sendMessage({command: "turnOn", origin: "${ORIGIN}", profile: "default"})`);
}

/**
 * @param {Page} page
 * @param {string} path
 * @returns {Promise<number[]>} The ms until the load event had ended, and the ms of work on the page's thread until the end of the stay.
 */
async function measure(page, path) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Performance.enable");
  await page.goto(ORIGIN + path);
  await sleep(STAY);
  const work = (await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  await cdp.detach();
  return [await page.evaluate('performance.getEntriesByType("navigation")[0].loadEventEnd'), work * 1000];
}

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

execFileSync("audit/site.sh", ["install", "gitea"]);
const gitea = spawn("audit/site.sh", ["serve", "gitea", PORT], { stdio: "ignore" });
/** @type {Page[]} */
const pages = [];
try {
  pages.push(await signIn("plain", []));
  pages.push(await signIn(".config/chromium", [`--load-extension=${pwg("extension", "install").chrome}`]));
  await turnOn(pages[1]);
  /** @type {number[][][][]} By browser, path and round. The first round fills the caches. */
  const times = pages.map(() => PATHS.map(() => []));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, path] of PATHS.entries()) {
      for (const side of round % 2 ? [0, 1] : [1, 0]) times[side][at].push(await measure(pages[side], path));
    }
  }
  for (const [kind, name] of ["Until the load event", "Work on the page's thread"].entries()) {
    const mean = (/** @type {number[][][]} */ paths) => paths.reduce((sum, rounds) => sum + median(rounds.slice(1).map((one) => one[kind])), 0) / PATHS.length;
    const [off, on] = times.map(mean);
    console.log(`${name}: ${off.toFixed(0)} ms without, ${on.toFixed(0)} ms with, ratio ${(on / off).toFixed(3)}`);
  }
  console.log("Recorded pages:", pwg("sparql", "SELECT ?s { ?s a pwg:State }").rows.length);
} finally {
  await Promise.all(pages.map((page) => page.context().close()));
  gitea.kill();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
