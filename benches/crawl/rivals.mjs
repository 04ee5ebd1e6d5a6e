// What pwg is measured against. It reads a job as JSON and prints how many pages took how long.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** @type {{rival: "floor" | "crawlee", modules: string, browser: string, workers: number, urls: string[], login?: {url: string, username: string, password: string}}} */
const job = JSON.parse(readFileSync(0, "utf8"));
const require = createRequire(`${job.modules}/`);
const { chromium } = require("playwright");
const launchOptions = { executablePath: job.browser, headless: true };

/** Only loads each URL once, with a window for each worker. @returns {Promise<number>} */
async function floor() {
  const browser = await chromium.launch(launchOptions);
  const viewport = { width: 1366, height: 900 };
  let storageState;
  if (job.login) {
    const page = await browser.newPage();
    await page.goto(job.login.url);
    await page.fill("input[type=text]", job.login.username);
    await page.fill("input[type=password]", job.login.password);
    await page.keyboard.press("Enter");
    await page.waitForSelector("input[type=password]", { state: "detached" });
    storageState = await page.context().storageState();
  }
  const waiting = [...job.urls];
  const work = async () => {
    const page = await browser.newPage({ viewport, storageState });
    for (let url; (url = waiting.shift()); ) await page.goto(url);
  };
  await Promise.all(Array.from({ length: job.workers }, work));
  await browser.close();
  return job.urls.length;
}

/** Follows links from the first URL for as many pages as there are URLs. @returns {Promise<number>} */
async function crawlee() {
  const { PlaywrightCrawler, Configuration } = require("@crawlee/playwright");
  const options = {
    launchContext: { launcher: chromium, launchOptions },
    browserPoolOptions: { useFingerprints: false },
    minConcurrency: job.workers,
    maxConcurrency: job.workers,
    maxRequestsPerCrawl: job.urls.length,
    /** @param {{enqueueLinks: () => Promise<unknown>}} context */
    requestHandler: async ({ enqueueLinks }) => void (await enqueueLinks()),
  };
  const crawler = new PlaywrightCrawler(options, new Configuration({ persistStorage: false }));
  return (await crawler.run([job.urls[0]])).requestsFinished;
}

if (job.rival === "crawlee") require("@crawlee/playwright"); // Loading it is not crawling.
const began = performance.now();
const pages = await { floor, crawlee }[job.rival]();
console.log(JSON.stringify({ pages, seconds: (performance.now() - began) / 1000 }));
